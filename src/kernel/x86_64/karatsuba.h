/* The state of Karatsuba's method on AVX2. gen/x86_64/karatsuba.py names its strands and blends. */
#ifndef MLANE_TILE_KARATSUBA_H
#define MLANE_TILE_KARATSUBA_H

#include "kernel/x86_64/tiles.h"

typedef struct {
    mlane_tile_state tiles;
    /* The last view of m, and view 0 of -1/m, for the first blend. */
    const uint64_t *last_view, *inverse;
    const uint64_t *seam; /* the last strand of m, reversed from its digit h - 2 down */
    size_t blends;
    /* In bytes, of one blend: its digits, its views, and its columns with their vector of zeros. */
    size_t strand_size, views_size, columns_size;
    size_t carried_size; /* of a strand of the high half of t; less than all of it */
    /* Offsets in scratch. */
    size_t first_blends, second_blends, columns, high_columns;
    _Alignas(64) uint64_t arrays[];
} mlane_karatsuba_state;

#endif
