/* NEON and the scalar multiplier together, for cores whose multiplier is slow. See gen/aarch64/mixed.py. */
#include "kernel/limbs/strips.h"
#include "kernel/registry.h"
#include "kernel/simd2/neon.h"

extern const mlane_strips mlane_mixed_strips;

static void mul(limb *r, const limb *a, size_t an, const limb *b, size_t bn) {
    mlane_strips_mul(&mlane_mixed_strips, r, a, an, b, bn);
}

static void sqr(limb *r, const limb *a, size_t n) { mlane_strips_sqr(&mlane_mixed_strips, r, a, n); }

static void reduce(const mlane_limb_state *state, limb *r, limb *t) {
    mlane_strips_reduce(&mlane_mixed_strips, state, r, t);
}

static const mlane_product MIXED = {.mul = mul, .sqr = sqr};

const mlane_kernel mlane_kernel_neon_mixed = {.name = "neon-mixed",
                                              .needs = MLANE_CPU_NEON,
                                              .wipe = mlane_neon_wipe,
                                              MLANE_EVERY_MODULUS,
                                              MLANE_SEPARATED(&MIXED, reduce, false)};
