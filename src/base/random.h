/* Secret random numbers. */
#ifndef MLANE_RANDOM_H
#define MLANE_RANDOM_H

#include "base/modulus.h"
#include "modlane/options.h"

/* With no function, the operating system's. */
typedef struct {
    modlane_random_fn fill;
    void *context;
} mlane_random_source;

/* False if the source failed. It never hears of an empty request. */
bool mlane_random_bytes(uint8_t *out, size_t len, const mlane_random_source *source);

/* In limbs. */
size_t mlane_random_scratch(size_t limbs);

/* r = a number below m, within 2^-128 of uniform. False if the source failed. */
bool mlane_random_below(limb *r, const mlane_modulus *m, const mlane_random_source *source, limb *scratch);

/* Differs between a process and any that is forked from it. */
uint64_t mlane_process_identity(void);

#endif
