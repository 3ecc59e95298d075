#include "trial.h"

#include <modlane/openssl.h>
#include <openssl/err.h>
#include <string.h>

/* Short, for speed. They straddle a byte for PSS, a power of two for implicit rejection's lengths, and the least sizes
 * for OAEP. */
static const size_t KEY_BITS[] = {512, 513, 514, 519, 528, 536, 577, 592, 768, 1049};
static const char *const HASH_NAMES[] = {"sha256", "sha1", "sha224", "sha384", "sha512", "md5"};

static key_pair keys[COUNT_OF(KEY_BITS)];
static hash_pair hashes[COUNT_OF(HASH_NAMES)];
const hash_pair *const SHA256_PAIR = hashes;

/* Its top twelve bits are set, so that nearly every block of n's length is below n. */
static mpz_ptr find_prime(size_t bits, size_t offset) {
    mpz_ptr prime = new_number();
    mpz_set_ui(prime, 0xfff00 + offset);
    mpz_mul_2exp(prime, prime, bits - 20);
    mpz_nextprime(prime, prime);
    return prime;
}

static void make_key(key_pair *key, size_t bits, const modlane_options *options) {
    mpz_ptr p = find_prime(bits / 2, 1), q = find_prime(bits - bits / 2, 2);
    mpz_inits(key->n, key->e, key->d, NULL);
    mpz_mul(key->n, p, q);
    mpz_set_ui(key->e, 65537);
    modlane_bytes primes[] = {shortest_bytes_of(p), shortest_bytes_of(q)};
    modlane_rsa_parts parts = {shortest_bytes_of(key->n), shortest_bytes_of(key->e), .primes = primes,
                               .prime_count = 2};
    CHECK(!modlane_rsa_key_new(&key->ours, &parts, options) && !modlane_rsa_key_parts(key->ours, &parts));
    CHECK(!modlane_openssl_key_export(&key->theirs, key->ours) && bits_in(key->n) == bits);
    mpz_set(key->d, number_of(parts.d.data, parts.d.len));
    key->bits = bits;
    key->size = bytes_in(key->n);
}

void set_up_fuzzer(void) {
    modlane_options *options = NULL;
    CHECK(!modlane_options_new(&options) && !modlane_options_set_random(options, repeatable_random, NULL));
    for (size_t i = 0; i < COUNT_OF(keys); i++) make_key(&keys[i], KEY_BITS[i], options);
    modlane_options_free(options);
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        CHECK(hashes[i].theirs = EVP_MD_fetch(NULL, HASH_NAMES[i], NULL));
        CHECK(!modlane_openssl_hash_import(&hashes[i].ours, hashes[i].theirs));
        hashes[i].size = hashes[i].ours->size;
    }
}

void damage(const trial *t, size_t landmark) {
    size_t size = t->key->size, kind = take(8);
    if (kind == 7) memcpy(t->block, take_bytes(size), size);
    for (size_t edits = kind < 4 ? 0 : kind - 3; edits--;) {
        size_t near = take(4), distance = take(256);
        size_t places[] = {distance, distance % 3, landmark + size - 2 + distance % 4, size - 1 - distance % 2};
        uint8_t *byte = &t->block[places[near] % size], values[] = {0, 1, 2, (uint8_t)(*byte ^ 1 << take(8))};
        *byte = take(2) ? (uint8_t)take(256) : values[take(4)];
        REACH(t->scheme, (size_t)(byte - t->block) == landmark ? 4 : near, *byte < 3 ? *byte : 3);
    }
}

void mask(const trial *t, uint8_t *data, size_t len, modlane_bytes seed) {
    uint8_t *counted = memset(borrow(seed.len + 4), 0, seed.len + 4), digest[EVP_MAX_MD_SIZE];
    memcpy(counted, seed.data, seed.len);
    for (size_t done = 0; done < len; counted[seed.len + 3]++) {
        CHECK(EVP_Digest(counted, seed.len + 4, digest, NULL, t->mask_hash->theirs, NULL));
        for (size_t i = 0; i < t->mask_hash->size && done < len; i++) data[done++] ^= digest[i];
    }
}

modlane_bytes seal(const trial *t, mpz_srcptr exponent) {
    enum { PLUS_N = 29, TRIMMED, LONGER };
    mpz_ptr sealed = power_of(number_of(t->block, t->key->size), exponent, t->key->n);
    size_t kind = take(32), len = t->key->size + (kind == LONGER);
    if (kind == PLUS_N) mpz_add(sealed, sealed, t->key->n);
    if (kind == TRIMMED || bytes_in(sealed) > len) len = bytes_in(sealed);
    return (modlane_bytes){bytes_of(sealed, len), len};
}

void run_fuzzer(void) {
    static void (*const CHECKS[])(const trial *) = {check_oaep, check_v15_decryption, check_pss, check_v15_signature};
    trial t = {.scheme = take(COUNT_OF(CHECKS))};
    t.key = &keys[take(COUNT_OF(keys))];
    t.hash = &hashes[take(COUNT_OF(hashes))];
    t.mask_hash = &hashes[take(COUNT_OF(hashes))];
    t.block = memset(borrow(t.key->size), 0, t.key->size);
    CHECK(t.context = EVP_PKEY_CTX_new(t.key->theirs, NULL));
    CHECKS[t.scheme](&t);
    EVP_PKEY_CTX_free(t.context);
    ERR_clear_error();
}
