/* RSA's private operation: one key of the largest primes and the input 1, against random keys and inputs.
 *
 * Every sample makes its key afresh, or the fixed one would be the warmer in the cache. So each call also draws its
 * blinding pair. */
#include <string.h>

#include "experiments.h"
#include "sample.h"

enum { POOL = 8 };

/* For p and for q: the fixed prime, and then the pool of random ones. */
static uint8_t primes[2][1 + POOL][MOST_LEAKAGE_BYTES / 2];
static size_t prime_lens[2];

/* With its second bit set too, so that every product has the full length. */
static void draw_prime(uint8_t *out, size_t len, size_t bits) {
    static const uint8_t E[] = {1, 0, 1}, ONE[] = {0, 0, 1};
    uint8_t remainder[sizeof E];
    do {
        require(modlane_prime_generate(out, len, bits, user_options));
        require(modlane_divmod(NULL, 0, remainder, sizeof E, out, len, E, sizeof E, NULL));
    } while (!(out[len - 1 - (bits - 2) / 8] >> (bits - 2) % 8 & 1) || !memcmp(remainder, ONE, sizeof E));
}

static void start(workbench *w) {
    modlane_rsa_parts parts;
    w->key = make_sample_key(w->bits, user_options);
    require(modlane_rsa_key_parts(w->key, &parts));
    for (size_t i = 0; i < 2; i++) {
        prime_lens[i] = parts.primes[i].len;
        memcpy(primes[i][0], parts.primes[i].data, prime_lens[i]);
        for (size_t j = 1; j <= POOL; j++) draw_prime(primes[i][j], prime_lens[i], (w->bits + 1 - i) / 2);
    }
}

static void prepare(workbench *w, unsigned group) {
    uint8_t chosen[2][MOST_LEAKAGE_BYTES / 2], random[MOST_LEAKAGE_BYTES], one[MOST_LEAKAGE_BYTES] = {0};
    draw_number(w, random, 16);
    for (size_t i = 0; i < 2; i++)
        pick(chosen[i], group, primes[i][0], primes[i][1 + random[w->size - 1 - i] % POOL], prime_lens[i]);
    modlane_rsa_key_free(w->key);
    w->key = make_key_from((modlane_bytes[]){{chosen[0], prime_lens[0]}, {chosen[1], prime_lens[1]}}, user_options);

    one[w->size - 1] = 1;
    draw_number(w, random, w->bits - 1);
    pick(w->input, group, one, random, w->size);
}

static modlane_status call(workbench *w) { return modlane_rsa_private(w->key, w->output, w->size, w->input, w->size); }

const experiment RSA_EXPERIMENT = {"rsa-private", start, prepare, .call = call};
