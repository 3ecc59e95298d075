/* What COS and CICOS share. A column of words has a lane. Settling gives it its own low word and the high word of the
 * column below, which is at most 2 (W - 1). Exactly one more product then fits: (W - 1)^2 + 2 (W - 1) = W^2 - 1.
 * In `count` vectors, lane l of vector k holds column k + l count, so settling crosses lanes only once. */
#ifndef MLANE_SIMD_COLUMNS_H
#define MLANE_SIMD_COLUMNS_H

/* The final alignment, in scalar code: r = the columns' sum. Returns what carries out. */
static ALWAYS_INLINE word align(word *r, const sums *columns, size_t count) {
    uint64_t sum = 0;
#pragma GCC unroll 4
    for (size_t l = 0; l < LANES; l++) {
#pragma GCC unroll 4
        for (size_t k = 0; k < count; k++) {
            sum += ((const lane *)columns)[k * LANES + l];
            *r++ = (word)sum;
            sum >>= 32;
        }
    }
    return (word)sum;
}

#endif
