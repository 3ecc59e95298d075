/* The state of Karatsuba's method on AVX2. karatsuba_product.c has the method, and names its strands and parts. */
#ifndef MLANE_TILE_KARATSUBA_H
#define MLANE_TILE_KARATSUBA_H

#include "kernel/x86_64/tiles.h"

enum { MLANE_MOST_STRANDS = 5 };

typedef struct {
    mlane_tile_state tiles;
    mlane_lanes rotation, lowest_digit; /* the halves of lanes that move a vector up a digit; a mask */
    /* Window 0 of -1/m, and the end of the windows of m, for the first part. The next are `window_words` further on. */
    const uint64_t *inverse, *modulus_end;
    const uint64_t *guard; /* the last strand of m, reversed from its digit h - 2 down */
    size_t strand_words, window_words;
    size_t carried_words; /* of a strand of the high half of t; less than all of it */
    size_t parts_start;   /* the words of scratch that the assembly uses */
    _Alignas(64) uint64_t arrays[];
} mlane_karatsuba_state;

static inline size_t mlane_part_count(size_t strands) { return strands * (strands + 1) / 2; }

mlane_mul_fn mlane_karatsuba_mul;
mlane_sqr_fn mlane_karatsuba_sqr;

#endif
