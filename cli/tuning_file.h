/* Writes a tuning file. docs/tuning.md has the format. */
#ifndef CLI_TUNING_FILE_H
#define CLI_TUNING_FILE_H

#include <stdio.h>

enum { MOST_WAITING = 8, MOST_ROWS = 256, MOST_METHOD_ROWS = 1024 };

/* Names the product kernel, and then the Montgomery kernel for each count of jobs that wait. */
typedef struct {
    size_t max_bits;
    const char *kernels[1 + MOST_WAITING];
} tuning_row;

typedef struct {
    size_t min_bits, max_bits;
    const char *name;
} method_row;

/* With room for one row more than a file may have. */
typedef struct {
    size_t row_count, method_count;
    tuning_row rows[MOST_ROWS + 1];
    method_row methods[MOST_METHOD_ROWS];
} tuning_table;

void write_tuning(FILE *out, const tuning_table *table);

#endif
