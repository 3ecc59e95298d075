/* Multiplication mod m = 2^k under the Montgomery contract, with R = 1, so that the one engine serves it too. */
#include <string.h>

#include "base/limbs.h"
#include "kernel/limbs/limb_form.h"
#include "kernel/registry.h"

/* r = t mod 2^k, where k bits take n limbs. */
static void finish(const mlane_limb_state *state, limb *r, limb *t, size_t n) {
    t[n - 1] &= ~(limb)0 >> (n * LIMB_BITS - (state->bits - 1));
    memcpy(r, t, n * sizeof *t);
    if (n < state->limbs) r[n] = 0;
}

static void mul(const void *memory, void *r, const void *a, const void *b, void *scratch) {
    const mlane_limb_state *state = memory;
    size_t n = limbs_for_bits(state->bits - 1);
    mlane_mul_low(scratch, a, b, n);
    finish(state, r, scratch, n);
}

/* Row i is a_i times a_i and twice the limbs above it. */
static void sqr(const void *memory, void *r, const void *operand, size_t times, void *scratch) {
    const mlane_limb_state *state = memory;
    size_t n = limbs_for_bits(state->bits - 1);
    limb *t = scratch, *row = t + n;
    for (const limb *a = operand; times; times--, a = r) {
        memset(t, 0, n * sizeof *t);
        for (size_t i = 1; i < n; i++) row[i] = a[i] << 1 | a[i - 1] >> (LIMB_BITS - 1);
        for (size_t i = 0; 2 * i < n; i++) {
            row[i] = a[i];
            row[i + 1] &= ~(limb)1;
            mlane_add_multiple(t + 2 * i, row + i, n - 2 * i, a[i]);
        }
        finish(state, r, t, n);
    }
}

/* If x = y mod 2^j and j > 0, then x^2 = y^2 mod 2^(j + 1). So a long power does a third of the work. */
static void shorten(void *memory, size_t bits, size_t squarings) {
    mlane_limb_state *state = memory;
    state->bits = max_size(bits - min_size(bits, squarings), 2);
}

static void plan(mlane_shape *shape) {
    mlane_plan_limbs(shape, limbs_for_bits(shape->bits), mul, sqr);
    shape->r_bits = 0;
    shape->entries_per_product /= 4;
    shape->shorten = shorten;
}

const mlane_kernel mlane_kernel_low_bits = {
    .name = "portable-low-bits",
    .min_bits = 2,
    .max_bits = MODLANE_MAX_MODULUS_BITS,
    .jobs = 1,
    .form = &mlane_limb_form,
    .plan = plan,
};
