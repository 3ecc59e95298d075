/* Between limbs and the tiled kernels' digits. */
#include "base/bits.h"
#include "base/limbs.h"
#include "kernel/x86_64/tiles.h"

/* The places of a job's digits, in rising order. */
typedef struct {
    size_t place, step, wrap, jobs;
} walk;

static walk start_walk(const mlane_tile_layout *l) {
    return (walk){0, l->strand_digits * l->jobs, l->digits * l->jobs, l->jobs};
}

static inline size_t next_place(walk *w) {
    size_t place = w->place;
    w->place += w->step;
    if (w->place >= w->wrap) w->place -= w->wrap - w->jobs;
    return place;
}

void mlane_split_digits(const mlane_tile_layout *layout, uint64_t *out, const limb *a, size_t n) {
    unsigned radix = layout->radix;
    uint64_t mask = ((uint64_t)1 << radix) - 1, half = layout->is_ifma ? 0 : mask / 2 + 1, carry = 0;
    walk w = start_walk(layout);
    for (size_t i = 0, digits = layout->digits; i < digits; i++) {
        uint64_t sum = mlane_get_bits(a, n, i * radix, radix) + half + carry;
        out[next_place(&w)] = (sum & mask) - half;
        carry = sum >> radix;
    }
}

/* r[0..n) = the digits' sum in two's complement. The digits reach at least as far as the value does. */
static void join_digits(const mlane_tile_layout *layout, limb *r, size_t n, const uint64_t *in) {
    unsigned radix = layout->radix;
    uint64_t mask = ((uint64_t)1 << radix) - 1, word = 0;
    unsigned unread = layout->is_ifma ? 12 : 32;
    uint64_t kept = ~(uint64_t)0 >> (layout->is_ifma ? unread : 0);
    int64_t carry = 0;
    walk w = start_walk(layout);
    for (size_t i = 0, filled = 0, digits = layout->digits; n; i++) {
        if (i < digits) carry += (int64_t)(in[next_place(&w)] << unread) >> unread & (int64_t)kept;
        uint64_t digit = (uint64_t)carry & mask;
        carry >>= radix;
        word |= digit << filled;
        filled += radix;
        if (filled >= LIMB_BITS) {
            *r++ = word;
            n--;
            filled -= LIMB_BITS;
            word = digit >> (radix - filled);
        }
    }
}

static void load(const void *memory, void *value, size_t job, const limb *a, const mlane_modulus *m) {
    const mlane_tile_state *state = memory;
    mlane_split_digits(&state->layout, (uint64_t *)value + job, a, m->limbs);
}

static void store(const void *memory, limb *r, const void *value, size_t job, const mlane_modulus *m, void *scratch) {
    const mlane_tile_state *state = memory;
    const mlane_tile_layout *layout = &state->layout;
    limb *whole = scratch;
    size_t n = m->limbs, length = n + 1;
    if (layout->folds) length = limbs_for_bits((layout->digits - layout->span + 1) * layout->radix);
    join_digits(layout, whole, length, (const uint64_t *)value + job);
    if (state->fold) {
        mlane_divide(NULL, r, whole, length, m, whole + length);
    } else if (layout->is_ifma) {
        mlane_copy(r, n, whole, n);
        mlane_reduce_once(r, whole[n], m->value, n);
    } else {
        mlane_add_masked(r, whole, m->value, mask_if_top_bit(whole[n]), n);
    }
}

/* AVX2 reads half of each lane, so two entries can share a value, and a scan takes half the time. */
static void compact(const void *memory, void *table, size_t entries) {
    const mlane_tile_state *state = memory;
    size_t words = state->value_size / sizeof(uint64_t);
    uint64_t *out = table;
    for (size_t entry = 0; entry < entries; entry += 2, out += words) {
        const uint64_t *even = (const uint64_t *)table + entry * words, *odd = even + words;
        for (size_t i = 0; i < words; i++) out[i] = odd[i] << 32 | (uint32_t)even[i];
    }
}

const mlane_form mlane_tile_form = {.setup = mlane_tile_setup, .load = load, .store = store, .compact = compact};
