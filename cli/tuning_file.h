/* Writes a tuning file. docs/tuning.md has the format. */
#ifndef CLI_TUNING_FILE_H
#define CLI_TUNING_FILE_H

#include <stdio.h>

enum { MOST_WAITING = 8 };

/* Names the product kernel, and then the Montgomery kernel for each count of jobs that wait. */
typedef struct {
    size_t max_bits;
    const char *kernels[1 + MOST_WAITING];
} tuning_row;

void write_tuning(FILE *out, const tuning_row *rows, size_t count);

#endif
