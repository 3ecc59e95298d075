/* The state of Karatsuba's method on AVX2. gen/x86_64/karatsuba.py names its strands and parts. */
#ifndef MLANE_TILE_KARATSUBA_H
#define MLANE_TILE_KARATSUBA_H

#include "kernel/x86_64/tiles.h"

typedef struct {
    mlane_tile_state tiles;
    /* The last window of m, and window 0 of -1/m, for the first part. */
    const uint64_t *last_window, *inverse;
    const uint64_t *guard; /* the last strand of m, reversed from its digit h - 2 down */
    size_t parts;
    /* In bytes, of one part: its digits, its windows, and its columns with their vector of zeros. */
    size_t strand_size, windows_size, columns_size;
    size_t carried_size; /* of a strand of the high half of t; less than all of it */
    /* Offsets in scratch. */
    size_t first_parts, second_parts, columns, high_columns;
    _Alignas(64) uint64_t arrays[];
} mlane_karatsuba_state;

#endif
