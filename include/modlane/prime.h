/* Primes of up to MODLANE_MAX_MODULUS_BITS. A prime stays secret, apart from its bit length. The time taken to
 * reject a composite shows which stage of the test rejected it.
 *
 * A search has no fixed length. To watch it or stop it, give the options a progress callback. */
#ifndef MODLANE_PRIME_H
#define MODLANE_PRIME_H

#include "options.h"

/* *is_prime = 1 or 0. However n was chosen, a composite passes with a probability below 2^-128. */
MODLANE_API modlane_status modlane_prime_test(int32_t *is_prime, const uint8_t *n, size_t n_len,
                                              const modlane_options *options);

/* A uniformly random odd prime of exactly `bits` >= 2 bits. */
MODLANE_API modlane_status modlane_prime_generate(uint8_t *out, size_t out_len, size_t bits,
                                                  const modlane_options *options);

/* The same for `bits` >= 3, where (p - 1)/2 is an odd prime too. */
MODLANE_API modlane_status modlane_prime_generate_safe(uint8_t *out, size_t out_len, size_t bits,
                                                       const modlane_options *options);

#endif
