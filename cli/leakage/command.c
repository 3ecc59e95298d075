/* Looks for a time that depends on a secret, as in Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?"
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "experiments.h"
#include "progress.h"
#include "statistics.h"

#ifndef CLOCK_MONOTONIC_RAW
#define CLOCK_MONOTONIC_RAW CLOCK_MONOTONIC
#endif

enum { MOST_SAMPLES = 1000000000 };
static const double THRESHOLD = 4.5;

static const experiment *const EXPERIMENTS[] = {
    &VARTIME_EXPERIMENT,      &SCAN_EXPERIMENT,          &POWER_EXPERIMENT,
    &RSA_EXPERIMENT,          &OAEP_MESSAGE_EXPERIMENT,  &OAEP_PADDING_EXPERIMENT,
    &OAEP_FAILURE_EXPERIMENT, &PKCS1_MESSAGE_EXPERIMENT, &PKCS1_PADDING_EXPERIMENT};

typedef struct {
    size_t samples, bits;
    bool skips[COUNT_OF(EXPERIMENTS)];
} settings;

static const char *experiment_name(size_t i) { return EXPERIMENTS[i]->name; }

static void parse(settings *s, int argc, char **argv) {
    static const struct option OPTIONS[] = {{"samples", required_argument, NULL, 's'},
                                            {"bits", required_argument, NULL, 'b'},
                                            {"operation", required_argument, NULL, 'o'},
                                            {0}};
    for (int option; (option = next_option(argc, argv, OPTIONS, 0)) != -1;) {
        const char *stray = NULL;
        if (option == 's') s->samples = parse_range("--samples", optarg, BLOCK_SAMPLES, MOST_SAMPLES);
        if (option == 'b') s->bits = parse_range("--bits", optarg, LEAST_LEAKAGE_BITS, MODLANE_RSA_MAX_BITS);
        if (option == 'o' && (stray = keep_only(s->skips, COUNT_OF(EXPERIMENTS), experiment_name, optarg))) {
            fail("there is no such operation as '%s'; see 'modlane leakage --help'", stray);
        }
    }
}

/* No branch here depends on the group, so none can prime the branch predictor. */
static double time_call(const experiment *e, workbench *w, unsigned group) {
    struct timespec start, end;
    e->prepare(w, group);
    clock_gettime(CLOCK_MONOTONIC_RAW, &start);
    modlane_status status = e->call(w);
    clock_gettime(CLOCK_MONOTONIC_RAW, &end);
    if (status != e->statuses[group]) fail("%s: unexpected result: %s", e->name, modlane_status_message(status));
    return 1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec);
}

/* A planted leak has done its job once it is beyond doubt. */
static bool is_settled(const experiment *e, const statistics *s) {
    return e->is_planted && fabs(compare_cropped(s).t) > 3 * THRESHOLD;
}

static size_t measure(statistics *s, const experiment *e, const settings *chosen) {
    static timed_call calls[BLOCK_SAMPLES];
    workbench w = {.bits = chosen->bits, .size = (chosen->bits + 7) / 8, .seed = {1, 2, 3}};
    unsigned short order[3] = {4, 5, 6};
    char unit[64];
    snprintf(unit, sizeof unit, "of %zu samples of %s", chosen->samples, e->name);
    if (e->start) e->start(&w);
    progress p = start_progress(unit);
    while (p.done < chosen->samples && !is_settled(e, s)) {
        size_t count = chosen->samples - p.done < BLOCK_SAMPLES ? chosen->samples - p.done : BLOCK_SAMPLES;
        for (size_t i = 0; i < count; i++) calls[i].group = (unsigned)(nrand48(order) >> 30);
        for (size_t i = 0; i < count; i++) calls[i].nanoseconds = time_call(e, &w, calls[i].group);
        add_block(s, calls, count);
        advance_progress(&p, count);
    }
    hide_progress(&p);
    modlane_rsa_key_free(w.key);
    return p.done;
}

/* Prints a row, and returns whether the groups differ. */
static bool try_experiment(const experiment *e, const settings *chosen) {
    static const char *const VERDICTS[2][2] = {{"ok", "LEAKS"}, {"MISSED", "caught"}};
    statistics s = {0};
    size_t samples = measure(&s, e, chosen);
    comparison raw = compare_raw(&s), cropped = compare_cropped(&s);
    bool differs = fabs(raw.t) >= THRESHOLD || fabs(cropped.t) >= THRESHOLD;
    printf("%-16s %10zu %12.1f %9.2f %10.2f %14.1f  %s\n", e->name, samples, s.medians.mean / 1000, raw.t, cropped.t,
           cropped.difference, VERDICTS[e->is_planted][differs]);
    flush_output();
    return differs;
}

static int run(int argc, char **argv) {
    settings s = {.samples = 1000000, .bits = 2048};
    parse(&s, argc, argv);
    printf("%zu bits on %s\n%-16s %10s %12s %9s %10s %14s  %s\n", s.bits, modlane_cpu_name(), "operation", "samples",
           "microseconds", "raw-t", "cropped-t", "difference-ns", "verdict");
    bool leaks = false, is_blind = false;
    for (size_t i = 0; i < COUNT_OF(EXPERIMENTS); i++) {
        const experiment *e = EXPERIMENTS[i];
        if (s.skips[i] && !e->is_planted) continue;
        bool differs = try_experiment(e, &s);
        leaks |= differs && !e->is_planted;
        is_blind |= !differs && e->is_planted;
    }
    if (is_blind && !leaks)
        fail("a planted leak was missed, so a real one could be; take more samples, on an idle machine");
    return leaks ? EXIT_NEGATIVE : EXIT_SUCCESS;
}

const command LEAKAGE_COMMAND = {
    .name = "leakage",
    .summary = "Measure whether time depends on secrets on this CPU",
    .help = "Usage: modlane leakage [--samples N] [--bits N] [--operation LIST]\n\n"
            "Times two groups of secrets in a random order, and compares them with Welch's t, with outliers and\n"
            "without. Exits with 1 if |t| reaches 4.5. Two planted leaks come first, a large and a small one; if\n"
            "either is missed, the run proves too little, and exits with 2. Run it on an idle machine.\n\n"
            "  --samples N       For each operation, from 1000 (1000000)\n"
            "  --bits N          The size of the modulus, from 576 to 16384 (2048)\n"
            "  --operation LIST  Only these, split by commas, and with wildcards as in 'oaep-*':\n"
            "                      power          A fixed base, exponent and modulus, against random ones\n"
            "                      rsa-private    A fixed key and input, against random ones\n"
            "                      oaep-message   Decrypting a fixed message, against random ones\n"
            "                      oaep-padding   Valid padding, against invalid\n"
            "                      oaep-failure   Invalid padding that starts with zero, against any\n"
            "                      pkcs1-message  and pkcs1-padding: the same for PKCS #1 v1.5\n",
    .run = run,
};
