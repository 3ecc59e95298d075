/* Separated operand scanning on umaal, which every Arm core has from ARMv6 on. See gen/arm/strips.py. */
#include "kernel/limbs/strips.h"
#include "kernel/registry.h"

static void mul(limb *r, const limb *a, size_t an, const limb *b, size_t bn) {
    mlane_strips_mul(&mlane_scalar_strips, r, a, an, b, bn);
}

static void sqr(limb *r, const limb *a, size_t n) { mlane_strips_sqr(&mlane_scalar_strips, r, a, n); }

static void reduce(const mlane_limb_state *state, limb *r, limb *t) {
    mlane_strips_reduce(&mlane_scalar_strips, state, r, t);
}

static const mlane_product SCANNING = {.mul = mul, .sqr = sqr};

const mlane_kernel mlane_kernel_armv7_scanning = {.name = "armv7-scanning", MLANE_EVERY_PRODUCT, .product = &SCANNING};

const mlane_kernel mlane_kernel_armv7_umaal = {
    .name = "armv7-umaal", MLANE_EVERY_MODULUS, MLANE_SEPARATED(&SCANNING, reduce, false)};
