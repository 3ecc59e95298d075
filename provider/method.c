#include "method.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/rsa.h>
#include <string.h>

/* RSA_PSS_SALTLEN_AUTO_DIGEST_MAX, from OpenSSL 3.1. */
enum { SALT_DIGEST_OR_LESS = -4, NAME_BYTES = 64 };

/* Those whose DigestInfo is the regular one. The stock provider refuses some others, and has its own for the rest. */
static const int SERVED_DIGESTS[] = {
    NID_sha256,     NID_sha384,   NID_sha512,   NID_sha224,   NID_sha1,     NID_md5_sha1, NID_sha512_224,
    NID_sha512_256, NID_sha3_224, NID_sha3_256, NID_sha3_384, NID_sha3_512, NID_md5,      NID_ripemd160,
};

static bool fetch_hash(modlane_hash **hash, const char *name, OSSL_LIB_CTX *library) {
    EVP_MD *md = EVP_MD_fetch(library, name, NULL);
    for (size_t i = 0; md && i < sizeof SERVED_DIGESTS / sizeof *SERVED_DIGESTS; i++) {
        if (EVP_MD_get_type(md) == SERVED_DIGESTS[i]) modlane_openssl_hash_import(hash, md);
    }
    EVP_MD_free(md);
    return *hash != NULL;
}

static bool convert_salt_len(method *m, int salt_len, bool signs) {
    switch (salt_len) {
    case RSA_PSS_SALTLEN_DIGEST: m->padding.salt_len = m->hash->size; return true;
    case RSA_PSS_SALTLEN_AUTO:
        m->padding.salt_len = signs ? MODLANE_RSA_SALT_LONGEST : MODLANE_RSA_SALT_AUTO;
        return true;
    case RSA_PSS_SALTLEN_MAX: m->padding.salt_len = MODLANE_RSA_SALT_LONGEST; return true;
    case SALT_DIGEST_OR_LESS: m->padding.salt_len = MODLANE_RSA_SALT_AUTO; return true;
    default: m->padding.salt_len = (size_t)salt_len; return salt_len >= 0;
    }
}

static bool read_pss(method *m, EVP_PKEY_CTX *stock, OSSL_LIB_CTX *library, const char *digest) {
    char mask_digest[NAME_BYTES] = "";
    int salt_len = 0;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_MGF1_DIGEST, mask_digest, sizeof mask_digest),
                           OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &salt_len), OSSL_PARAM_END};
    return m->hash && EVP_PKEY_CTX_get_params(stock, params) > 0 && OSSL_PARAM_modified(&params[1]) &&
           (!strcmp(mask_digest, digest) || fetch_hash(&m->mask_hash, mask_digest, library)) &&
           convert_salt_len(m, salt_len, EVP_PKEY_CTX_get_operation(stock) == EVP_PKEY_OP_SIGN);
}

static void read_settings(method *m, EVP_PKEY_CTX *stock, OSSL_LIB_CTX *library) {
    char digest[NAME_BYTES] = "";
    int mode = 0;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, digest, sizeof digest),
                           OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PAD_MODE, &mode), OSSL_PARAM_END};
    m->kind = METHOD_STOCK;
    if (EVP_PKEY_CTX_get_params(stock, params) <= 0 || (*digest && !fetch_hash(&m->hash, digest, library))) return;
    if (mode == RSA_NO_PADDING && !m->hash) m->kind = METHOD_RAW;
    if (mode == RSA_PKCS1_PADDING || (mode == RSA_PKCS1_PSS_PADDING && read_pss(m, stock, library, digest)))
        m->kind = METHOD_PADDED;
    m->padding.scheme = mode == RSA_PKCS1_PADDING ? MODLANE_RSA_PKCS1 : MODLANE_RSA_PSS;
    m->padding.hash = m->hash;
    m->padding.mask_hash = m->mask_hash;
}

void read_method(method *m, EVP_PKEY_CTX *stock, OSSL_LIB_CTX *library) {
    if (m->kind != METHOD_UNKNOWN) return;
    ERR_set_mark();
    read_settings(m, stock, library);
    ERR_pop_to_mark();
}

void forget_method(method *m) {
    modlane_openssl_hash_free(m->hash);
    modlane_openssl_hash_free(m->mask_hash);
    *m = (method){.kind = METHOD_UNKNOWN};
}

modlane_status sign_by(const method *m, const modlane_rsa_key *rsa, uint8_t *out, modlane_bytes input) {
    size_t size = modlane_rsa_key_size(rsa);
    if (m->kind == METHOD_PADDED) return modlane_rsa_sign(rsa, out, size, input.data, input.len, &m->padding);
    return m->kind == METHOD_RAW && input.len == size ? modlane_rsa_private(rsa, out, size, input.data, input.len)
                                                      : MODLANE_ERR_RSA_SCHEME;
}

modlane_status verify_by(const method *m, const modlane_rsa_key *rsa, modlane_bytes signature, modlane_bytes input) {
    /* OpenSSL counts an empty input as a failure. */
    if (m->kind != METHOD_PADDED || !input.len) return MODLANE_ERR_RSA_SCHEME;
    return modlane_rsa_verify(rsa, signature.data, signature.len, input.data, input.len, &m->padding);
}
