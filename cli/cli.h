/* What the commands share. */
#ifndef CLI_H
#define CLI_H

#include <getopt.h>
#include <modlane.h>
#include <stdbool.h>

enum { EXIT_NEGATIVE = 1, EXIT_ERROR = 2 };

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const char *name, *summary, *help;
    int (*run)(int argc, char **argv);
} command;

extern const command POWMOD_COMMAND, PRIME_COMMAND, RSA_COMMAND, PROVIDER_COMMAND, KERNELS_COMMAND, BENCH_COMMAND,
    TUNE_COMMAND, SELFTEST_COMMAND, LEAKAGE_COMMAND;

/* What MODLANE_TUNING asks for. */
extern modlane_options *user_options;

/* Both print to standard error, and the second exits with EXIT_ERROR. */
__attribute__((format(printf, 1, 2))) void warn(const char *format, ...);
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

/* These fail in place of returning a failure. */
void require(modlane_status status);
void *allocate(size_t size);
void flush_output(void);

/* The `val` of the next of the options, or -1. Fails on an unknown one, and on more than `most_arguments` others. */
int next_option(int argc, char **argv, const struct option *options, int most_arguments);

/* The value of an option. `least` is above 0. */
size_t parse_range(const char *option, const char *digits, size_t least, size_t most);
static inline size_t parse_count(const char *option, const char *digits, size_t most) {
    return parse_range(option, digits, 1, most);
}

/* Skips all but the names that match a pattern of the list. Returns a pattern that matches none, or NULL. */
const char *keep_only(bool *skips, size_t count, const char *(*name_of)(size_t), char *list);

double seconds_now(void);

/* The kernels come first, and then all their methods. */
size_t kernel_and_method_count(void);
modlane_kernel_info kernel_at(size_t index);
static inline bool kernel_serves(modlane_kernel_info k, size_t bits) {
    return k.min_bits <= bits && bits <= k.max_bits;
}
modlane_options *options_preferring(const char *kernel);

#endif
