#include "kernel/limbs/strips.h"

#include <string.h>

static size_t width_of_next(size_t left) { return min_size(left, MLANE_WIDEST_STRIP); }

void mlane_strips_mul(const mlane_strips *strips, limb *r, const limb *a, size_t an, const limb *b, size_t bn) {
    memset(r, 0, bn * sizeof(limb));
    for (size_t i = 0, w = 0; i < an; i += w) {
        w = width_of_next(an - i);
        strips->of_width[w - 1].add_product(r + i, a + i, b, bn);
    }
}

/* The strip of a[i..i + w) reads up to r[n + i), which is as far as the one before it wrote. */
void mlane_strips_sqr(const mlane_strips *strips, limb *r, const limb *a, size_t n) {
    memset(r, 0, n * sizeof(limb));
    for (size_t i = 0, w = 0; i < n; i += w) {
        w = width_of_next(n - i);
        strips->of_width[w - 1].add_triangle(r + 2 * i + 1, a + i, n - i - w);
    }
    strips->add_diagonal(r, a, n);
}

/* t + q m < 2 m R, so one bit carries out of the last strip. */
void mlane_strips_reduce(const mlane_strips *strips, const mlane_limb_state *state, limb *r, limb *t) {
    size_t n = state->limbs;
    limb carry = 0;
    for (size_t i = 0, w = 0; i < n; i += w) {
        w = width_of_next(n - i);
        carry = strips->of_width[w - 1].clear(t + i, state->modulus, n - w, state->negated_inverse, carry);
    }
    mlane_finish_reduction(&mlane_native_chains, r, t + n, carry, state->modulus, n);
}
