/* The state of the method "integrated". */
#ifndef MLANE_INTEGRATED_H
#define MLANE_INTEGRATED_H

#include "kernel/x86_64/tiles.h"

typedef struct {
    mlane_tile_state tiles;
    mlane_lanes lowest_inverse; /* -1/m mod X */
    _Alignas(64) uint64_t modulus_digits[];
} mlane_integrated_state;

#endif
