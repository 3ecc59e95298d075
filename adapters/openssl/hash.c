#include <modlane/openssl.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509.h>
#include <stdbool.h>

typedef struct {
    modlane_hash hash;
    EVP_MD *md;
    unsigned char *digest_info; /* of a digest of zeros */
} fetched_hash;

static int digest(void *md, uint8_t *out, const modlane_bytes *pieces, size_t count) {
    ERR_set_mark();
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool is_ok = context && EVP_DigestInit_ex2(context, md, NULL);
    for (size_t i = 0; is_ok && i < count; i++) is_ok = EVP_DigestUpdate(context, pieces[i].data, pieces[i].len);
    is_ok = is_ok && EVP_DigestFinal_ex(context, out, NULL);
    EVP_MD_CTX_free(context);
    ERR_pop_to_mark();
    return !is_ok;
}

static modlane_status encode_prefix(fetched_hash *h) {
    static const unsigned char ZEROS[MODLANE_MAX_HASH_BYTES];
    int type = EVP_MD_get_type(h->md), size = (int)h->hash.size, len = 0;
    if (type == NID_md5_sha1) return MODLANE_OK;
    if (!OBJ_length(OBJ_nid2obj(type))) return MODLANE_ERR_HASH_UNKNOWN;
    X509_SIG *info = X509_SIG_new();
    X509_ALGOR *algorithm = NULL;
    ASN1_OCTET_STRING *octets = NULL;
    if (info) X509_SIG_getm(info, &algorithm, &octets);
    if (info && X509_ALGOR_set0(algorithm, OBJ_nid2obj(type), V_ASN1_NULL, NULL) &&
        ASN1_OCTET_STRING_set(octets, ZEROS, size)) {
        len = i2d_X509_SIG(info, &h->digest_info);
    }
    X509_SIG_free(info);
    if (len <= size) return MODLANE_ERR_NO_MEMORY;
    h->hash.prefix = (modlane_bytes){h->digest_info, (size_t)(len - size)};
    return MODLANE_OK;
}

static modlane_status fill(fetched_hash *h, EVP_MD *md) {
    if (EVP_MD_get_flags(md) & EVP_MD_FLAG_XOF) return MODLANE_ERR_HASH_UNKNOWN;
    int size = EVP_MD_get_size(md);
    if (size < 1 || size > MODLANE_MAX_HASH_BYTES) return MODLANE_ERR_HASH_SIZE;
    if (!EVP_MD_up_ref(md)) return MODLANE_ERR_NO_MEMORY;
    h->md = md;
    h->hash = (modlane_hash){.size = (size_t)size, .digest = digest, .context = md};
    return encode_prefix(h);
}

modlane_status modlane_openssl_hash_import(modlane_hash **out, EVP_MD *md) {
    if (!out || !md) return MODLANE_ERR_NULL;
    ERR_set_mark();
    fetched_hash *h = OPENSSL_zalloc(sizeof *h);
    modlane_status status = h ? fill(h, md) : MODLANE_ERR_NO_MEMORY;
    if (status) {
        modlane_openssl_hash_free((modlane_hash *)h);
    } else {
        *out = &h->hash;
    }
    ERR_pop_to_mark();
    return status;
}

modlane_status modlane_openssl_hash_new(modlane_hash **out, const char *name) {
    if (!out || !name) return MODLANE_ERR_NULL;
    ERR_set_mark();
    EVP_MD *md = EVP_MD_fetch(NULL, name, NULL);
    ERR_pop_to_mark();
    modlane_status status = md ? modlane_openssl_hash_import(out, md) : MODLANE_ERR_HASH_UNKNOWN;
    EVP_MD_free(md);
    return status;
}

void modlane_openssl_hash_free(modlane_hash *hash) {
    fetched_hash *h = (fetched_hash *)hash;
    if (!h) return;
    EVP_MD_free(h->md);
    OPENSSL_free(h->digest_info);
    OPENSSL_free(h);
}
