#include "measure.h"

#include <stdint.h>
#include <stdio.h>
#include <time.h>

/* A tracer finds it by name. */
__attribute__((noinline)) static void mark(void) { __asm__ volatile(""); }

static void nothing(void) {}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

__attribute__((noinline)) static int64_t nanoseconds_for(void (*volatile work)(void), int64_t runs) {
    int64_t start = now();
    mark();
    for (int64_t i = 0; i < runs; i++) work();
    mark();
    return now() - start;
}

void measure(void (*work)(void), double seconds) {
    enum { NANOSECONDS_PER_ROUND = 200000 };
    work();
    int64_t end = now() + (int64_t)(1e9 * seconds), best = nanoseconds_for(work, 1);
    int64_t runs = seconds > 0 ? NANOSECONDS_PER_ROUND / best + 1 : 1;
    for (best *= runs; now() < end;) {
        int64_t time = nanoseconds_for(work, runs);
        if (time < best) best = time;
    }
    printf("%.1f\n", (double)(best - nanoseconds_for(nothing, runs)) / (double)runs);
}
