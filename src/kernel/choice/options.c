#include "kernel/choice/options.h"

#include <stdlib.h>

#include "kernel/registry.h"

modlane_options mlane_options_resolve(const modlane_options *options, const modlane_options *inherited) {
    modlane_options resolved =
        inherited ? *inherited : (modlane_options){.preferred.kernel = mlane_kernel_from_environment()};
    if (!options) return resolved;
    resolved.preferred = mlane_prefer(options->preferred, resolved.preferred);
    if (options->allocator.allocate) resolved.allocator = options->allocator;
    if (options->random.fill) resolved.random = options->random;
    if (options->observer.notify) resolved.observer = options->observer;
    if (options->progress.notify) resolved.progress = options->progress;
    return resolved;
}

modlane_status modlane_options_new(modlane_options **out) {
    if (!out) return MODLANE_ERR_NULL;
    modlane_options *options = calloc(1, sizeof *options);
    if (!options) return MODLANE_ERR_NO_MEMORY;
    *out = options;
    return MODLANE_OK;
}

void modlane_options_free(modlane_options *options) { free(options); }

modlane_status modlane_options_set_kernel(modlane_options *options, const char *name) {
    if (!options) return MODLANE_ERR_NULL;
    const mlane_kernel *kernel = mlane_kernel_named(name);
    if (name && !kernel) return MODLANE_ERR_KERNEL_UNKNOWN;
    if (kernel && !mlane_kernel_is_usable(kernel)) return MODLANE_ERR_KERNEL_UNAVAILABLE;
    options->preferred.kernel = kernel;
    return MODLANE_OK;
}

modlane_status modlane_options_set_allocator(modlane_options *options, modlane_allocate_fn allocate,
                                             modlane_release_fn release, void *context) {
    if (!options || !allocate != !release) return MODLANE_ERR_NULL;
    options->allocator = (mlane_allocator){allocate, release, context};
    return MODLANE_OK;
}

modlane_status modlane_options_set_random(modlane_options *options, modlane_random_fn random, void *context) {
    if (!options) return MODLANE_ERR_NULL;
    options->random = (mlane_random_source){random, context};
    return MODLANE_OK;
}

modlane_status modlane_options_set_observer(modlane_options *options, modlane_observer_fn observer, void *context) {
    if (!options) return MODLANE_ERR_NULL;
    options->observer.notify = observer;
    options->observer.context = context;
    return MODLANE_OK;
}

modlane_status modlane_options_set_progress(modlane_options *options, modlane_progress_fn progress, void *context) {
    if (!options) return MODLANE_ERR_NULL;
    options->progress.notify = progress;
    options->progress.context = context;
    return MODLANE_OK;
}
