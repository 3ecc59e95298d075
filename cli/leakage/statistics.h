/* Welch's t between two classes of times, in constant memory. */
#ifndef CLI_LEAKAGE_STATISTICS_H
#define CLI_LEAKAGE_STATISTICS_H

#include <stddef.h>

enum { BLOCK_SAMPLES = 1000, CROPS = 4 };

typedef struct {
    double nanoseconds;
    unsigned group; /* 0 or 1 */
} timed_call;

typedef struct {
    double count, mean, squared_deviations;
} moments;

typedef struct {
    moments raw[2], cropped[CROPS][2], medians;
} statistics;

/* Takes up to BLOCK_SAMPLES consecutive calls, and overwrites them. */
void add_block(statistics *s, timed_call *calls, size_t count);

typedef struct {
    double t, difference; /* group 0 less group 1 */
} comparison;

comparison compare_raw(const statistics *s);
/* At the crop where the groups differ most clearly. */
comparison compare_cropped(const statistics *s);

#endif
