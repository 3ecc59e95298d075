/* Karatsuba's method over the AVX2 tiles, k ways at once. Digit k x + p of a number is digit x of its strand p, and a
 * value is its k strands of h digits, one after another. A product then needs only k (k + 1) / 2 products of parts:
 *
 *     P_i = a_i b_i  for each strand,   D_ij = (a_i - a_j)(b_i - b_j)  for i < j,   a_i b_j + a_j b_i = P_i + P_j -
 * D_ij.
 *
 * Interleaved strands keep a triangle a triangle, so a square and both half products save as much as a whole product.
 *
 * Bounds. The parts' columns may wrap, but their sums are the schoolbook columns mod 2^64, and gen/x86_64/avx2.py
 * bounds those. Digits have at most 29 bits, so twice a difference fits the multiplier's 32. */
#include <immintrin.h>

#include "kernel/x86_64/karatsuba.h"

enum { LANES = 4 };
typedef uint64_t vector __attribute__((vector_size(8 * LANES), may_alias));
#define UNROLLED _Pragma("GCC unroll 8") for

static ALWAYS_INLINE vector load(const uint64_t *in) { return (vector)_mm256_loadu_si256((const void *)in); }
static ALWAYS_INLINE void store(uint64_t *out, vector value) { *(vector *)out = value; }

/* Lengths are in words. The assembly uses the start of scratch. */
typedef struct {
    const mlane_karatsuba_state *state;
    size_t k, parts, jobs;
    size_t strand, stride;  /* of a part's digits, and of its columns with a vector of zeros */
    uint64_t *a, *b, *high; /* two numbers with their differences, and the high half of t */
    uint64_t *columns;
    void *scratch;
} work;

static ALWAYS_INLINE work lay_out(const mlane_karatsuba_state *state, uint64_t *scratch, size_t k) {
    work w = {state, k, mlane_part_count(k), state->tiles.layout.jobs, state->strand_words, .scratch = scratch};
    w.stride = 2 * w.strand + LANES;
    w.high = scratch;
    w.a = scratch + state->parts_start;
    w.b = w.a + w.parts * w.strand;
    w.columns = w.b + w.parts * w.strand + LANES;
    for (size_t part = 0; part <= w.parts; part++) store(w.columns + part * w.stride - LANES, (vector){0});
    return w;
}

/* One vector of each strand, and of each difference if asked. */
static ALWAYS_INLINE void store_parts(const work *w, uint64_t *out, const vector *digits, bool has_differences) {
    UNROLLED(size_t i = 0; i < w->k; i++, out += w->strand) store(out, digits[i]);
    if (!has_differences) return;
    UNROLLED(size_t i = 0; i < w->k; i++) {
        UNROLLED(size_t j = i + 1; j < w->k; j++, out += w->strand) store(out, digits[i] - digits[j]);
    }
}

static ALWAYS_INLINE void add_differences(const work *w, uint64_t *out, const uint64_t *value) {
    for (size_t x = 0; x < w->strand; x += LANES) {
        vector digits[MLANE_MOST_STRANDS];
        UNROLLED(size_t i = 0; i < w->k; i++) digits[i] = load(value + i * w->strand + x);
        store_parts(w, out + x, digits, true);
    }
}

/* Adds one vector of each strand's columns. Strands i and j reach strand i + j, or i + j - k one digit further up. */
static ALWAYS_INLINE void add_columns(const work *w, vector *sums, const uint64_t *here, vector start) {
    const uint64_t *below = here - w->jobs;
    UNROLLED(size_t i = 0; i < w->k; i++) sums[i] = start += load(here + i * w->stride);
    vector wrapped = {0};
    UNROLLED(size_t i = w->k - 1; i; i--) sums[i - 1] += wrapped += load(below + i * w->stride);
    size_t at = w->k * w->stride;
    UNROLLED(size_t i = 0; i < w->k; i++) {
        UNROLLED(size_t j = i + 1; j < w->k; j++, at += w->stride) {
            if (i + j < w->k)
                sums[i + j] -= load(here + at);
            else
                sums[i + j - w->k] -= load(below + at);
        }
    }
}

/* Turns the first `words` of each strand's columns, with an addend if there is one, into digits. A carry runs across
 * the strands. What leaves the last one is cut once more in the next digit of the first, and the second keeps the
 * little that is left. `carry` comes and goes in the lowest digit. */
static ALWAYS_INLINE void make_digits(const work *w, uint64_t *out, bool has_differences, const uint64_t *columns,
                                      const uint64_t *addend, size_t words, vector *carry) {
    const mlane_karatsuba_state *s = w->state;
    vector mask = load(s->tiles.mask), radix = load(s->tiles.radix), centre = load(s->tiles.centre),
           carry_bias = load(s->tiles.carry_bias);
    vector bias = load(s->tiles.column_bias), second_centre = centre - (carry_bias >> radix), below = *carry;
    __m256i rotation = (__m256i)load(s->rotation), is_lowest = (__m256i)load(s->lowest_digit);
    for (size_t x = 0; x < words; x += LANES) {
        vector digits[MLANE_MOST_STRANDS], excess = carry_bias;
        add_columns(w, digits, columns + x, bias);
        UNROLLED(size_t i = 0; i < w->k; i++) {
            if (addend) digits[i] += load(addend + i * w->strand + x);
            vector sum = digits[i] + excess;
            excess = (vector)_mm256_srlv_epi64((__m256i)sum, (__m256i)radix);
            digits[i] = sum & mask;
        }
        vector incoming = below;
        if (w->jobs == LANES) {
            below = excess;
        } else {
            below = (vector)_mm256_permutevar8x32_epi32((__m256i)excess, rotation);
            incoming = (vector)_mm256_blendv_epi8((__m256i)below, (__m256i)incoming, is_lowest);
        }
        digits[0] += incoming;
        digits[1] += (vector)_mm256_srlv_epi64((__m256i)digits[0], (__m256i)radix);
        digits[0] &= mask;
        UNROLLED(size_t i = 0; i < w->k; i++) digits[i] += i == 1 ? second_centre : centre;
        store_parts(w, out + x, digits, has_differences);
    }
    *carry = below;
}

/* The high half of t. Only the columns that have no room for those of q m are carried. */
static ALWAYS_INLINE void keep_high_half(const work *w, const uint64_t *columns, vector carry) {
    const mlane_karatsuba_state *s = w->state;
    make_digits(w, w->high, false, columns, NULL, s->carried_words, &carry);
    carry = (carry - load(s->tiles.carry_bias)) & load(s->lowest_digit);
    for (size_t x = s->carried_words; x < w->strand; x += LANES) {
        vector sums[MLANE_MOST_STRANDS];
        add_columns(w, sums, columns + x, (vector){0});
        store_parts(w, w->high + x, sums, false);
    }
    store(w->high + s->carried_words, load(w->high + s->carried_words) + carry);
}

/* The carry out of the low half of t + q m, in the lowest digit, as in Avx2.finish_guard. `columns` start at h - 1,
 * which makes all of the top column, and of the next all but column h - 2 of the last P. */
static ALWAYS_INLINE vector guard(const work *w, const uint64_t *columns, const uint64_t *t, const uint64_t *q) {
    const mlane_karatsuba_state *s = w->state;
    vector next = {0}, top = load(s->tiles.column_bias), radix = load(s->tiles.radix);
    size_t last = (w->k - 1) * w->strand;
    for (size_t x = 0; x < w->strand; x += LANES) {
        next += (vector)_mm256_mul_epi32((__m256i)load(q + last + x), (__m256i)load(s->guard + x));
    }
    if (w->jobs <= 2) next += (vector)_mm256_permute4x64_epi64((__m256i)next, 0x4E);
    if (w->jobs == 1) next += (vector)_mm256_shuffle_epi32((__m256i)next, 0x4E);
    UNROLLED(size_t i = 0; i < w->k - 1; i++) top += load(columns + i * w->stride);
    next += top;
    top += load(columns + (w->k - 1) * w->stride) + load(t + last + w->strand - w->jobs);
    size_t at = w->k * w->stride;
    UNROLLED(size_t i = 0; i < w->k; i++) {
        UNROLLED(size_t j = i + 1; j < w->k; j++, at += w->stride) {
            if (i + j == w->k - 1) top -= load(columns + at);
            if (i + j == w->k - 2) next -= load(columns + at);
        }
    }
    return (top + (next >> radix)) >> radix;
}

static ALWAYS_INLINE void each_part(const work *w, mlane_part_fn *multiply, uint64_t *out, const uint64_t *a,
                                    const uint64_t *b, size_t b_step) {
    for (size_t i = 0; i < w->parts; i++)
        multiply(w->state, out + i * w->stride, a + i * w->strand, b + i * b_step, w->scratch);
}

/* From the columns of the parts of t. */
static ALWAYS_INLINE void reduce(const work *w, uint64_t *r) {
    const mlane_karatsuba_state *s = w->state;
    const mlane_part_operations *run = &s->tiles.layout.body->parts;
    uint64_t *t = w->a, *q = w->b, *high_columns = w->columns + w->strand;
    vector carry = load(s->tiles.carry_bias);
    make_digits(w, t, true, w->columns, NULL, w->strand, &carry);
    keep_high_half(w, high_columns, carry);

    each_part(w, run->low, w->columns, t, s->inverse, s->window_words);
    carry = load(s->tiles.carry_bias);
    make_digits(w, q, true, w->columns, NULL, w->strand, &carry);

    each_part(w, run->high, high_columns, q, s->modulus_end - LANES, s->window_words);
    carry = guard(w, high_columns, t, q);
    make_digits(w, r, false, high_columns + w->jobs, w->high, w->strand, &carry);
}

/* A square if b is NULL. */
static ALWAYS_INLINE void multiply(const mlane_karatsuba_state *s, uint64_t *r, const uint64_t *a, const uint64_t *b,
                                   uint64_t *scratch, size_t k) {
    work w = lay_out(s, scratch, k);
    add_differences(&w, w.a, a);
    if (b) add_differences(&w, w.b, b);
    each_part(&w, b ? s->tiles.layout.body->parts.mul : s->tiles.layout.body->parts.sqr, w.columns, w.a, w.b, w.strand);
    reduce(&w, r);
}

/* A constant count of strands keeps them in registers. */
void mlane_karatsuba_mul(const void *state, void *r, const void *a, const void *b, void *scratch) {
    switch (((const mlane_karatsuba_state *)state)->tiles.layout.strands) {
    case 2: multiply(state, r, a, b, scratch, 2); break;
    case 3: multiply(state, r, a, b, scratch, 3); break;
    case 4: multiply(state, r, a, b, scratch, 4); break;
    default: multiply(state, r, a, b, scratch, MLANE_MOST_STRANDS);
    }
    _mm256_zeroupper();
}

void mlane_karatsuba_sqr(const void *state, void *r, const void *a, size_t times, void *scratch) {
    for (; times; times--, a = r) mlane_karatsuba_mul(state, r, a, NULL, scratch);
}
