/* The arrays of the IFMA kernels that fold. gen/x86_64/fold.py has the method, and names X, N, K, F_i and P.
 *
 * Let M = max(2^bits, 2 X^N), so that m, P < M, and let R >= 2^10 M. For a, b < 64 M, the last fold leaves
 * r < 2^12 M^2 / R + (K + 2) m + P + M <= 64 M; the last M covers an earlier fold. So no product needs a subtraction.
 * Lazy carries can leave up to X^N + X^N / 2^39 in the lower digits. P >= X^N keeps the top digit from going negative.
 */
#include <string.h>

#include "base/bits.h"
#include "base/limbs.h"
#include "kernel/x86_64/tiles.h"

enum { RADIX = MLANE_NARROW_RADIX, BIAS_BITS = 59 };
static const uint64_t MASK = ((uint64_t)1 << RADIX) - 1;

/* In the order of the state's `fold`. Digits are `jobs` apart. */
typedef struct {
    uint64_t *lowest;  /* digit 0 of each F_i */
    uint64_t *offsets; /* a value: P and the bias, less the sums of f_i f_j */
    uint64_t *rows;    /* digits 1 to N of F_i and then of F_j, for each pair; and last of m */
} arrays;

static size_t row_words(const mlane_tile_layout *layout) { return layout->body->vectors * layout->lanes; }

size_t mlane_fold_size(const mlane_tile_layout *layout) {
    size_t rows = mlane_fold_rows(layout);
    return ((rows + layout->digits) * layout->jobs + (rows + 1) * row_words(layout)) * sizeof(uint64_t);
}

/* f = (f + q m) / X for the digit q that makes it exact, which keeps f <= m. Digits are `step` apart, up to `last`. */
static void divide_by_base(uint64_t *f, const uint64_t *m, size_t last, size_t step, uint64_t m0_inverse) {
    uint64_t q = f[0] * m0_inverse & MASK, carry = 0;
    for (size_t i = 0; i <= last; i += step) {
        /* With q at the top of its limb, the product splits between its halves at the digit's boundary. */
        wide product = (wide)(q << (LIMB_BITS - RADIX)) * m[i];
        uint64_t sum = f[i] + ((uint64_t)product >> (LIMB_BITS - RADIX)) + carry;
        if (i) f[i - step] = sum & MASK;
        carry = (uint64_t)(product >> LIMB_BITS) + (sum >> RADIX);
    }
    f[last] = carry;
}

static void write_rows(const mlane_tile_state *state, arrays out, const uint64_t *m, uint64_t *f) {
    const mlane_tile_layout *layout = &state->layout;
    size_t jobs = layout->jobs, rows = mlane_fold_rows(layout), words = row_words(layout);
    memset(f, 0, state->value_size);
    for (size_t job = 0; job < jobs; job++) f[job] = 1;
    for (size_t i = rows; i--;) {
        for (size_t job = 0; job < jobs; job++) {
            divide_by_base(f + job, m + job, words, jobs, state->m0_inverse[job]);
            out.lowest[i * jobs + job] = f[job];
        }
        size_t place = 2 * i < rows ? 2 * i : 2 * i - rows + 1;
        memcpy(out.rows + place * words, f + jobs, words * sizeof *f);
    }
    memcpy(out.rows + rows * words, m + jobs, words * sizeof *m);
}

/* Takes the products of digits `stride` apart, two by two, from a column and the one `step` above it. */
static void subtract_pairs(uint64_t *column, size_t step, const uint64_t *f, size_t pairs, size_t stride) {
    wide sum = 0;
    for (size_t i = 0; i < pairs; i++) sum += (wide)f[2 * i * stride] * f[(2 * i + 1) * stride];
    column[0] -= (uint64_t)sum & MASK;
    column[step] -= (uint64_t)(sum >> RADIX);
}

static void write_offsets(const mlane_tile_layout *layout, arrays out, const mlane_modulus *const *moduli,
                          limb *multiple) {
    size_t jobs = layout->jobs, rows = mlane_fold_rows(layout), words = row_words(layout);
    size_t least_bits = layout->body->vectors * layout->span * RADIX + 1, limbs = limbs_for_bits(least_bits + RADIX);
    for (size_t job = 0; job < jobs; job++) {
        const mlane_modulus *m = moduli[job];
        mlane_shift_left(multiple, limbs, m->value, m->limbs, least_bits - min_size(least_bits, m->bits));
        mlane_split_digits(layout, out.offsets + job, multiple, limbs);
    }
    for (size_t i = 0; i < words; i++) {
        subtract_pairs(out.offsets + i, jobs, out.rows + i, rows / 2, words);
        out.offsets[i] += (uint64_t)1 << BIAS_BITS;
        out.offsets[i + jobs] -= (uint64_t)1 << (BIAS_BITS - RADIX);
    }
}

void mlane_set_lowest_digit(mlane_tile_state *state, size_t first_lane, size_t step, uint64_t m0) {
    for (size_t lane = first_lane; lane < state->layout.lanes; lane += step) {
        state->m0[lane] = m0;
        state->m0_inverse[lane] = 0 - mlane_invert_limb(m0);
    }
}

void mlane_prepare_folding(mlane_tile_state *state, const mlane_modulus *const *moduli, uint64_t *scratch) {
    const mlane_tile_layout *layout = &state->layout;
    size_t jobs = layout->jobs, words = layout->digits * jobs;
    uint64_t *m = scratch, *offsets = state->arrays + mlane_fold_rows(layout) * jobs;
    arrays out = {.lowest = state->arrays, .offsets = offsets, .rows = offsets + words};
    for (size_t job = 0; job < jobs; job++) {
        mlane_split_digits(layout, m + job, moduli[job]->value, moduli[job]->limbs);
        mlane_set_lowest_digit(state, job, jobs, m[job]);
    }
    write_rows(state, out, m, m + words);
    write_offsets(layout, out, moduli, m);
    state->scanned_tiles = 1;
    state->fold = state->arrays;
}

/* Each row is n digits and a zero. Rows 0 to n - 2 are the F_i; then come zeros, the offsets, and m. A fold leaves
 * r < a b / R + (n + 1) m, so with R >= 4 (n + 1) m all values stay below 2 (n + 1) m. */
void mlane_prepare_sharing(mlane_tile_state *state, const mlane_modulus *modulus) {
    mlane_tile_layout alone = state->layout;
    alone.jobs = 1;
    size_t n = alone.digits, stride = n + 1;
    uint64_t *table = state->arrays, *offsets = table + n * stride, *m = offsets + stride;
    memset(table, 0, mlane_shared_size(&alone));
    mlane_split_digits(&alone, m, modulus->value, modulus->limbs);
    mlane_set_lowest_digit(state, 0, 1, m[0]);
    table[(n - 2) * stride] = 1;
    for (size_t i = n - 1; i--;) {
        uint64_t *f = table + i * stride;
        divide_by_base(f, m, n - 1, 1, state->m0_inverse[0]);
        if (i) memcpy(f - stride, f, n * sizeof *f);
    }
    for (size_t i = 1; i < n; i++) subtract_pairs(offsets + i, 1, table + i, n / 2, stride);
    state->fold = table;
    state->offsets = offsets;
}
