/* The search for a random prime. Each candidate is drawn afresh, so what the rejected ones disclose says nothing of
 * the one that survives. */
#ifndef MLANE_SEARCH_H
#define MLANE_SEARCH_H

#include "prime/fermat.h"
#include "prime/sieve.h"

typedef enum {
    MLANE_ANY_PRIME,
    MLANE_SAFE_PRIME,
    MLANE_RSA_PRIME /* above 2^(bits - 1/2), so that two of them have a product of twice the bits */
} mlane_prime_kind;

typedef struct {
    mlane_prime_kind kind;
    mlane_sieve sieve;
    mlane_screen screen;
    mlane_screen half; /* for a safe prime: (p - 1)/2 */
    void *scratch;
} mlane_search;

/* Whether there are kernels for such a search. */
modlane_status mlane_check_search(mlane_prime_kind kind, size_t bits, const modlane_options *options);

/* The options must outlive the search. */
void mlane_search_lay_out(mlane_search *search, mlane_prime_kind kind, size_t bits, const modlane_options *options,
                          mlane_arena *arena);

/* *prime lasts until the next call. */
modlane_status mlane_search_next(mlane_search *search, const limb **prime);

#endif
