/* Multiplication mod m = 2^k under the Montgomery contract, with R = 1, so that the one engine serves it too. */
#include "base/bits.h"
#include "base/limbs.h"
#include "kernel/limbs/limb_form.h"
#include "kernel/registry.h"

static void mul(const void *memory, void *r, const void *a, const void *b, void *scratch) {
    const mlane_limb_state *state = memory;
    mlane_mul_low(scratch, a, b, state->limbs);
    mlane_copy(r, state->limbs, scratch, state->limbs);
    mlane_keep_low_bits(r, state->limbs, state->bits - 1);
}

static void plan(mlane_shape *shape) {
    mlane_plan_limbs(shape, limbs_for_bits(shape->bits), mul, mlane_square_by_multiplying);
    shape->r_bits = 0;
    shape->entries_per_product /= 2;
}

const mlane_kernel mlane_kernel_low_bits = {
    .name = "portable-low-bits",
    .min_bits = 2,
    .max_bits = MODLANE_MAX_MODULUS_BITS,
    .jobs = 1,
    .form = &mlane_limb_form,
    .plan = plan,
};
