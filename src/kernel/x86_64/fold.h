/* What the methods "fold" and "paired-fold" share. gen/x86_64/fold.py names X, N, K and F_i. */
#ifndef MLANE_FOLD_H
#define MLANE_FOLD_H

#include "kernel/x86_64/folding.h"

typedef struct {
    mlane_tile_layout layout;
    size_t top, rows;   /* N and K */
    size_t row_vectors; /* that K digits reach into */
} mlane_fold_plan;

/* The state's arrays, in this order. Digits are `jobs` apart. An edge is two vectors, for the one in which column K or
 * column N lies or ends: how far each lane shifts to give its carry, and what it keeps. */
typedef struct {
    uint64_t *row_edge, *digit_edge;
    uint64_t *lowest;               /* digit 0 of each F_i */
    uint64_t *pair_lanes, *offsets; /* see paired_fold.c */
    uint64_t *rows;                 /* digits 1 to N of each F_i, and last of m */
} mlane_fold_arrays;

static inline size_t mlane_row_words(const mlane_tile_layout *l) { return l->body->vectors * l->lanes; }

mlane_fold_plan mlane_fold_plan_of(const mlane_shape *shape);

/* Fills all but the pairs' arrays. With `pairs_rows`, rows i and i + K/2 are neighbours. */
mlane_fold_arrays mlane_prepare_fold(mlane_fold_state *state, const mlane_fold_plan *plan,
                                     const mlane_modulus *const *moduli, bool pairs_rows, uint64_t *scratch);

mlane_store_fn mlane_store_fold;

#endif
