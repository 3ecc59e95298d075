/* The paddings' decoders, against libcrypto. The fuzzer damages a right encoding, before or after it is masked, or
 * supplies all of it, and GMP makes the ciphertext or the signature that carries it. */
#ifndef FUZZ_TRIAL_H
#define FUZZ_TRIAL_H

#include <openssl/evp.h>
#include <openssl/rsa.h>

#include "numbers.h"

typedef struct {
    size_t bits, size;
    mpz_t n, e, d;
    modlane_rsa_key *ours;
    EVP_PKEY *theirs;
} key_pair;

typedef struct {
    modlane_hash *ours;
    EVP_MD *theirs;
    size_t size;
} hash_pair;

extern const hash_pair *const SHA256_PAIR;

typedef struct {
    size_t scheme;
    const key_pair *key;
    const hash_pair *hash, *mask_hash;
    uint8_t *block; /* of the key's size, and at first zeros */
    EVP_PKEY_CTX *context;
} trial;

void check_oaep(const trial *t);
void check_v15_decryption(const trial *t);
void check_pss(const trial *t);
void check_v15_signature(const trial *t);

/* Changes a few bytes of the block, or all, or none. `landmark` is the place where its padding ends. */
void damage(const trial *t, size_t landmark);

/* XORs MGF1 of the seed into the data. */
void mask(const trial *t, uint8_t *data, size_t len, modlane_bytes seed);

/* The block to that power. Now and then it is out of range, or has another length than the key. */
modlane_bytes seal(const trial *t, mpz_srcptr exponent);

/* The message of implicit rejection. */
modlane_bytes synthetic_message(const key_pair *key, modlane_bytes ciphertext);

#endif
