/* From libcrypto's keys to ours. */
#include "key_import.h"

#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <stdio.h>

/* One prime more than the limit, so that the core can refuse it. */
enum { N, E, D, FIRST_PRIME };
enum { PARTS = FIRST_PRIME + MODLANE_RSA_MAX_PRIMES + 1 };

/* libcrypto lists a restricted key's salt length always, and its hashes unless they are SHA-1. */
static modlane_status read_limits(modlane_key_limits *limits, const EVP_PKEY *key) {
    int salt_len = 0;
    *limits = (modlane_key_limits){.is_pss = EVP_PKEY_is_a(key, "RSA-PSS")};
    if (!limits->is_pss || !EVP_PKEY_get_int_param(key, OSSL_PKEY_PARAM_RSA_PSS_SALTLEN, &salt_len)) return MODLANE_OK;
    *limits = (modlane_key_limits){1, "SHA1", "SHA1", (size_t)salt_len};
    EVP_PKEY_get_utf8_string_param(key, OSSL_PKEY_PARAM_RSA_DIGEST, limits->hash, sizeof limits->hash, NULL);
    EVP_PKEY_get_utf8_string_param(key, OSSL_PKEY_PARAM_RSA_MGF1_DIGEST, limits->mask_hash, sizeof limits->mask_hash,
                                   NULL);
    return salt_len < 0 ? MODLANE_ERR_RSA_KEY_MISMATCH : MODLANE_OK;
}

/* Frees the number. A part that the key lacks stays empty. Any other is padded to `least_len`, which hides the length
 * of d. */
static bool read_part(modlane_bytes *part, BIGNUM *number, size_t least_len) {
    if (!number) return true;
    size_t len = (size_t)BN_num_bytes(number) > least_len ? (size_t)BN_num_bytes(number) : least_len;
    uint8_t *bytes = OPENSSL_malloc(len + 1);
    if (bytes) *part = (modlane_bytes){bytes, (size_t)BN_bn2binpad(number, bytes, (int)len)};
    BN_clear_free(number);
    return bytes != NULL;
}

modlane_status mlane_openssl_make_key(modlane_rsa_key **out, mlane_openssl_part_fn *part_of, const void *key,
                                      const modlane_options *options) {
    modlane_bytes parts[PARTS] = {{NULL, 0}};
    bool has_memory = read_part(&parts[N], part_of(key, OSSL_PKEY_PARAM_RSA_N), 0) &&
                      read_part(&parts[E], part_of(key, OSSL_PKEY_PARAM_RSA_E), 0) &&
                      read_part(&parts[D], part_of(key, OSSL_PKEY_PARAM_RSA_D), parts[N].len);
    size_t primes = 0;
    for (; has_memory && FIRST_PRIME + primes < PARTS; primes++) {
        char name[32];
        snprintf(name, sizeof name, OSSL_PKEY_PARAM_RSA_FACTOR "%zu", primes + 1);
        has_memory = read_part(&parts[FIRST_PRIME + primes], part_of(key, name), 0);
        if (!parts[FIRST_PRIME + primes].len) break;
    }
    modlane_rsa_parts whole = {parts[N], parts[E], parts[D], parts + FIRST_PRIME, primes};
    modlane_status status = has_memory ? modlane_rsa_key_new(out, &whole, options) : MODLANE_ERR_NO_MEMORY;
    for (size_t i = 0; i < PARTS; i++) OPENSSL_clear_free((void *)parts[i].data, parts[i].len);
    return status;
}

static BIGNUM *part_of_pkey(const void *key, const char *name) {
    BIGNUM *number = NULL;
    return EVP_PKEY_get_bn_param(key, name, &number) ? number : NULL;
}

modlane_status modlane_openssl_key_import(modlane_rsa_key **out, modlane_key_limits *limits, const EVP_PKEY *key,
                                          const modlane_options *options) {
    if (!out || !key) return MODLANE_ERR_NULL;
    ERR_set_mark();
    modlane_key_limits found;
    modlane_status status = read_limits(&found, key);
    if (!status && !found.is_pss && !EVP_PKEY_is_a(key, "RSA")) status = MODLANE_ERR_KEY_NOT_RSA;
    if (!status && found.is_pss && !limits) status = MODLANE_ERR_KEY_PSS_ONLY;
    if (!status) status = mlane_openssl_make_key(out, part_of_pkey, key, options);
    if (!status && limits) *limits = found;
    ERR_pop_to_mark();
    return status;
}
