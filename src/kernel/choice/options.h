#ifndef MLANE_OPTIONS_H
#define MLANE_OPTIONS_H

#include "base/memory.h"
#include "base/random.h"
#include "kernel/choice/choice.h"

/* A field that is zero is not set. */
struct modlane_options {
    mlane_preference preferred;
    mlane_allocator allocator;
    mlane_random_source random;
    struct {
        modlane_observer_fn notify;
        void *context;
    } observer;
    struct {
        modlane_progress_fn notify;
        void *context;
    } progress;
};

/* What `options` sets, and otherwise what `inherited` does. Either may be NULL: `inherited` then comes from the
 * environment. */
modlane_options mlane_options_resolve(const modlane_options *options, const modlane_options *inherited);

static inline mlane_preference mlane_preference_of(const modlane_options *options) {
    return options ? options->preferred : MLANE_NO_PREFERENCE;
}

static inline void mlane_report(const modlane_options *options, const mlane_kernel *kernel, size_t jobs) {
    if (options->observer.notify) options->observer.notify(options->observer.context, kernel->name, jobs);
}

/* Reports a step of a long call. */
static inline bool mlane_is_stopped(const modlane_options *options) {
    return options->progress.notify && options->progress.notify(options->progress.context);
}

#endif
