#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "history.h"
#include "output_file.h"
#include "progress.h"
#include "timing.h"
#include "tune_methods.h"

enum { MOST_SIZES = 96 };

/* A size keeps the choice of the size before unless another saves this share of its call, so noise makes no rows. */
static const double WORTHWHILE = 0.04;
/* A kernel that is this many times slower for each job than another is not timed again. */
static const double HOPELESS = 3;
/* The same plan in another order differs by this. Later kernels are wider, and should go first. */
static const double ROUNDING = 1e-9;

typedef struct {
    size_t kernels[1 + MOST_WAITING];
} choice;

typedef struct {
    size_t sizes[MOST_SIZES], size_count, kernel_count;
    history *histories; /* for each size and kernel, of a product or a power */
    double *costs;      /* their medians */
    tuning_table table;
} survey;

/* Close together where kernels have code for each size. */
static void list_sizes(survey *s, size_t largest) {
    for (size_t bits = 64; bits < largest; bits += bits < 1280 ? 32 : bits < 4096 ? 256 : bits) {
        s->sizes[s->size_count++] = bits;
    }
    s->sizes[s->size_count++] = largest;
}

static bool is_hopeless(const survey *s, const double *times, size_t kernel) {
    modlane_kernel_info k = kernel_at(kernel);
    for (size_t rival = 0; rival < s->kernel_count; rival++) {
        bool is_rival = times[rival] > 0 && kernel_at(rival).kind == k.kind && kernel_at(rival).jobs == 1;
        if (is_rival && times[kernel] > HOPELESS * times[rival] * (double)k.jobs) return true;
    }
    return false;
}

static void time_size(const survey *s, size_t size, operation op) {
    size_t bits = s->sizes[size], first = size * s->kernel_count;
    double *times = allocate(s->kernel_count * sizeof *times);
    for (size_t i = 0; i < s->kernel_count; i++) {
        if (!can_time(kernel_at(i), op, bits) || is_hopeless(s, s->costs + first, i)) continue;
        times[i] = microseconds_for(method_for(&s->table, kernel_at(i), bits), op, bits, tuning_exponent_bits(bits));
    }
    add_pass(s->histories + first, times, s->kernel_count);
    for (size_t i = first; i < first + s->kernel_count; i++) s->costs[i] = median_of(&s->histories[i]);
    free(times);
}

/* The time of a first group on this kernel and of the best plan for the rest, or 0. A lone job never pads a wider
 * kernel, since its modulus would keep every residue in that kernel's form. */
static double plan_cost(const double *times, size_t kernel, size_t waiting, const double *best_plans) {
    modlane_kernel_info k = kernel_at(kernel);
    if (times[kernel] <= 0 || (k.kind == MODLANE_KERNEL_PRODUCT) != !waiting || (waiting == 1 && k.jobs > 1)) return 0;
    return times[kernel] + (waiting > k.jobs ? best_plans[waiting - k.jobs] : 0);
}

static choice choose(const survey *s, const double *times, const choice *before) {
    choice made = {{0}};
    double best_plans[1 + MOST_WAITING] = {0};
    for (size_t waiting = 0; waiting <= MOST_WAITING; waiting++) {
        for (size_t i = 0; i < s->kernel_count; i++) {
            double cost = plan_cost(times, i, waiting, best_plans);
            if (cost > 0 && (best_plans[waiting] <= 0 || cost <= best_plans[waiting] * (1 + ROUNDING))) {
                best_plans[waiting] = cost;
                made.kernels[waiting] = i;
            }
        }
        if (!before) continue;
        size_t old = before->kernels[waiting];
        double kept = plan_cost(times, old, waiting, best_plans);
        double regret = kept - best_plans[waiting];
        if (kept > 0 && regret > ROUNDING * kept && regret <= WORTHWHILE * times[old]) made.kernels[waiting] = old;
    }
    return made;
}

static void add_rows(survey *s) {
    tuning_row *rows = s->table.rows;
    size_t count = 0;
    choice before = {{0}};
    for (size_t size = 0; size < s->size_count; size++) {
        choice next = choose(s, s->costs + size * s->kernel_count, size ? &before : NULL);
        count += !size || memcmp(&next, &before, sizeof next) != 0;
        rows[count - 1].max_bits = size + 1 < s->size_count ? s->sizes[size] : MODLANE_MAX_MODULUS_BITS;
        for (size_t i = 0; i <= MOST_WAITING; i++) rows[count - 1].kernels[i] = kernel_at(next.kernels[i]).name;
        before = next;
    }
    s->table.row_count = count;
}

static void save_table(const char *path, const tuning_table *table) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    if (memory) write_tuning(memory, table);
    if (!memory || fclose(memory)) require(MODLANE_ERR_NO_MEMORY);
    write_output(path, text, size, 0);
    free(text);
}

static int run(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"out", required_argument, NULL, 'o'},
                                            {"max-bits", required_argument, NULL, 'm'},
                                            {"passes", required_argument, NULL, 'p'},
                                            {0}};
    const char *path = NULL;
    size_t largest = 8192, passes = 5;
    for (int option; (option = next_option(argc, argv, OPTIONS, 0)) != -1;) {
        if (option == 'o') path = optarg;
        if (option == 'm') largest = parse_count("--max-bits", optarg, MODLANE_MAX_MODULUS_BITS);
        if (option == 'p') passes = parse_count("--passes", optarg, MOST_PASSES);
    }
    if (path) require_writable(path, 0);

    survey s = {.kernel_count = modlane_kernel_count()};
    list_sizes(&s, largest);
    s.histories = allocate(s.size_count * s.kernel_count * sizeof *s.histories);
    s.costs = allocate(s.size_count * s.kernel_count * sizeof *s.costs);
    find_methods(&s.table, largest, passes);
    for (size_t pass = 1; pass <= passes; pass++) {
        for (size_t size = 0; size < s.size_count; size++) {
            show_status("kernels, pass %zu of %zu, %zu bits", pass, passes, s.sizes[size]);
            time_size(&s, size, MULTIPLY);
            time_size(&s, size, POWER);
        }
    }
    show_status("%s", "");
    add_rows(&s);
    if (path) {
        save_table(path, &s.table);
    } else {
        write_tuning(stdout, &s.table);
    }
    free(s.histories);
    free(s.costs);
    return EXIT_SUCCESS;
}

const command TUNE_COMMAND = {
    .name = "tune",
    .summary = "Find the fastest kernels for this CPU, and write a tuning file",
    .help =
        "Usage: modlane tune [--out FILE] [--max-bits N] [--passes N]\n\n"
        "Times every available kernel and method at many sizes, and writes the fastest to a tuning file. Run it on\n"
        "an idle machine. MODLANE_TUNING=FILE then makes this command use the file,\n"
        "and modlane_tuning_load a program.\n\n"
        "  --out FILE    Write there, and not to standard output\n"
        "  --max-bits N  The largest size to time; larger ones get its kernels (8192)\n"
        "  --passes N    Take the median of this many (5)\n",
    .run = run,
};
