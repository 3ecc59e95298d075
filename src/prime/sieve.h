/* Trial division by the small odd primes, with no divide instruction. */
#ifndef MLANE_SIEVE_H
#define MLANE_SIEVE_H

#include "base/memory.h"

enum { MLANE_SIEVE_LIMIT = 1 << 16 };

typedef struct {
    limb value, inverse; /* mod 2^LIMB_BITS */
} mlane_divisor;

/* Consecutive primes whose product fits a limb. */
typedef struct {
    mlane_divisor product;
    size_t first, end;
} mlane_sieve_group;

typedef struct {
    size_t limit, group_count;
    mlane_divisor *primes;
    mlane_sieve_group *groups;
    bool *is_composite; /* of 2i + 1 */
} mlane_sieve;

/* For the primes below `limit`, which is at most MLANE_SIEVE_LIMIT. The first takes the arrays, and the second fills
 * them. */
void mlane_sieve_lay_out(mlane_sieve *sieve, size_t limit, mlane_arena *arena);
void mlane_sieve_fill(mlane_sieve *sieve);

/* A mask of whether a prime of that group divides a[0..n). */
limb mlane_sieve_divides(const mlane_sieve *sieve, size_t group, const limb *a, size_t n);

#endif
