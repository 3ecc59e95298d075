/* Fermat's test to base 2, with a candidate in each of a kernel's jobs. Nearly every composite fails it. */
#ifndef MLANE_FERMAT_H
#define MLANE_FERMAT_H

#include "mod/planner.h"

typedef struct {
    limb *value; /* odd and at least 3, of exactly the screen's bits */
    bool passed;
    mlane_modulus modulus;
    limb *normal, *power;
    uint8_t *exponent;
} mlane_candidate;

typedef struct {
    const modlane_options *options;
    size_t bits, count;
    mlane_candidate candidates[MLANE_MAX_JOBS];
    size_t scratch_size;
} mlane_screen;

/* Takes the arrays of as many candidates, up to `most`, as run side by side. */
void mlane_screen_lay_out(mlane_screen *screen, size_t bits, size_t most, const modlane_options *options,
                          mlane_arena *arena);

/* Discloses each one's `passed`. */
void mlane_screen_run(mlane_screen *screen, void *scratch);

#endif
