/* Options. An object keeps a copy of those it was made with, so they can be freed at once; the contexts given to
 * the setters must outlive it. In a batch, what the call's options set takes the place of the objects' own.
 * A callback runs on the calling thread. Passing NULL to a setter restores the default. */
#ifndef MODLANE_OPTIONS_H
#define MODLANE_OPTIONS_H

#include "base.h"

typedef struct modlane_options modlane_options;

/* Returns `size` bytes of any alignment, or NULL. */
typedef void *(*modlane_allocate_fn)(void *context, size_t size);
/* Takes back a block, already wiped, with the size that was asked for. */
typedef void (*modlane_release_fn)(void *context, void *block, size_t size);
/* Fills `out` with secret random bytes and returns 0, or returns anything else to fail. */
typedef int (*modlane_random_fn)(void *context, uint8_t *out, size_t len);
/* Hears that `kernel` has just computed `jobs` powers side by side, or one plain product. */
typedef void (*modlane_observer_fn)(void *context, const char *kernel, size_t jobs);
/* Hears that a search for primes, or the test of one, takes another step: a candidate, or a round on it. Returns 0 to
 * go on, or anything else to end the call with MODLANE_ERR_STOPPED. An object never calls it once it has been made. */
typedef int (*modlane_progress_fn)(void *context);

MODLANE_API modlane_status modlane_options_new(modlane_options **out);
MODLANE_API void modlane_options_free(modlane_options *options);

/* Prefers one kernel, as MODLANE_KERNEL does. Work that it does not serve gets the default choice. */
MODLANE_API modlane_status modlane_options_set_kernel(modlane_options *options, const char *name);
MODLANE_API modlane_status modlane_options_set_allocator(modlane_options *options, modlane_allocate_fn allocate,
                                                         modlane_release_fn release, void *context);
MODLANE_API modlane_status modlane_options_set_random(modlane_options *options, modlane_random_fn random,
                                                      void *context);
MODLANE_API modlane_status modlane_options_set_observer(modlane_options *options, modlane_observer_fn observer,
                                                        void *context);
MODLANE_API modlane_status modlane_options_set_progress(modlane_options *options, modlane_progress_fn progress,
                                                        void *context);

#endif
