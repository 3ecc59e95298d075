#include <stdlib.h>
#include <string.h>

#include "sample.h"

enum { E = 65537, MOST_PRIME_BYTES = MODLANE_RSA_MAX_BITS / 16 };

/* The two largest primes below 2^bits are this far below it. A search would take minutes on a small board. */
static const struct {
    size_t bits;
    uint32_t distances[2];
} KNOWN[] = {{256, {189, 357}},    {384, {317, 1437}},   {512, {569, 629}},  {768, {825, 1385}},  {1024, {105, 179}},
             {1536, {3453, 4977}}, {2048, {1557, 2543}}, {3072, {47, 2165}}, {4096, {2549, 8067}}};

static modlane_bytes below_power_of_two(uint8_t *out, size_t bits, uint32_t distance) {
    size_t len = (bits + 7) / 8;
    memset(out, 0xff, len);
    out[0] = (uint8_t)(0xff >> (8 * len - bits));
    for (size_t i = 0; i < 4; i++) out[len - 1 - i] = (uint8_t)(~(distance - 1) >> 8 * i);
    return (modlane_bytes){out, len};
}

static bool divides(uint32_t divisor, modlane_bytes number, uint32_t less) {
    uint32_t remainder = 0;
    for (size_t i = 0; i < number.len; i++) remainder = (remainder << 8 | number.data[i]) % divisor;
    return remainder == less;
}

/* By Fermat's test, 3^p = 3. Making the key checks the result. */
static bool suits(modlane_bytes p) {
    for (uint32_t divisor = 3; divisor < 1000; divisor += 2) {
        if (divides(divisor, p, 0)) return false;
    }
    uint8_t result[MOST_PRIME_BYTES], three[MOST_PRIME_BYTES] = {0};
    three[p.len - 1] = 3;
    require(modlane_powmod(result, p.len, three, p.len, p.data, p.len, p.data, p.len));
    return !divides(E, p, 1) && !memcmp(result, three, p.len);
}

/* The largest prime below 2^bits, or the one before that. */
static modlane_bytes find_prime(uint8_t *out, size_t bits, size_t rank) {
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
        if (KNOWN[i].bits == bits) return below_power_of_two(out, bits, KNOWN[i].distances[rank]);
    }
    for (uint32_t distance = 1;; distance += 2) {
        modlane_bytes candidate = below_power_of_two(out, bits, distance);
        if (suits(candidate) && !rank--) return candidate;
    }
}

modlane_rsa_key *make_key_from(const modlane_bytes primes[2], const modlane_options *options) {
    uint8_t n[2 * MOST_PRIME_BYTES];
    size_t len = primes[0].len + primes[1].len;
    require(modlane_mul(n, len, primes[0].data, primes[0].len, primes[1].data, primes[1].len, NULL));
    modlane_rsa_parts parts = {.n = {n, len}, .e = {(uint8_t[]){1, 0, 1}, 3}, .primes = primes, .prime_count = 2};
    modlane_rsa_key *key = NULL;
    require(modlane_rsa_key_new(&key, &parts, options));
    return key;
}

modlane_rsa_key *make_sample_key(size_t bits, const modlane_options *options) {
    static uint8_t p[MOST_PRIME_BYTES], q[MOST_PRIME_BYTES];
    static modlane_bytes primes[2];
    static size_t bits_before;
    if (bits != bits_before) {
        primes[0] = find_prime(p, bits - bits / 2, 0);
        primes[1] = find_prime(q, bits / 2, 1);
        bits_before = bits;
    }
    return make_key_from(primes, options);
}
