#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

modlane_options *user_options;

__attribute__((format(printf, 1, 0))) static void report(const char *format, va_list arguments) {
    fputs("modlane: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
    exit(EXIT_ERROR);
}

void require(modlane_status status) {
    if (status) fail("%s", modlane_status_message(status));
}

void *allocate(size_t size) {
    void *block = calloc(size ? size : 1, 1);
    if (!block) fail("%s", modlane_status_message(MODLANE_ERR_NO_MEMORY));
    return block;
}

void flush_output(void) {
    if (fflush(stdout) || ferror(stdout)) fail("cannot write the output: %s", strerror(errno));
}

int next_option(int argc, char **argv, const struct option *options, int most_arguments) {
    int found = getopt_long(argc, argv, ":", options, NULL);
    if (found == ':') fail("%s needs a value", argv[optind - 1]);
    if (found == '?' && isdigit(optopt)) fail("numbers cannot be negative");
    if (found == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0) {
        fail("unknown option -%c; see 'modlane %s --help'", optopt, argv[0]);
    }
    if (found == '?') fail("unknown option %s; see 'modlane %s --help'", argv[optind - 1], argv[0]);
    if (found == -1 && argc - optind > most_arguments) fail("too many arguments; see 'modlane %s --help'", argv[0]);
    return found;
}

size_t parse_range(const char *option, const char *digits, size_t least, size_t most) {
    char *end = NULL;
    unsigned long count = strtoul(digits, &end, 10);
    if (!isdigit((unsigned char)*digits) || *end || count < least || count > most)
        fail("%s takes %zu to %zu, not '%s'", option, least, most, digits);
    return count;
}

const char *keep_only(bool *skips, size_t count, const char *(*name_of)(size_t), char *list) {
    for (size_t i = 0; i < count; i++) skips[i] = true;
    while (list) {
        const char *pattern = strsep(&list, ",");
        bool matches_any = false;
        for (size_t i = 0; i < count; i++) {
            if (name_of(i) && !fnmatch(pattern, name_of(i), FNM_PATHNAME)) skips[i] = false, matches_any = true;
        }
        if (!matches_any) return pattern;
    }
    return NULL;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Gives the count of entries that it has passed. */
static size_t describe(modlane_kernel_info *info, size_t index) {
    size_t kernels = modlane_kernel_count(), passed = kernels;
    if (!modlane_kernel_describe(info, index)) return index;
    for (size_t kernel = 0; kernel < kernels; kernel++) {
        for (size_t method = 0; !modlane_kernel_describe_method(info, kernel, method); method++, passed++) {
            if (passed == index) return passed;
        }
    }
    return passed;
}

size_t kernel_and_method_count(void) { return describe(&(modlane_kernel_info){0}, SIZE_MAX); }

modlane_kernel_info kernel_at(size_t index) {
    modlane_kernel_info info = {0};
    describe(&info, index);
    return info;
}

modlane_options *options_preferring(const char *kernel) {
    modlane_options *options = NULL;
    require(modlane_options_new(&options));
    require(modlane_options_set_kernel(options, kernel));
    return options;
}
