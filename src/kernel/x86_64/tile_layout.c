/* How many digits of what size a modulus gets, and which reduction. All of it is public. */
#include "kernel/x86_64/tiles.h"

enum { WIDEST_SIGNED_RADIX = 30, NARROWEST_SIGNED_RADIX = 27, SPARE_BITS = 2, SHORTEST_STRAND = 18 };
/* Below this, Karatsuba's method gains nothing, and loses a tenth while the core's other thread is busy. */
enum { FEWEST_DIGITS_FOR_STRANDS = 44 };
/* Beyond this, the loads of a shared table cost more than its fewer carries save. */
enum { MOST_SHARED_DIGITS = 30, FOLD_SPARE_BITS = 10 };
/* An AVX2 fold pays while its table stays in a 32 KiB cache beside the table of powers. */
enum { MOST_SIGNED_FOLD_BYTES = 26 << 10, MOST_SIGNED_FOLD_DIGITS = 1 << (FOLD_SPARE_BITS - 2) };

_Static_assert(MOST_SIGNED_FOLD_BYTES / 8 < MOST_SIGNED_FOLD_DIGITS * MOST_SIGNED_FOLD_DIGITS, "a fold may outgrow R");
_Static_assert(4 * (MOST_SHARED_DIGITS + 1) <= 1 << FOLD_SPARE_BITS, "a shared fold may outgrow R");

_Static_assert(MODLANE_MAX_MODULUS_BITS / MLANE_IFMA_RADIX + 64 <= 800, "an IFMA column may overflow");
_Static_assert(MODLANE_MAX_MODULUS_BITS / MLANE_NARROW_RADIX + 10 <= 660, "a column of paired rows may overflow");
_Static_assert(MODLANE_MAX_MODULUS_BITS / NARROWEST_SIGNED_RADIX + 64 * MLANE_MOST_STRANDS <
                   1 << (65 - 2 * NARROWEST_SIGNED_RADIX),
               "an AVX2 column may overflow");

/* The least padding, and for the same padding the later body. */
static void fit_tiles(mlane_tile_layout *layout, const mlane_tile_family *family, size_t bits) {
    size_t needed = divide_up(bits + SPARE_BITS, layout->radix);
    layout->digits = SIZE_MAX;
    layout->body = family->bodies;
    for (const mlane_tile_body *body = family->bodies; body < family->bodies + family->body_count; body++) {
        size_t width = body->vectors * layout->span, tiles = divide_up(needed, width * layout->strands);
        size_t digits = tiles * width * layout->strands;
        if (layout->strands > 1 && !body->parts.mul) continue;
        if (!body->folded_vectors && body->pairs_rows == (layout->radix == MLANE_NARROW_RADIX) &&
            digits <= layout->digits) {
            layout->digits = digits;
            layout->strand_digits = tiles * width;
            layout->body = body;
        }
    }
}

/* The bodies that fold come first, from the shortest. A number fills only one digit of its last vector. */
static bool fit_fold(mlane_tile_layout *layout, const mlane_tile_family *family, size_t bits) {
    for (const mlane_tile_body *body = family->bodies; body->folded_vectors; body++) {
        if (bits + FOLD_SPARE_BITS > (body->vectors * layout->span + 1) * MLANE_NARROW_RADIX) continue;
        layout->body = body;
        layout->digits = layout->strand_digits = (body->vectors + 1) * layout->span;
        return true;
    }
    return false;
}

static mlane_tile_layout fit_ifma(mlane_tile_layout narrow, const mlane_tile_family *family, size_t bits) {
    mlane_tile_layout plain = narrow;
    narrow.radix = MLANE_NARROW_RADIX;
    narrow.folds = fit_fold(&narrow, family, bits);
    if (narrow.folds) return narrow;
    plain.radix = MLANE_IFMA_RADIX;
    fit_tiles(&plain, family, bits);
    if (plain.span > 1) return plain;
    fit_tiles(&narrow, family, bits);
    narrow.can_share = narrow.digits <= MOST_SHARED_DIGITS && bits + FOLD_SPARE_BITS <= narrow.digits * narrow.radix;
    /* Fifths of a cycle for a square, fitted on Zen 4. Pairs save products, but cost more for each digit. */
    return (11 * narrow.digits + 85) * narrow.digits < (15 * plain.digits + 40) * plain.digits ? narrow : plain;
}

static mlane_tile_layout fit_signed(mlane_tile_layout layout, const mlane_tile_family *family, size_t bits) {
    if (layout.folds) bits += FOLD_SPARE_BITS - SPARE_BITS;
    /* Karatsuba's differences take a bit. */
    for (layout.radix = WIDEST_SIGNED_RADIX - (layout.strands > 1);; layout.radix--) {
        fit_tiles(&layout, family, bits);
        if (layout.digits <= mlane_column_capacity(layout.radix)) break;
    }
    /* Where the padding allows them, narrower digits need fewer carries. */
    while (layout.radix > NARROWEST_SIGNED_RADIX && layout.digits * (layout.radix - 1) >= bits + SPARE_BITS) {
        layout.radix--;
    }
    return layout;
}

/* In 35ths of a cycle, fitted on Zen 5. Tiles of more than six vectors read their windows from memory. */
static size_t cost_of_signed(const mlane_tile_layout *l) {
    size_t h = l->strand_digits, vectors = h * l->jobs / 4, product = 32 + (l->body->vectors > 6 ? l->jobs : 0);
    size_t part = (product * h + 130) * vectors + 230 * h;
    return l->strands == 1 ? part + 60 * h : mlane_part_count(l->strands) * (part + 1400);
}

mlane_tile_layout mlane_tile_layout_for(const mlane_kernel *kernel, size_t bits) {
    const mlane_tile_family *family = kernel->details;
    mlane_tile_layout layout = {.lanes = family->lanes,
                                .jobs = kernel->jobs,
                                .span = family->lanes / kernel->jobs,
                                .strands = 1,
                                .is_ifma = family->is_ifma};
    if (layout.is_ifma) return fit_ifma(layout, family, bits);
    mlane_tile_layout best = fit_signed(layout, family, bits);
    layout.folds = true;
    mlane_tile_layout folded = fit_signed(layout, family, bits);
    layout.folds = false;
    if (mlane_signed_fold_size(&folded) <= MOST_SIGNED_FOLD_BYTES) return folded;
    if (best.digits < FEWEST_DIGITS_FOR_STRANDS) return best;
    size_t most = min_size(family->most_strands, best.digits / SHORTEST_STRAND);
    for (layout.strands = 2; layout.strands <= most; layout.strands++) {
        mlane_tile_layout other = fit_signed(layout, family, bits);
        if (cost_of_signed(&other) < cost_of_signed(&best)) best = other;
    }
    return best;
}

void mlane_plan_tiles(mlane_shape *shape) {
    mlane_tile_layout layout = mlane_tile_layout_for(shape->kernel, shape->bits);
    size_t vector = layout.lanes * sizeof(uint64_t), value = layout.digits * layout.jobs * sizeof(uint64_t);
    size_t windows = (layout.strand_digits + layout.span - 1) * vector;
    shape->value_size = value;
    shape->scratch_size = 3 * value + (layout.span > 1 && !layout.body->folded_vectors ? windows : 0);
    shape->entries_per_product = layout.radix == MLANE_NARROW_RADIX ? 3 * layout.digits / 2 : 3 * layout.digits;
    shape->packs_pairs = !layout.is_ifma;
    shape->path = (unsigned)layout.strands << 2 | (unsigned)layout.folds << 1 | layout.can_share;
    shape->run = layout.body->run;
    shape->r_bits = layout.digits * layout.radix;
    if (layout.body->folded_vectors) {
        size_t folds = divide_up(layout.body->vectors, layout.body->folded_vectors);
        shape->r_bits = folds * (mlane_fold_rows(&layout) + 1) * layout.radix;
        shape->state_size = sizeof(mlane_tile_state) + mlane_fold_size(&layout);
    } else if (layout.folds) {
        shape->state_size = sizeof(mlane_tile_state) + mlane_signed_fold_size(&layout);
    } else if (layout.strands > 1) {
        size_t parts = mlane_part_count(layout.strands), strand = layout.strand_digits * layout.jobs * sizeof(uint64_t);
        shape->state_size = sizeof(mlane_tile_state) + 2 * parts * windows + strand;
        shape->scratch_size += parts * (4 * strand + vector) + vector;
        shape->has_strands = true;
        shape->run.mul = mlane_karatsuba_mul;
        shape->run.sqr = mlane_karatsuba_sqr;
    } else {
        size_t halves = 2 * windows + (layout.body->pairs_rows ? 4 : 2) * value + vector;
        shape->state_size =
            sizeof(mlane_tile_state) + max_size(halves, layout.can_share ? mlane_shared_size(&layout) : 0);
    }
}
