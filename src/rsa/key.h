#ifndef MLANE_RSA_KEY_H
#define MLANE_RSA_KEY_H

#include "mod/mod.h"
#include "modlane/rsa.h"

typedef struct mlane_blinding mlane_blinding;

/* One of the moduli under which a private operation runs: a prime, or n itself if the primes are not known. */
typedef struct {
    mlane_modulus modulus;
    limb *value, *normal; /* the arrays behind it */
    size_t offset;        /* in limbs, within the remainders of a number by all the factors */
    uint8_t *exponent;    /* d mod (prime - 1), or d; as long as the modulus */
    limb *prefix;         /* the product of the factors before this one, in `offset` limbs */
    limb *coefficient;    /* 1/prefix mod this one */
} mlane_rsa_factor;

struct modlane_rsa_key {
    modlane_mod *n;
    mlane_exponent e;
    size_t factor_count; /* 0 for a public key */
    size_t split_limbs;
    mlane_rsa_factor factors[MODLANE_RSA_MAX_PRIMES];
    mlane_context first_group; /* of a single private operation: for two primes, all of it */
    mlane_blinding *blinding;
    modlane_rsa_parts parts;
    modlane_bytes primes[MODLANE_RSA_MAX_PRIMES];
};

static inline const mlane_modulus *mlane_rsa_modulus(const modlane_rsa_key *key) {
    return &key->n->components[0].modulus;
}

/* The private power mod one factor, and the public power. What is `preferred` takes the place of the key's own. */
mlane_task mlane_rsa_private_task(const modlane_rsa_key *key, size_t factor, mlane_preference preferred, limb *split);
static inline mlane_task mlane_rsa_public_task(const modlane_rsa_key *key, mlane_preference preferred, limb *value) {
    return mlane_component_task(key->n, 0, preferred, value, key->e);
}

#endif
