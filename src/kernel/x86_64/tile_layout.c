/* How many digits of what size a modulus gets. All of it is public. */
#include "kernel/x86_64/tiles.h"

enum { NARROWEST_SIGNED_RADIX = 27, MOST_PADDING_DIGITS = 320 };

_Static_assert(MODLANE_MAX_MODULUS_BITS / MLANE_IFMA_RADIX + 64 <= 800, "an IFMA column may overflow");
_Static_assert(MODLANE_MAX_MODULUS_BITS / NARROWEST_SIGNED_RADIX + MOST_PADDING_DIGITS <
                   1 << (65 - 2 * NARROWEST_SIGNED_RADIX),
               "an AVX2 column may overflow");

mlane_tile_layout mlane_start_layout(const mlane_shape *shape) {
    const mlane_tile_code *code = shape->kernel->details;
    size_t jobs = shape->kernel->jobs;
    return (mlane_tile_layout){
        .lanes = code->lanes, .jobs = jobs, .span = divide_up(code->lanes, jobs), .strands = code->strands};
}

/* The least padding, and for the same padding the later body. */
mlane_tile_layout mlane_fit_unsigned(const mlane_shape *shape, size_t spare_bits, unsigned radix) {
    const mlane_tile_code *code = shape->kernel->details;
    mlane_tile_layout layout = mlane_start_layout(shape);
    size_t needed = divide_up(shape->bits + spare_bits, radix);
    layout.radix = radix;
    layout.digits = SIZE_MAX;
    layout.body = code->bodies;
    for (const mlane_tile_body *body = code->bodies; body < code->bodies + code->body_count; body++) {
        size_t width = body->vectors * layout.span, strand_digits = divide_up(needed, width * layout.strands) * width;
        if (strand_digits * layout.strands > layout.digits) continue;
        layout.digits = strand_digits * layout.strands;
        layout.strand_digits = strand_digits;
        layout.body = body;
    }
    return layout;
}

mlane_tile_layout mlane_fit_signed(const mlane_shape *shape, size_t spare_bits, unsigned widest_radix) {
    mlane_tile_layout layout = mlane_fit_unsigned(shape, spare_bits, widest_radix);
    while (layout.digits > mlane_column_capacity(layout.radix))
        layout = mlane_fit_unsigned(shape, spare_bits, layout.radix - 1);
    /* Where the padding allows them, narrower digits need fewer carries. */
    while (layout.radix > NARROWEST_SIGNED_RADIX && layout.digits * (layout.radix - 1) >= shape->bits + spare_bits)
        layout.radix--;
    layout.is_signed = true;
    return layout;
}

void mlane_plan_tiles(mlane_shape *shape, const mlane_tile_layout *layout) {
    shape->r_bits = layout->digits * layout->radix;
    shape->value_size = mlane_value_words(layout) * sizeof(uint64_t);
    shape->scratch_size =
        3 * shape->value_size + (layout->span > 1 ? mlane_window_words(layout) * sizeof(uint64_t) : 0);
    shape->entries_per_product = layout->radix == MLANE_NARROW_RADIX ? 3 * layout->digits / 2 : 3 * layout->digits;
    shape->packs_pairs = layout->is_signed;
    shape->run = layout->body->run;
}
