/* From our keys to libcrypto's, which want the CRT values spelled out. */
#include <modlane/openssl.h>
#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <stdbool.h>

#define PRIME(i, coefficient) {OSSL_PKEY_PARAM_RSA_FACTOR #i, OSSL_PKEY_PARAM_RSA_EXPONENT #i, coefficient}
static const struct {
    const char *factor, *exponent, *coefficient;
} NAMES[MODLANE_RSA_MAX_PRIMES] = {
    PRIME(1, NULL),
    PRIME(2, OSSL_PKEY_PARAM_RSA_COEFFICIENT1),
    PRIME(3, OSSL_PKEY_PARAM_RSA_COEFFICIENT2),
    PRIME(4, OSSL_PKEY_PARAM_RSA_COEFFICIENT3),
    PRIME(5, OSSL_PKEY_PARAM_RSA_COEFFICIENT4),
};

/* The numbers belong to the context, which wipes them. */
typedef struct {
    BN_CTX *numbers;
    OSSL_PARAM_BLD *params;
} builder;

static BIGNUM *secret_number(const builder *b) {
    BIGNUM *number = BN_CTX_get(b->numbers);
    if (number) BN_set_flags(number, BN_FLG_CONSTTIME);
    return number;
}

static BIGNUM *add_part(const builder *b, const char *name, modlane_bytes part) {
    BIGNUM *number = secret_number(b);
    return number && BN_bin2bn(part.data, (int)part.len, number) && OSSL_PARAM_BLD_push_BN(b->params, name, number)
               ? number
               : NULL;
}

/* RFC 8017 inverts the second prime mod the first, and after that the product so far mod the next. */
static bool add_primes(const builder *b, const modlane_rsa_parts *parts, const BIGNUM *d) {
    BIGNUM *product = secret_number(b), *order = secret_number(b);
    bool is_ok = order && BN_one(product);
    for (size_t i = 0; is_ok && i < parts->prime_count; i++) {
        BIGNUM *prime = add_part(b, NAMES[i].factor, parts->primes[i]), *exponent = secret_number(b),
               *inverse = secret_number(b);
        is_ok = prime && inverse && BN_sub(order, prime, BN_value_one()) && BN_mod(exponent, d, order, b->numbers) &&
                OSSL_PARAM_BLD_push_BN(b->params, NAMES[i].exponent, exponent);
        if (is_ok && i) {
            is_ok = BN_mod_inverse(inverse, i == 1 ? prime : product, i == 1 ? product : prime, b->numbers) &&
                    OSSL_PARAM_BLD_push_BN(b->params, NAMES[i].coefficient, inverse);
        }
        is_ok = is_ok && BN_mul(product, product, prime, b->numbers);
    }
    return is_ok;
}

static OSSL_PARAM *build_params(const builder *b, const modlane_rsa_parts *parts) {
    BN_CTX_start(b->numbers);
    bool is_ok = add_part(b, OSSL_PKEY_PARAM_RSA_N, parts->n) && add_part(b, OSSL_PKEY_PARAM_RSA_E, parts->e);
    if (is_ok && parts->d.len) {
        const BIGNUM *d = add_part(b, OSSL_PKEY_PARAM_RSA_D, parts->d);
        is_ok = d && add_primes(b, parts, d);
    }
    OSSL_PARAM *params = is_ok ? OSSL_PARAM_BLD_to_param(b->params) : NULL;
    BN_CTX_end(b->numbers);
    return params;
}

modlane_status modlane_openssl_key_export(EVP_PKEY **out, const modlane_rsa_key *key) {
    modlane_rsa_parts parts;
    if (!out || modlane_rsa_key_parts(key, &parts)) return MODLANE_ERR_NULL;
    if (parts.d.len && !parts.prime_count) return MODLANE_ERR_RSA_PRIME_COUNT;
    ERR_set_mark();
    builder b = {BN_CTX_secure_new(), OSSL_PARAM_BLD_new()};
    OSSL_PARAM *params = b.numbers && b.params ? build_params(&b, &parts) : NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
    EVP_PKEY *made = NULL;
    if (params && context && EVP_PKEY_fromdata_init(context) > 0) {
        EVP_PKEY_fromdata(context, &made, parts.d.len ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, params);
    }
    EVP_PKEY_CTX_free(context);
    OSSL_PARAM_free(params);
    OSSL_PARAM_BLD_free(b.params);
    BN_CTX_free(b.numbers);
    ERR_pop_to_mark();
    if (made) *out = made;
    return made ? MODLANE_OK : MODLANE_ERR_NO_MEMORY;
}
