/* Fills the state that tiles.h describes. */
#include <string.h>

#include "base/limbs.h"
#include "kernel/x86_64/tiles.h"

/* Row i meets the diagonal in column 2i. */
static void mark_diagonal(mlane_tile_state *state, size_t lane, size_t digit) {
    for (size_t phase = 0; phase < state->layout.span; phase++) {
        size_t meeting = 2 * phase & (state->layout.span - 1);
        if (state->layout.is_ifma) {
            state->diagonal[phase][0] |= (uint64_t)(digit > meeting) << lane;
        } else {
            state->diagonal[phase][lane] = digit < meeting ? 64 : digit > meeting;
        }
    }
}

static void set_constants(mlane_tile_state *state) {
    const mlane_tile_layout *layout = &state->layout;
    uint64_t base = (uint64_t)1 << layout->radix, top_bit = (uint64_t)1 << 63, carry_bias = top_bit >> layout->radix;
    size_t lane = 0;
    for (size_t digit = 0; digit < layout->span; digit++) {
        for (size_t job = 0; job < layout->jobs; job++, lane++) {
            state->mask[lane] = base - 1;
            state->radix[lane] = layout->radix;
            state->column_bias[lane] = top_bit - carry_bias + base / 2;
            state->carry_bias[lane] = carry_bias;
            state->centre[lane] = 0 - base / 2;
            state->pair_step[lane] = (uint64_t)2 << 32 | 2;
            state->low_digits_twice[lane] = digit / 2 * layout->jobs + job;
            state->high_digits_twice[lane] = state->low_digits_twice[lane] + layout->lanes / 2;
            uint64_t from = 2 * ((lane - layout->jobs) & (layout->lanes - 1));
            state->rotation[lane] = (from + 1) << 32 | from;
            state->lowest_digit[lane] = digit ? 0 : UINT64_MAX;
            mark_diagonal(state, lane, digit);
        }
    }
}

/* Column n + j of a b has n - 1 - j products, and gets as many again from q m, or n from a fold. Counts the tiles at
 * the top in which all of them fit. */
static void count_tiles(mlane_tile_state *state) {
    const mlane_tile_layout *layout = &state->layout;
    size_t width = layout->body->vectors * layout->span;
    for (size_t columns = width; columns <= layout->strand_digits; columns += width) {
        state->tiles++;
        size_t products = columns - 1 + (layout->folds ? layout->digits : columns - 1);
        state->raw_tiles += layout->is_ifma || products <= mlane_column_capacity(layout->radix);
    }
    state->scanned_tiles = state->tiles * layout->strands;
}

/* Writes the windows of a value whose digits have zeros on either side. Returns their end. */
static uint64_t *write_windows(const mlane_tile_layout *layout, uint64_t *out, const uint64_t *value) {
    const uint64_t *first = value - (layout->span - 1) * layout->jobs;
    size_t count = layout->strand_digits + layout->span - 1, jobs = layout->jobs, lanes = layout->lanes;
    for (size_t i = 0; i < count; i++) {
        for (size_t lane = 0; lane < lanes; lane += 4, out += 4) memcpy(out, first + i * jobs + lane, 4 * sizeof *out);
    }
    return out;
}

/* With narrow digits, a doubled weight puts the multiplier's split at the digit's boundary. */
static void write_guard(const mlane_tile_layout *layout, uint64_t *out, const uint64_t *modulus) {
    size_t jobs = layout->jobs, lanes = layout->lanes;
    for (size_t i = 0; i < layout->digits; out += lanes) {
        for (size_t digit = 0; digit < layout->span; digit++, i++) {
            const uint64_t *partner = modulus + (layout->digits - 1 - i) * jobs, *below = partner - jobs;
            for (size_t job = 0; job < jobs; job++, out++) {
                out[0] = partner[job];
                out[lanes] = below[job] << layout->body->pairs_rows;
            }
        }
    }
    for (size_t lane = 0; lane < lanes; lane++) out[lane] = lane + jobs >= lanes;
}

/* The sum of b_(j-1) b_j over a block's pairs of rows, if its first row meets digit j = `first`. */
static wide pairs_of_block(const mlane_tile_layout *layout, const uint64_t *b, size_t first) {
    wide sum = 0;
    for (size_t row = 0; row + 1 < layout->body->vectors && row < first; row += 2) {
        size_t j = first - row;
        if (j < layout->digits) sum += (wide)b[j * layout->jobs] * b[(j - 1) * layout->jobs];
    }
    return sum;
}

/* For one job. A column meets the pairs that the one a tile nearer the product's end does, and one more block. */
static void write_offsets(const mlane_tile_layout *layout, uint64_t *out, const uint64_t *b, bool is_high) {
    size_t n = layout->digits, width = layout->body->vectors, jobs = layout->jobs;
    for (size_t first = 0; first < width; first++) {
        wide sum = 0;
        for (size_t distance = first; distance < n; distance += width) {
            size_t column = is_high ? n - 1 - distance : distance;
            sum += pairs_of_block(layout, b, is_high ? column + width : column);
            out[column * jobs] -= (uint64_t)sum & (((uint64_t)1 << layout->radix) - 1);
            if (column + 1 < n) out[(column + 1) * jobs] -= (uint64_t)(sum >> layout->radix);
        }
    }
}

/* The digits of -1/m mod R, or of m, for every job, and their offsets if there is room for any. */
static void split_moduli(const mlane_tile_layout *layout, uint64_t *value, uint64_t *offsets,
                         const mlane_modulus *const *moduli, bool inverts, limb *scratch) {
    size_t jobs = layout->jobs, inverse_limbs = limbs_for_bits(layout->digits * layout->radix);
    for (size_t job = 0; job < jobs; job++) {
        const mlane_modulus *m = moduli[job];
        if (job && m == moduli[job - 1]) {
            for (size_t i = job; i < layout->digits * jobs; i += jobs) {
                value[i] = value[i - 1];
                if (offsets) offsets[i] = offsets[i - 1];
            }
            continue;
        }
        if (inverts) mlane_negated_inverse(scratch, inverse_limbs, m->value, m->limbs);
        mlane_split_digits(layout, value + job, inverts ? scratch : m->value, inverts ? inverse_limbs : m->limbs);
        if (offsets) write_offsets(layout, offsets + job, value + job, !inverts);
    }
}

static void prepare_halves(mlane_tile_state *state, const mlane_modulus *const *moduli, uint64_t *scratch) {
    const mlane_tile_layout *layout = &state->layout;
    size_t words = layout->digits * layout->jobs, padded = words + 2 * layout->lanes;
    uint64_t *value = scratch + layout->lanes, *next = state->arrays, *offsets = NULL;
    memset(scratch, 0, padded * sizeof *scratch);
    if (layout->body->pairs_rows) {
        state->offsets = offsets = memset(next, 0, 2 * words * sizeof *next);
        next += 2 * words;
    }
    split_moduli(layout, value, offsets, moduli, true, scratch + padded);
    state->inverse = next + (layout->span - 1) * layout->lanes;
    next = write_windows(layout, next, value);

    split_moduli(layout, value, offsets ? offsets + words : NULL, moduli, false, NULL);
    next = write_windows(layout, next, value);
    state->modulus_end = state->guard = next;
    write_guard(layout, next, value);
}

/* The windows of each strand of a value, and then of each difference. `part` has zeros on either side. */
static uint64_t *write_parts(const mlane_tile_layout *layout, uint64_t *out, const uint64_t *value, uint64_t *part) {
    size_t words = layout->strand_digits * layout->jobs;
    const uint64_t *end = value + layout->strands * words;
    for (const uint64_t *a = value; a < end; a += words) {
        out = write_windows(layout, out, memcpy(part, a, words * sizeof *a));
    }
    for (const uint64_t *a = value; a < end; a += words) {
        for (const uint64_t *b = a + words; b < end; b += words) {
            for (size_t i = 0; i < words; i++) part[i] = a[i] - b[i];
            out = write_windows(layout, out, part);
        }
    }
    return out;
}

static void prepare_parts(mlane_tile_state *state, const mlane_modulus *const *moduli, uint64_t *scratch) {
    const mlane_tile_layout *layout = &state->layout;
    size_t jobs = layout->jobs, words = layout->digits * jobs, strand = layout->strand_digits * jobs;
    uint64_t *part = scratch + layout->lanes, *value = part + strand + layout->lanes;
    memset(scratch, 0, (size_t)(value - scratch) * sizeof *scratch);
    state->strand_words = strand;
    state->window_words = (layout->strand_digits + layout->span - 1) * layout->lanes;
    size_t crowded = layout->digits - 1 - min_size(layout->digits - 1, mlane_column_capacity(layout->radix) / 2);
    state->carried_words = divide_up(crowded, layout->strands * layout->span) * layout->lanes;
    state->parts_start = 3 * words + (layout->span > 1 ? state->window_words : 0);

    split_moduli(layout, value, NULL, moduli, true, value + words);
    state->inverse = state->arrays + (layout->span - 1) * layout->lanes;
    uint64_t *next = write_parts(layout, state->arrays, value, part);

    split_moduli(layout, value, NULL, moduli, false, NULL);
    state->modulus_end = next + state->window_words;
    state->guard = next = write_parts(layout, next, value, part);
    for (size_t i = 0; i < strand; i += jobs) {
        for (size_t job = 0; job < jobs; job++)
            next[i + job] = i + jobs < strand ? value[words - 2 * jobs - i + job] : 0;
    }
}

void mlane_tile_setup(void *memory, const mlane_shape *shape, const mlane_modulus *const *moduli, void *scratch) {
    mlane_tile_state *state = memory;
    memset(state, 0, sizeof *state);
    state->layout = mlane_tile_layout_for(shape->kernel, shape->bits);
    state->value_size = shape->value_size;
    set_constants(state);
    if (state->layout.body->folded_vectors) {
        mlane_prepare_folding(state, moduli, scratch);
        return;
    }
    count_tiles(state);
    bool shares = state->layout.can_share;
    for (size_t job = 1; job < state->layout.jobs; job++) shares &= moduli[job] == moduli[0];
    if (shares) {
        mlane_prepare_sharing(state, moduli[0]);
    } else if (state->layout.folds) {
        mlane_prepare_signed_fold(state, moduli, scratch);
    } else if (state->layout.strands > 1) {
        prepare_parts(state, moduli, scratch);
    } else {
        prepare_halves(state, moduli, scratch);
    }
}
