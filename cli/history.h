/* What `tune` remembers of a candidate at one size. Each time is a multiple of the shortest of its rivals' in the same
 * pass: a machine's speed changes from pass to pass, and those multiples much less. */
#ifndef CLI_HISTORY_H
#define CLI_HISTORY_H

#include <stddef.h>

enum { MOST_PASSES = 100 };

typedef struct {
    size_t count;
    double sorted[MOST_PASSES];
} history;

/* A time of 0 means that the candidate was not timed. */
void add_pass(history *histories, const double *times, size_t count);

/* 0 if it never was. */
static inline double median_of(const history *h) { return h->count ? h->sorted[(h->count - 1) / 2] : 0; }

/* Long enough for a power's set-up to count for as little as it does in use. */
static inline size_t tuning_exponent_bits(size_t bits) { return bits <= 1024 ? bits : bits <= 4096 ? 1024 : 256; }

#endif
