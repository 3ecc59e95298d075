/* Between limbs and the tiled kernels' digits. */
#include <string.h>

#include "kernel/x86_64/tiles.h"

/* The places of a job's digits, in rising order. */
typedef struct {
    size_t place, step, wrap, jobs;
} walk;

static walk start_walk(const mlane_tile_layout *l) {
    return (walk){0, l->strand_digits * l->jobs, l->digits * l->jobs, l->jobs};
}

static ALWAYS_INLINE size_t next_place(walk *w, bool is_ifma) {
    size_t place = w->place;
    w->place += is_ifma ? w->jobs : w->step;
    if (!is_ifma && w->place >= w->wrap) w->place -= w->wrap - w->jobs;
    return place;
}

/* Limbs are little-endian here, and a digit with the bits below it in its first byte fits a word. */
static ALWAYS_INLINE void split(const mlane_tile_layout *layout, uint64_t *out, const limb *a, size_t n, bool is_ifma) {
    size_t radix = layout->radix, end = layout->digits * radix, last_word = (n - 1) * LIMB_BITS;
    uint64_t mask = ((uint64_t)1 << radix) - 1, half = is_ifma ? 0 : mask / 2 + 1, carry = 0;
    walk w = start_walk(layout);
    for (size_t bit = 0; bit < end; bit += radix) {
        uint64_t word = 0;
        if (bit < last_word) {
            memcpy(&word, (const unsigned char *)a + bit / 8, sizeof word);
            word >>= bit % 8;
        } else if (bit < last_word + LIMB_BITS) {
            word = a[n - 1] >> bit % LIMB_BITS;
        }
        uint64_t sum = (word & mask) + half + carry;
        out[next_place(&w, is_ifma)] = (sum & mask) - half;
        carry = is_ifma ? 0 : sum >> radix;
    }
}

void mlane_split_digits(const mlane_tile_layout *layout, uint64_t *out, const limb *a, size_t n) {
    layout->is_signed ? split(layout, out, a, n, false) : split(layout, out, a, n, true);
}

/* r[0..n) = the digits' sum in two's complement, and r[n] is spoilt. The digits reach as far as the value does. */
static ALWAYS_INLINE void join(const mlane_tile_layout *layout, limb *r, size_t n, const uint64_t *in, bool is_ifma) {
    size_t radix = layout->radix, end = layout->digits * radix;
    uint64_t mask = ((uint64_t)1 << radix) - 1, word = 0;
    int64_t carry = 0;
    walk w = start_walk(layout);
    for (size_t bit = 0; bit < n * LIMB_BITS; bit += radix) {
        uint64_t lane = bit < end ? in[next_place(&w, is_ifma)] : 0;
        carry += is_ifma ? (int64_t)(lane & (((uint64_t)1 << MLANE_IFMA_RADIX) - 1)) : (int32_t)lane;
        word |= ((uint64_t)carry & mask) << bit % 8;
        memcpy((unsigned char *)r + bit / 8, &word, sizeof word);
        word >>= (bit % 8 + radix) / 8 * 8;
        carry >>= (unsigned)radix;
    }
}

void mlane_join_digits(const mlane_tile_layout *layout, limb *r, size_t n, const uint64_t *in) {
    layout->is_signed ? join(layout, r, n, in, false) : join(layout, r, n, in, true);
}

void mlane_load_digits(const void *memory, void *value, size_t job, const limb *a, const mlane_modulus *m) {
    const mlane_tile_state *state = memory;
    mlane_split_digits(&state->layout, (uint64_t *)value + job, a, m->limbs);
}

/* AVX2 reads half of each lane, so two entries can share a value, and a scan takes half the time. */
void mlane_pack_pairs(const void *memory, void *table, size_t entries) {
    const mlane_tile_state *state = memory;
    size_t words = state->value_size / sizeof(uint64_t);
    uint64_t *out = table;
    for (size_t entry = 0; entry < entries; entry += 2, out += words) {
        const uint64_t *even = (const uint64_t *)table + entry * words, *odd = even + words;
        for (size_t i = 0; i < words; i++) out[i] = odd[i] << 32 | (uint32_t)even[i];
    }
}
