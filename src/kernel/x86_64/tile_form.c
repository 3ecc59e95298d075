/* Between limbs and the tiled kernels' digits. */
#include <string.h>

#include "kernel/x86_64/tile_digits.h"

/* Limbs are little-endian here, and a digit with the bits below it in its first byte fits a word. */
static ALWAYS_INLINE void split(const mlane_tile_layout *layout, uint64_t *out, const limb *a, size_t n,
                                bool is_signed) {
    size_t radix = layout->radix, end = layout->digits * radix, last_word = (n - 1) * LIMB_BITS;
    uint64_t mask = ((uint64_t)1 << radix) - 1, half = is_signed ? mask / 2 + 1 : 0, carry = 0;
    mlane_walk w = mlane_start_walk(layout);
    for (size_t bit = 0; bit < end; bit += radix) {
        uint64_t word = 0;
        if (bit < last_word) {
            memcpy(&word, (const unsigned char *)a + bit / 8, sizeof word);
            word >>= bit % 8;
        } else if (bit < last_word + LIMB_BITS) {
            word = a[n - 1] >> bit % LIMB_BITS;
        }
        uint64_t sum = (word & mask) + half + carry;
        out[mlane_next_place(&w, is_signed)] = (sum & mask) - half;
        carry = is_signed ? sum >> radix : 0;
    }
}

void mlane_split_digits(const mlane_tile_layout *layout, uint64_t *out, const limb *a, size_t n) {
    layout->is_signed ? split(layout, out, a, n, true) : split(layout, out, a, n, false);
}

/* r[0..n) = the digits' sum in two's complement, and r[n] is spoilt. The digits reach as far as the value does. */
static ALWAYS_INLINE void join(const mlane_tile_layout *layout, limb *r, size_t n, const uint64_t *in, bool is_signed) {
    size_t radix = layout->radix, end = layout->digits * radix;
    uint64_t mask = ((uint64_t)1 << radix) - 1, word = 0;
    int64_t carry = 0;
    mlane_walk w = mlane_start_walk(layout);
    for (size_t bit = 0; bit < n * LIMB_BITS; bit += radix) {
        uint64_t lane = bit < end ? in[mlane_next_place(&w, is_signed)] : 0;
        carry += mlane_digit(lane, is_signed);
        word |= ((uint64_t)carry & mask) << bit % 8;
        memcpy((unsigned char *)r + bit / 8, &word, sizeof word);
        word >>= (bit % 8 + radix) / 8 * 8;
        carry >>= (unsigned)radix;
    }
}

void mlane_join_digits(const mlane_tile_layout *layout, limb *r, size_t n, const uint64_t *in) {
    layout->is_signed ? join(layout, r, n, in, true) : join(layout, r, n, in, false);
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
