/* The digit form of the tiled vector kernels. gen/x86_64/tiles.py has the method, and gen/x86_64/avx2.py and
 * gen/x86_64/ifma.py the bounds on a column. With R >= 4m, a product needs no subtraction:
 * - signed digits: |a|, |b| <= m gives |r| <= m/4 + (1/2 + 2^-15) m < m;
 * - unsigned digits: a, b < 2m gives r < m + m.
 * Short numbers fold instead, in the same form. fold.c and signed_fold.c have their bounds. */
#ifndef MLANE_TILES_H
#define MLANE_TILES_H

#include "kernel/kernel.h"

enum { MLANE_MAX_LANES = 8, MLANE_IFMA_RADIX = 52, MLANE_NARROW_RADIX = 51, MLANE_MOST_STRANDS = 5 };
typedef uint64_t mlane_lanes[MLANE_MAX_LANES];

/* See gen/x86_64/karatsuba.py. For `low` and `high`, b is a window. */
typedef void mlane_part_fn(const void *state, uint64_t *columns, const uint64_t *a, const uint64_t *b, void *scratch);
typedef struct {
    mlane_part_fn *mul, *sqr, *low, *high;
} mlane_part_operations;

/* The code for one size of tile, or of number if it folds. */
typedef struct {
    size_t vectors;
    size_t folded_vectors; /* at a time, or 0 */
    bool pairs_rows;       /* see gen/x86_64/paired.py */
    mlane_operations run;
    mlane_part_operations parts; /* AVX2 */
} mlane_tile_body;

/* A kernel's `details`. */
typedef struct {
    size_t lanes;
    bool is_ifma; /* unsigned digits of 51 or 52 bits, and not signed ones of up to 30 */
    const mlane_tile_body *bodies;
    size_t body_count, most_strands;
} mlane_tile_family;

typedef struct {
    const mlane_tile_body *body;
    size_t lanes, jobs, span; /* span: digits of one job in a vector */
    size_t digits;
    size_t strands, strand_digits; /* one strand for the schoolbook method; see karatsuba_product.c */
    unsigned radix;
    bool is_ifma;
    bool folds;     /* on IFMA that takes a body of its own */
    bool can_share; /* on IFMA, folds if all jobs have one modulus */
} mlane_tile_layout;

typedef struct {
    /* What the assembly reads. */
    size_t tiles, raw_tiles; /* in a strand */
    size_t scanned_tiles, value_size;
    const uint64_t *modulus_end; /* past the last window of m */
    const uint64_t *inverse;     /* window 0 of -1/m mod R */
    /* For each vector of q, the digits of m that take it to columns n - 1 and n - 2; then a vector that is 1 in its
     * top digit. */
    const uint64_t *guard;
    const uint64_t *fold;    /* a table; NULL to reduce by halves */
    const uint64_t *offsets; /* to pair rows: for each column of both half products, minus its sum of b_(j-1) b_j */
    _Alignas(64) mlane_lanes mask;
    mlane_lanes radix, centre, column_bias, carry_bias; /* AVX2 */
    mlane_lanes pair_step;                              /* AVX2: 2 in each half of a lane */
    mlane_lanes m0, m0_inverse;                         /* to fold: m0 = m mod X, and -1/m0 */
    mlane_lanes low_digits_twice, high_digits_twice;    /* IFMA: the lanes of each digit in half a vector, twice */
    /* For each phase of a square, the vector in which a row meets the diagonal. AVX2: how far each lane shifts the
     * row's digit. IFMA: first, a mask of the lanes above the diagonal. */
    mlane_lanes diagonal[MLANE_MAX_LANES];

    /* For Karatsuba's method. `inverse` and `modulus_end` are those of the first part, and the next are `window_words`
     * further on. `guard` is the last strand of m, reversed from its digit h - 2 down. */
    mlane_lanes rotation, lowest_digit; /* the halves of lanes that move a vector up a digit; a mask */
    size_t strand_words, window_words;
    size_t carried_words; /* of a strand of the high half of t; less than all of it */
    size_t parts_start;   /* the words of scratch that the assembly uses */

    mlane_tile_layout layout;
    _Alignas(64) uint64_t arrays[];
} mlane_tile_state;

mlane_tile_layout mlane_tile_layout_for(const mlane_kernel *kernel, size_t bits);
void mlane_plan_tiles(mlane_shape *shape);

/* How many products of signed digits a column holds. */
static inline size_t mlane_column_capacity(unsigned radix) { return ((size_t)1 << (65 - 2 * radix)) - 1; }

static inline size_t mlane_part_count(size_t strands) { return strands * (strands + 1) / 2; }
mlane_mul_fn mlane_karatsuba_mul;
mlane_sqr_fn mlane_karatsuba_sqr;

/* With one strand, digit i of `a` goes to out[i * jobs]. Signed digits drop a carry out of the top. */
void mlane_split_digits(const mlane_tile_layout *layout, uint64_t *out, const limb *a, size_t n);

static inline size_t mlane_fold_rows(const mlane_tile_layout *l) { return l->body->folded_vectors * l->span; }
size_t mlane_fold_size(const mlane_tile_layout *layout);
void mlane_prepare_folding(mlane_tile_state *state, const mlane_modulus *const *moduli, uint64_t *scratch);

static inline size_t mlane_shared_size(const mlane_tile_layout *l) {
    return (l->digits + 2) * (l->digits + 1) * sizeof(uint64_t);
}
void mlane_prepare_sharing(mlane_tile_state *state, const mlane_modulus *modulus);

static inline size_t mlane_signed_fold_size(const mlane_tile_layout *l) {
    return (l->digits + 1) * l->digits * l->jobs * sizeof(uint64_t);
}
void mlane_prepare_signed_fold(mlane_tile_state *state, const mlane_modulus *const *moduli, uint64_t *scratch);

/* Sets m0 and its inverse in every `step`th lane. */
void mlane_set_lowest_digit(mlane_tile_state *state, size_t first_lane, size_t step, uint64_t m0);

void mlane_tile_setup(void *memory, const mlane_shape *shape, const mlane_modulus *const *moduli, void *scratch);

extern const mlane_form mlane_tile_form;

#endif
