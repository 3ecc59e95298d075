/* One line on standard error, if that is a terminal and the work has taken a while. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli.h"

typedef struct {
    const char *unit;
    size_t done;
    double start, shown_at;
    bool is_wanted, is_shown;
} progress;

progress start_progress(const char *unit);
void advance_progress(progress *p, size_t count);
void hide_progress(progress *p);

/* Replaces the line at once. An empty text clears it. */
__attribute__((format(printf, 1, 2))) void show_status(const char *format, ...);

/* The user's options, with the powers of a search for primes counted in `p`. */
const modlane_options *options_with_progress(progress *p);

#endif
