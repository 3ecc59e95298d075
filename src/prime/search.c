#include "prime/search.h"

#include "base/bits.h"
#include "base/bytes.h"
#include "prime/miller_rabin.h"

/* From this size, a random candidate that passes this many rounds is composite with a probability below 2^-150
 * (Damgård, Landrock and Pomerance, "Average case error estimates for the strong probable prime test"). */
enum { LARGE_BITS = 1024, ROUNDS_FOR_LARGE = 8 };
static const uint32_t TOP_OF_ROOT_TWO = 0xb504f333;

/* A prime's trial costs in proportion to the bits, and saves one in so many powers, which cost the cube of them.
 * No candidate may be one of the primes itself. */
static size_t sieve_limit(size_t bits) {
    size_t limit = min_size(max_size(bits * bits / 64, 64), MLANE_SIEVE_LIMIT);
    return bits > 16 ? limit : min_size(limit, (size_t)1 << (bits - 1));
}

modlane_status mlane_check_search(mlane_prime_kind kind, size_t bits, const modlane_options *options) {
    modlane_status status = mlane_check_kernels(options->preferred, bits, SIZE_MAX);
    return status || kind != MLANE_SAFE_PRIME ? status : mlane_check_kernels(options->preferred, bits - 1, SIZE_MAX);
}

void mlane_search_lay_out(mlane_search *search, mlane_prime_kind kind, size_t bits, const modlane_options *options,
                          mlane_arena *arena) {
    size_t confirmed_bits = bits - (kind == MLANE_SAFE_PRIME);
    *search = (mlane_search){.kind = kind};
    mlane_sieve_lay_out(&search->sieve, sieve_limit(confirmed_bits), arena);
    mlane_screen_lay_out(&search->screen, bits, MLANE_MAX_JOBS, options, arena);
    if (kind == MLANE_SAFE_PRIME) mlane_screen_lay_out(&search->half, confirmed_bits, 1, options, arena);
    size_t scratch_size = max_size(search->screen.scratch_size, search->half.scratch_size);
    search->scratch = mlane_take(arena, max_size(scratch_size, mlane_miller_rabin_scratch(confirmed_bits, options)));
    if (arena->base) mlane_sieve_fill(&search->sieve);
}

static bool draw(const mlane_search *s, limb *candidate) {
    size_t bits = s->screen.bits, limbs = limbs_for_bits(bits), len = bytes_for_bits(bits);
    if (!mlane_random_bytes(s->scratch, len, &s->screen.options->random)) return false;
    mlane_from_bytes(candidate, limbs, s->scratch, len);
    mlane_keep_low_bits(candidate, limbs, bits);
    mlane_set_bits(candidate, limbs, bits - 1, 1, 1);
    candidate[0] |= s->kind == MLANE_SAFE_PRIME ? 3 : 1;
    return true;
}

static bool survives_sieve(const mlane_search *s, const limb *candidate) {
    size_t bits = s->screen.bits, limbs = limbs_for_bits(bits);
    if (s->kind == MLANE_RSA_PRIME) {
        limb top = (limb)mlane_get_bits(candidate, limbs, bits - 32, 32);
        if (!mlane_declassify(mask_if_below(TOP_OF_ROOT_TWO, top))) return false;
    }
    limb *half = s->scratch;
    if (s->kind == MLANE_SAFE_PRIME) mlane_shift_right(half, limbs, candidate, limbs, 1);
    for (size_t group = 0; group < s->sieve.group_count; group++) {
        limb divides = mlane_sieve_divides(&s->sieve, group, candidate, limbs);
        if (s->kind == MLANE_SAFE_PRIME) divides |= mlane_sieve_divides(&s->sieve, group, half, limbs);
        if (mlane_declassify(divides)) return false;
    }
    return true;
}

static modlane_status fill_screen(const mlane_search *s, uint64_t *draws_left) {
    for (size_t filled = 0; filled < s->screen.count; --*draws_left) {
        limb *candidate = s->screen.candidates[filled].value;
        if (mlane_is_stopped(s->screen.options)) return MODLANE_ERR_STOPPED;
        if (!*draws_left || !draw(s, candidate)) return MODLANE_ERR_NO_RANDOMNESS;
        filled += survives_sieve(s, candidate);
    }
    return MODLANE_OK;
}

/* If q is prime, then p = 2q + 1 is too, by Pocklington's theorem: it has passed Fermat's test to base 2, and the
 * sieve has shown that 3 does not divide it. */
static modlane_status confirm(mlane_search *s, const mlane_candidate *c, bool *is_prime) {
    size_t rounds = s->screen.bits >= LARGE_BITS ? ROUNDS_FOR_LARGE : MLANE_ROUNDS_FOR_ANY_NUMBER;
    if (s->kind == MLANE_SAFE_PRIME) {
        mlane_shift_right(s->half.candidates->value, limbs_for_bits(s->half.bits), c->value, c->modulus.limbs, 1);
        mlane_screen_run(&s->half, s->scratch);
        c = s->half.candidates;
        rounds = MLANE_ROUNDS_FOR_ANY_NUMBER;
    }
    *is_prime = c->passed;
    return c->passed ? mlane_miller_rabin(is_prime, &c->modulus, rounds, s->screen.options, s->scratch) : MODLANE_OK;
}

modlane_status mlane_search_next(mlane_search *search, const limb **prime) {
    /* About one draw in 0.6 bits succeeds, or for a safe prime one in 0.2 bits^2. Only a broken source needs a
     * hundred times that. */
    uint64_t bits = search->screen.bits, draws_left = search->kind == MLANE_SAFE_PRIME ? 20 * bits * bits : 60 * bits;
    draws_left += 4096;
    for (modlane_status status;;) {
        if ((status = fill_screen(search, &draws_left))) return status;
        mlane_screen_run(&search->screen, search->scratch);
        for (const mlane_candidate *c = search->screen.candidates; c < search->screen.candidates + search->screen.count;
             c++) {
            bool is_prime = false;
            if (c->passed && (status = confirm(search, c, &is_prime))) return status;
            *prime = c->value;
            if (is_prime) return MODLANE_OK;
        }
    }
}
