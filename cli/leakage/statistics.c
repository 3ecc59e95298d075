#include "statistics.h"

#include <math.h>
#include <stdlib.h>

/* Interruptions only add time, so each crop keeps the fastest calls of a block. */
static const size_t PERCENT_KEPT[CROPS] = {99, 90, 75, 50, 25};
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

static int by_time(const void *a, const void *b) {
    double first = ((const timed_call *)a)->nanoseconds, second = ((const timed_call *)b)->nanoseconds;
    return (first > second) - (first < second);
}

/* A cropped time counts from its block's median, which takes out the drift of the machine's speed. Neither that nor a
 * crop looks at the groups, and equal times are kept or dropped together. */
void add_block(statistics *s, timed_call *calls, size_t count) {
    qsort(calls, count, sizeof *calls, by_time);
    double median = calls[count / 2].nanoseconds;
    add(&s->medians, median);
    for (const timed_call *call = calls; call < calls + count; call++) {
        add(&s->raw[call->group], call->nanoseconds);
        for (size_t crop = 0; crop < CROPS; crop++) {
            if (call->nanoseconds <= calls[count * PERCENT_KEPT[crop] / 100].nanoseconds)
                add(&s->cropped[crop][call->group], call->nanoseconds - median);
        }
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
