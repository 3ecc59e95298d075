/* The Miller-Rabin test, with a random base in each of a kernel's jobs. */
#ifndef MLANE_MILLER_RABIN_H
#define MLANE_MILLER_RABIN_H

#include "base/modulus.h"
#include "kernel/choice/options.h"

/* A composite passes a round with a probability of at most 1/4. */
enum { MLANE_ROUNDS_FOR_ANY_NUMBER = 64 };

/* In bytes. */
size_t mlane_miller_rabin_scratch(size_t bits, const modlane_options *options);

/* For n odd and at least 3. Discloses *passes, and for a composite which rounds it passed first. */
modlane_status mlane_miller_rabin(bool *passes, const mlane_modulus *n, size_t rounds, const modlane_options *options,
                                  void *scratch);

#endif
