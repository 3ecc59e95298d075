#include "progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static const double PAUSE = 0.25;

progress start_progress(const char *unit) {
    double now = seconds_now();
    return (progress){.unit = unit, .start = now, .shown_at = now, .is_wanted = isatty(STDERR_FILENO)};
}

void hide_progress(progress *p) {
    if (p->is_shown) fputs("\r\033[K", stderr);
    p->is_shown = false;
}

void advance_progress(progress *p, size_t count) {
    p->done += count;
    double now = seconds_now();
    if (!p->is_wanted || now - (p->is_shown ? p->shown_at : p->start) < PAUSE) return;
    hide_progress(p);
    fprintf(stderr, "%zu %s, %.0f a second", p->done, p->unit, (double)p->done / (now - p->start));
    p->shown_at = now;
    p->is_shown = true;
}

void show_status(const char *format, ...) {
    if (!isatty(STDERR_FILENO)) return;
    va_list arguments;
    va_start(arguments, format);
    fputs("\r\033[K", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

static void count_powers(void *context, const char *kernel, size_t jobs) {
    (void)kernel;
    advance_progress(context, jobs);
}

const modlane_options *options_with_progress(progress *p) {
    *p = start_progress("tests of primality");
    require(modlane_options_set_observer(user_options, count_powers, p));
    return user_options;
}
