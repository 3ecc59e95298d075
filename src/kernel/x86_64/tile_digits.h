/* Reading one job's digits in rising order. `is_signed` is a constant wherever speed counts. */
#ifndef MLANE_TILE_DIGITS_H
#define MLANE_TILE_DIGITS_H

#include "kernel/x86_64/tiles.h"

typedef struct {
    size_t place, strand_words, value_words, jobs;
} mlane_walk;

static inline mlane_walk mlane_start_walk(const mlane_tile_layout *l) {
    return (mlane_walk){0, l->strand_digits * l->jobs, mlane_value_words(l), l->jobs};
}

/* Only signed digits come in strands. */
static ALWAYS_INLINE size_t mlane_next_place(mlane_walk *w, bool is_signed) {
    size_t place = w->place;
    w->place += is_signed ? w->strand_words : w->jobs;
    if (is_signed && w->place >= w->value_words) w->place -= w->value_words - w->jobs;
    return place;
}

/* What the multiplier reads of a lane. */
static ALWAYS_INLINE int64_t mlane_digit(uint64_t lane, bool is_signed) {
    return is_signed ? (int32_t)lane : (int64_t)(lane & (((uint64_t)1 << MLANE_IFMA_RADIX) - 1));
}

#endif
