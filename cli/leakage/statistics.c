#include "statistics.h"

#include <math.h>
#include <stdlib.h>

/* A machine's speed drifts within milliseconds, so a cropped time counts from the median of this many in a row. */
enum { NEIGHBOURS = 10 };
/* Each crop keeps the calls of a block that are nearest to their medians. */
static const size_t PERCENT_KEPT[CROPS] = {99, 90, 75, 50};
/* With fewer in a group, chance alone gives a large t too often. */
static const double FEWEST_SAMPLES = 30;
/* The variance of rounding to a nanosecond. It keeps t finite when no time varies. */
static const double ROUNDING = 1.0 / 12;

/* Welford's method, since a sum of squares would lose the small differences. */
static void add(moments *m, double value) {
    double deviation = value - m->mean;
    m->mean += deviation / ++m->count;
    m->squared_deviations += deviation * (value - m->mean);
}

static int by_magnitude(const void *a, const void *b) {
    double first = fabs(((const timed_call *)a)->nanoseconds), second = fabs(((const timed_call *)b)->nanoseconds);
    return (first > second) - (first < second);
}

static void subtract_median(statistics *s, timed_call *calls, size_t count) {
    qsort(calls, count, sizeof *calls, by_magnitude);
    double median = calls[count / 2].nanoseconds;
    add(&s->medians, median);
    for (size_t i = 0; i < count; i++) calls[i].nanoseconds -= median;
}

/* Neither a median nor a crop looks at the groups, and equal times are kept or dropped together. So with no leak, t
 * stays a standard normal variable, whatever the noise. */
void add_block(statistics *s, timed_call *calls, size_t count) {
    for (size_t i = 0; i < count; i++) add(&s->raw[calls[i].group], calls[i].nanoseconds);
    for (size_t i = 0; i < count; i += NEIGHBOURS)
        subtract_median(s, calls + i, count - i < NEIGHBOURS ? count - i : NEIGHBOURS);
    qsort(calls, count, sizeof *calls, by_magnitude);
    for (size_t crop = 0; crop < CROPS; crop++) {
        double limit = fabs(calls[count * PERCENT_KEPT[crop] / 100].nanoseconds);
        for (size_t i = 0; i < count && fabs(calls[i].nanoseconds) <= limit; i++)
            add(&s->cropped[crop][calls[i].group], calls[i].nanoseconds);
    }
}

static double variance_of_mean(moments m) { return (m.squared_deviations / (m.count - 1) + ROUNDING) / m.count; }

static comparison compare(const moments groups[2]) {
    if (groups[0].count < FEWEST_SAMPLES || groups[1].count < FEWEST_SAMPLES) return (comparison){0, 0};
    double difference = groups[0].mean - groups[1].mean;
    return (comparison){difference / sqrt(variance_of_mean(groups[0]) + variance_of_mean(groups[1])), difference};
}

comparison compare_raw(const statistics *s) { return compare(s->raw); }

comparison compare_cropped(const statistics *s) {
    comparison clearest = {0, 0};
    for (size_t crop = 0; crop < CROPS; crop++) {
        comparison c = compare(s->cropped[crop]);
        if (fabs(c.t) > fabs(clearest.t)) clearest = c;
    }
    return clearest;
}
