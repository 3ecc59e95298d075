/* RSA keys, and raw RSA; padding.h has signatures and encryption. An input is below n, and out_len must hold n. */
#ifndef MODLANE_RSA_H
#define MODLANE_RSA_H

#include "options.h"

typedef struct modlane_rsa_key modlane_rsa_key;

/* A public key is n and e. A private key adds d, the primes (in any order), or both. */
typedef struct {
    modlane_bytes n, e, d;
    const modlane_bytes *primes;
    size_t prime_count;
} modlane_rsa_parts;

/* Checks that the parts agree, which takes one private operation, or a batch of 32 for a d with no primes. It does
 * not test the primes for primality. */
MODLANE_API modlane_status modlane_rsa_key_new(modlane_rsa_key **out, const modlane_rsa_parts *parts,
                                               const modlane_options *options);

/* A new key of two primes, by FIPS 186-5, for an even number of bits from MODLANE_RSA_MIN_NEW_BITS. e is above 2^16,
 * and NULL means 65537. A progress callback can watch or stop the search. The key keeps the options' random source,
 * which blinds its private operations. */
MODLANE_API modlane_status modlane_rsa_key_generate(modlane_rsa_key **out, size_t bits, const uint8_t *e, size_t e_len,
                                                    const modlane_options *options);
MODLANE_API void modlane_rsa_key_free(modlane_rsa_key *key);

/* The length of n in bits and in bytes; 0 for NULL. */
MODLANE_API size_t modlane_rsa_key_bits(const modlane_rsa_key *key);
MODLANE_API size_t modlane_rsa_key_size(const modlane_rsa_key *key);

/* Views into the key, valid until it is freed. d is as long as n; if the key was made from its primes alone, d is
 * the least that works. The other parts have no leading zeros, and the primes keep their order. */
MODLANE_API modlane_status modlane_rsa_key_parts(const modlane_rsa_key *key, modlane_rsa_parts *out);

/* in^e mod n. */
MODLANE_API modlane_status modlane_rsa_public(const modlane_rsa_key *key, uint8_t *out, size_t out_len,
                                              const uint8_t *in, size_t in_len);

/* in^d mod n: blinded, and checked with e before anything is written. */
MODLANE_API modlane_status modlane_rsa_private(const modlane_rsa_key *key, uint8_t *out, size_t out_len,
                                               const uint8_t *in, size_t in_len);

typedef struct {
    const modlane_rsa_key *key;
    uint8_t *out;
    size_t out_len;
    const uint8_t *in;
    size_t in_len;
    modlane_status status; /* written by the call */
} modlane_rsa_job;

/* Any mix of keys. A bad job does not stop the others. Returns the first failing job's status. */
MODLANE_API modlane_status modlane_rsa_public_batch(modlane_rsa_job *jobs, size_t count,
                                                    const modlane_options *options);
MODLANE_API modlane_status modlane_rsa_private_batch(modlane_rsa_job *jobs, size_t count,
                                                     const modlane_options *options);

#endif
