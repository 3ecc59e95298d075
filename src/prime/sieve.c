#include "prime/sieve.h"

#include <string.h>

#include "base/limbs.h"

_Static_assert((wide)MLANE_SIEVE_LIMIT *MLANE_SIEVE_LIMIT - 1 <= ~(limb)0, "a group must hold two primes");

void mlane_sieve_lay_out(mlane_sieve *sieve, size_t limit, mlane_arena *arena) {
    size_t most_primes = (limit >> 3) + 64; /* the count passes an eighth of the limit by at most 58 */
    *sieve = (mlane_sieve){.limit = limit};
    sieve->primes = mlane_take(arena, most_primes * sizeof *sieve->primes);
    sieve->groups = mlane_take(arena, (most_primes / 2 + 1) * sizeof *sieve->groups);
    sieve->is_composite = mlane_take(arena, limit / 2 * sizeof(bool));
}

static void add_prime(mlane_sieve *sieve, size_t index, limb value) {
    mlane_divisor prime = sieve->primes[index] = (mlane_divisor){value, mlane_invert_limb(value)};
    if (!index || (wide)sieve->groups[sieve->group_count - 1].product.value * value >> LIMB_BITS) {
        sieve->groups[sieve->group_count++] = (mlane_sieve_group){{1, 1}, index, index};
    }
    mlane_sieve_group *group = &sieve->groups[sieve->group_count - 1];
    group->product.value *= prime.value;
    group->product.inverse *= prime.inverse;
    group->end++;
}

void mlane_sieve_fill(mlane_sieve *sieve) {
    size_t odds = sieve->limit / 2, count = 0;
    memset(sieve->is_composite, false, odds * sizeof(bool));
    for (size_t i = 1; i < odds; i++) {
        if (sieve->is_composite[i]) continue;
        size_t prime = 2 * i + 1;
        for (size_t multiple = prime * prime / 2; multiple < odds; multiple += prime)
            sieve->is_composite[multiple] = true;
        add_prime(sieve, count++, (limb)prime);
    }
}

/* The multiple of d that has `low` as its low limb has this as its high one, which is below d. */
static inline limb high_of_multiple(limb low, mlane_divisor d) {
    limb factor = low * d.inverse;
    return (limb)((wide)factor * d.value >> LIMB_BITS);
}

/* Subtracting a multiple of the product clears each limb in turn, and leaves a = -rest B^n mod the product. A prime
 * divides the one limb `rest` just if that is itself the multiple which ends in it. */
limb mlane_sieve_divides(const mlane_sieve *sieve, size_t group, const limb *a, size_t n) {
    const mlane_sieve_group *g = &sieve->groups[group];
    limb rest = 0, divides = 0;
    for (size_t i = 0; i < n; i++) {
        limb borrow = 0, low = sub_with_borrow(a[i], rest, &borrow);
        rest = high_of_multiple(low, g->product) + borrow;
    }
    for (size_t i = g->first; i < g->end; i++) divides |= high_of_multiple(rest, sieve->primes[i]) - 1;
    return mask_if_top_bit(divides);
}
