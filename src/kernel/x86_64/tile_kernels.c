/* The tiled kernels: AVX2 for one, two and four jobs, and AVX-512 IFMA for one, two and eight. */
#include "kernel/registry.h"
#include "kernel/x86_64/tiles.h"

/* After tiles.h, whose types it uses. */
#include "kernel/x86_64/generated/tiles.inc"

enum { NEEDS_avx2 = MLANE_CPU_AVX2, NEEDS_ifma = MLANE_CPU_AVX512 | MLANE_CPU_IFMA };

#define TILED_KERNEL(set, count, lanes, is_ifma, bodies) \
    const mlane_kernel mlane_kernel_##set##_x##count = { \
        .name = #set "-x" #count, \
        .needs = NEEDS_##set, \
        MLANE_EVERY_MODULUS, \
        .jobs = (count), \
        .form = &mlane_tile_form, \
        .plan = mlane_plan_tiles, \
        .details = \
            &(const mlane_tile_family){lanes, is_ifma, bodies, COUNT_OF(bodies), (is_ifma) ? 1 : MLANE_MOST_STRANDS}, \
        .wipe = mlane_##set##_x##count##_wipe, \
    }

TILED_KERNEL(avx2, 1, 4, false, AVX2_X1_BODIES);
TILED_KERNEL(avx2, 2, 4, false, AVX2_X2_BODIES);
TILED_KERNEL(avx2, 4, 4, false, AVX2_X4_BODIES);
TILED_KERNEL(ifma, 1, 8, true, IFMA_X1_BODIES);
TILED_KERNEL(ifma, 2, 8, true, IFMA_X2_BODIES);
TILED_KERNEL(ifma, 8, 8, true, IFMA_X8_BODIES);
