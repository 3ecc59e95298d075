/* Times one kernel at one operation, through the public API. */
#ifndef CLI_TIMING_H
#define CLI_TIMING_H

#include "cli.h"

typedef enum {
    MULTIPLY,
    SQUARE,
    SET_UP,
    MONTGOMERY_MULTIPLY,
    MONTGOMERY_SQUARE,
    POWER,
    RSA_PRIVATE,
    RSA_PUBLIC,
    OPERATIONS
} operation;

extern const char *const OPERATION_NAMES[OPERATIONS];

bool can_time(modlane_kernel_info kernel, operation op, size_t bits);

/* A power fills all of the kernel's jobs, each with its own modulus unless the method needs one. Every other operation
 * is one job. */
static inline size_t jobs_in(modlane_kernel_info kernel, operation op) { return op == POWER ? kernel.jobs : 1; }

/* For one call. Only a power uses `exponent_bits`. */
double microseconds_for(modlane_kernel_info kernel, operation op, size_t bits, size_t exponent_bits);

#endif
