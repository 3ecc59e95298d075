/* What the methods that reduce against a table share: "fold", "paired-fold", "signed-fold" and "shared". */
#ifndef MLANE_FOLDING_H
#define MLANE_FOLDING_H

#include "kernel/x86_64/tiles.h"

typedef struct {
    mlane_tile_state tiles;
    mlane_lanes m0, m0_inverse; /* m mod X, and -1/m0 */
    const uint64_t *table;
    const uint64_t *table_offsets; /* see shared.c */
    size_t folded_size, gap; /* see fold.c: the bytes of K digits, and the digits from N to the end of its vector */
    _Alignas(64) uint64_t arrays[];
} mlane_fold_state;

/* Sets m0 and its inverse in every `step`th lane. */
void mlane_set_lowest_digit(mlane_fold_state *state, size_t first_lane, size_t step, uint64_t m0);

/* These two are for narrow digits. The first is f = (f + q m) / X for the digit q that makes it exact, which keeps
 * f <= m; its digits are `step` apart, up to `last`. The second takes the products of digits `stride` apart, two by
 * two, from a column and the one `step` above it. */
void mlane_divide_by_base(uint64_t *f, const uint64_t *m, size_t last, size_t step, uint64_t m0_inverse);
void mlane_subtract_pairs(uint64_t *column, size_t step, const uint64_t *f, size_t pairs, size_t stride);

#endif
