/* The method "fold", for one or two IFMA jobs. gen/x86_64/fold.py has the reduction and its bounds, and names X, N, K,
 * F_i and P. */
#include <string.h>

#include "base/bits.h"
#include "base/limbs.h"
#include "kernel/x86_64/folding.h"
#include "kernel/x86_64/methods.h"

enum { RADIX = MLANE_NARROW_RADIX, BIAS_BITS = MLANE_FOLD_BIAS_BITS };

/* In the order of the state's `table`. Digits are `jobs` apart. */
typedef struct {
    uint64_t *lowest;  /* digit 0 of each F_i */
    uint64_t *offsets; /* a value: P and the bias, less the sums of f_i f_j */
    uint64_t *rows;    /* digits 1 to N of F_i and then of F_j, for each pair; and last of m */
} arrays;

static size_t row_words(const mlane_tile_layout *layout) { return layout->body->vectors * layout->lanes; }

static size_t row_count(const mlane_tile_layout *layout) { return layout->body->folded_vectors * layout->span; }

static void write_rows(const mlane_fold_state *state, arrays out, const uint64_t *m, uint64_t *f) {
    const mlane_tile_layout *layout = &state->tiles.layout;
    size_t jobs = layout->jobs, rows = row_count(layout), words = row_words(layout);
    memset(f, 0, state->tiles.value_size);
    for (size_t job = 0; job < jobs; job++) f[job] = 1;
    for (size_t i = rows; i--;) {
        for (size_t job = 0; job < jobs; job++) {
            mlane_divide_by_base(f + job, m + job, words, jobs, state->m0_inverse[job]);
            out.lowest[i * jobs + job] = f[job];
        }
        size_t place = 2 * i < rows ? 2 * i : 2 * i - rows + 1;
        memcpy(out.rows + place * words, f + jobs, words * sizeof *f);
    }
    memcpy(out.rows + rows * words, m + jobs, words * sizeof *m);
}

static void write_offsets(const mlane_tile_layout *layout, arrays out, const mlane_modulus *const *moduli,
                          limb *multiple) {
    size_t jobs = layout->jobs, rows = row_count(layout), words = row_words(layout);
    size_t least_bits = layout->body->vectors * layout->span * RADIX + 1, limbs = limbs_for_bits(least_bits + RADIX);
    for (size_t job = 0; job < jobs; job++) {
        const mlane_modulus *m = moduli[job];
        mlane_shift_left(multiple, limbs, m->value, m->limbs, least_bits - min_size(least_bits, m->bits));
        mlane_split_digits(layout, out.offsets + job, multiple, limbs);
    }
    for (size_t i = 0; i < words; i++) {
        mlane_subtract_pairs(out.offsets + i, jobs, out.rows + i, rows / 2, words);
        out.offsets[i] += (uint64_t)1 << BIAS_BITS;
        out.offsets[i + jobs] -= (uint64_t)1 << (BIAS_BITS - RADIX);
    }
}

/* The bodies go from the shortest. A number fills only one digit of its last vector. */
static mlane_tile_layout layout_of(const mlane_shape *shape) {
    mlane_tile_layout layout = mlane_start_layout(shape);
    layout.radix = RADIX;
    layout.body = ((const mlane_tile_code *)shape->kernel->details)->bodies;
    while (shape->bits > MLANE_FOLD_BITS(layout.body->vectors, layout.span)) layout.body++;
    layout.digits = layout.strand_digits = (layout.body->vectors + 1) * layout.span;
    layout.largest_digit = MLANE_FOLD_LARGEST_DIGIT;
    layout.wrap_bits = MLANE_FOLD_WRAP_BITS;
    layout.least_bits = max_size(shape->bits, layout.body->vectors * layout.span * RADIX + 1);
    return layout;
}

void mlane_plan_fold(mlane_shape *shape) {
    mlane_tile_layout layout = layout_of(shape);
    size_t rows = row_count(&layout), folds = divide_up(layout.body->vectors, layout.body->folded_vectors);
    mlane_plan_tiles(shape, &layout);
    shape->r_bits = folds * (rows + 1) * RADIX;
    shape->scratch_size = 3 * shape->value_size; /* its windows stay in registers */
    shape->state_size = sizeof(mlane_fold_state) +
                        ((rows + layout.digits) * layout.jobs + (rows + 1) * row_words(&layout)) * sizeof(uint64_t);
}

static void setup(void *memory, const mlane_shape *shape, const mlane_modulus *const *moduli, void *scratch) {
    mlane_fold_state *state = memory;
    mlane_tile_layout layout = layout_of(shape);
    mlane_start_tile_state(&state->tiles, &layout, 0);
    state->tiles.scanned_tiles = 1;
    size_t jobs = layout.jobs, words = mlane_value_words(&layout);
    uint64_t *m = scratch, *offsets = state->arrays + row_count(&layout) * jobs;
    arrays out = {.lowest = state->arrays, .offsets = offsets, .rows = offsets + words};
    for (size_t job = 0; job < jobs; job++) {
        mlane_split_digits(&layout, m + job, moduli[job]->value, moduli[job]->limbs);
        mlane_set_lowest_digit(state, job, jobs, m[job]);
    }
    write_rows(state, out, m, m + words);
    write_offsets(&layout, out, moduli, m);
    state->table = state->arrays;
}

/* P may make a value far longer than a short modulus. */
static void store(const void *state, limb *r, const void *value, size_t job, const mlane_modulus *m, void *scratch) {
    const mlane_tile_layout *layout = mlane_layout_in(state);
    size_t length = limbs_for_bits((layout->digits - layout->span + 1) * RADIX);
    limb *whole = scratch;
    mlane_join_digits(layout, whole, length, (const uint64_t *)value + job);
    mlane_divide(NULL, r, whole, length, m, whole + length);
}

const mlane_form mlane_fold_form = MLANE_TILE_FORM(mlane_fold_state, setup, store);
