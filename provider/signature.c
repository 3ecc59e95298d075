/* Signing and verifying. The stock operation always takes a digest; a message is hashed here. */
#include <openssl/core_names.h>
#include <openssl/params.h>

#include "method.h"

typedef struct {
    provider *provider;
    key *key;
    EVP_PKEY_CTX *stock;
    EVP_MD_CTX *message; /* NULL if the caller brings the digest */
    method method;
} operation;

typedef int stock_init_fn(EVP_PKEY_CTX *, const OSSL_PARAM *);

static void *new_operation(void *p, const char *properties) {
    (void)properties;
    operation *o = OPENSSL_zalloc(sizeof *o);
    if (o) o->provider = p;
    return o;
}

static void clear(operation *o) {
    forget_method(&o->method);
    EVP_MD_CTX_free(o->message);
    EVP_PKEY_CTX_free(o->stock);
    release_key(o->key);
    *o = (operation){.provider = o->provider};
}

static void free_operation(void *o) {
    if (o) clear(o);
    OPENSSL_free(o);
}

static void *copy_operation(void *self) {
    const operation *o = self;
    operation *copy = new_operation(o->provider, NULL);
    if (!copy) return NULL;
    copy->key = share_key(o->key);
    if ((o->stock && !(copy->stock = EVP_PKEY_CTX_dup(o->stock))) ||
        (o->message && (!(copy->message = EVP_MD_CTX_new()) || !EVP_MD_CTX_copy_ex(copy->message, o->message)))) {
        free_operation(copy);
        return NULL;
    }
    return copy;
}

static int fail(const operation *o, modlane_status status) {
    raise_error(o->provider, status);
    return 0;
}

/* With no key, the earlier one stays. */
static int start(operation *o, key *k, const OSSL_PARAM *params, stock_init_fn *init) {
    k = share_key(k ? k : o->key);
    clear(o);
    o->key = k;
    if (!k || !k->stock) return fail(o, MODLANE_ERR_NULL);
    o->stock = EVP_PKEY_CTX_new_from_pkey(o->provider->library, k->stock, STOCK);
    return o->stock && init(o->stock, params) > 0;
}

static int start_signing(void *o, void *k, const OSSL_PARAM *params) {
    return start(o, k, params, EVP_PKEY_sign_init_ex);
}
static int start_verifying(void *o, void *k, const OSSL_PARAM *params) {
    return start(o, k, params, EVP_PKEY_verify_init_ex);
}
static int start_recovering(void *o, void *k, const OSSL_PARAM *params) {
    return start(o, k, params, EVP_PKEY_verify_recover_init_ex);
}

/* Input that modlane refuses goes to the stock provider too, for its own error. These must not. */
static bool is_fault(modlane_status status) {
    return status == MODLANE_ERR_RSA_CHECK_FAILED || status == MODLANE_ERR_NO_RANDOMNESS ||
           status == MODLANE_ERR_NO_MEMORY || status == MODLANE_ERR_HASH_FAILED;
}

static int sign(void *self, unsigned char *out, size_t *out_len, size_t room, const unsigned char *input,
                size_t input_len) {
    operation *o = self;
    if (!o->stock) return fail(o, MODLANE_ERR_NULL);
    size_t size = modlane_rsa_key_size(o->key->rsa);
    if (out && o->key->rsa && room >= size) {
        read_method(&o->method, o->stock, o->provider->library);
        modlane_status status = sign_by(&o->method, o->key->rsa, out, (modlane_bytes){input, input_len});
        if (is_fault(status)) return fail(o, status);
        if (!status) {
            log_event(o->key, SIGNED, o->key->kernel);
            *out_len = size;
            return 1;
        }
    }
    if (EVP_PKEY_sign(o->stock, out, &room, input, input_len) <= 0) return 0;
    if (out && o->key->rsa) log_event(o->key, PASSED_ON, "modlane does not serve its padding or digest");
    *out_len = room;
    return 1;
}

/* The stock provider has the last word on a signature that modlane rejects, since it forgives more. */
static int verify(void *self, const unsigned char *signature, size_t signature_len, const unsigned char *input,
                  size_t input_len) {
    operation *o = self;
    if (!o->stock) return fail(o, MODLANE_ERR_NULL);
    if (o->key->rsa) {
        read_method(&o->method, o->stock, o->provider->library);
        if (!verify_by(&o->method, o->key->rsa, (modlane_bytes){signature, signature_len},
                       (modlane_bytes){input, input_len}))
            return 1;
    }
    return EVP_PKEY_verify(o->stock, signature, signature_len, input, input_len) > 0;
}

static int recover(void *self, unsigned char *out, size_t *out_len, size_t room, const unsigned char *signature,
                   size_t len) {
    const operation *o = self;
    if (EVP_PKEY_verify_recover(o->stock, out, &room, signature, len) <= 0) return 0;
    *out_len = room;
    return 1;
}

static const EVP_MD *digest_of(const operation *o) { return o->message ? EVP_MD_CTX_get0_md(o->message) : NULL; }

/* With no name, the digest is the one that the parameters or the key set, or else the earlier one. */
static int start_hashing(operation *o, const char *name, key *k, const OSSL_PARAM *params, stock_init_fn *init) {
    char chosen[64] = "", earlier[sizeof chosen] = "";
    if (digest_of(o)) OPENSSL_strlcpy(earlier, EVP_MD_get0_name(digest_of(o)), sizeof earlier);
    if (!start(o, k, params, init)) return 0;
    OSSL_PARAM digest[] = {OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, chosen, sizeof chosen), OSSL_PARAM_END};
    if (!name && EVP_PKEY_CTX_get_params(o->stock, digest) > 0) name = *chosen ? chosen : earlier;
    if (!name || !*name) return 1;
    digest[0] = OSSL_PARAM_construct_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, (char *)name, 0);
    if (EVP_PKEY_CTX_set_params(o->stock, digest) <= 0) return 0;
    EVP_MD *md = EVP_MD_fetch(o->provider->library, name, NULL);
    bool is_ready = md && (o->message = EVP_MD_CTX_new()) != NULL && EVP_DigestInit_ex2(o->message, md, params);
    EVP_MD_free(md);
    return is_ready;
}

static int start_signing_message(void *o, const char *digest, void *k, const OSSL_PARAM *params) {
    return start_hashing(o, digest, k, params, EVP_PKEY_sign_init_ex);
}

static int start_verifying_message(void *o, const char *digest, void *k, const OSSL_PARAM *params) {
    return start_hashing(o, digest, k, params, EVP_PKEY_verify_init_ex);
}

static int add_to_message(void *self, const unsigned char *data, size_t len) {
    const operation *o = self;
    return o->message ? EVP_DigestUpdate(o->message, data, len) : fail(o, MODLANE_ERR_NULL);
}

static int sign_message(void *self, unsigned char *out, size_t *out_len, size_t room) {
    operation *o = self;
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned len = 0;
    if (!o->message) return fail(o, MODLANE_ERR_NULL);
    return (!out || EVP_DigestFinal_ex(o->message, digest, &len)) && sign(o, out, out_len, room, digest, len);
}

static int verify_message(void *self, const unsigned char *signature, size_t signature_len) {
    operation *o = self;
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned len = 0;
    if (!o->message) return fail(o, MODLANE_ERR_NULL);
    return EVP_DigestFinal_ex(o->message, digest, &len) && verify(o, signature, signature_len, digest, len);
}

static int get_params(void *self, OSSL_PARAM *params) {
    const operation *o = self;
    return o->stock && EVP_PKEY_CTX_get_params(o->stock, params) > 0;
}

static int set_params(void *self, const OSSL_PARAM *params) {
    operation *o = self;
    const OSSL_PARAM *digest = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_DIGEST);
    char name[64] = "";
    /* The stock operation does not know that a message is being hashed. */
    if (digest && digest_of(o) &&
        !(OSSL_PARAM_get_utf8_string(digest, &(char *){name}, sizeof name) && EVP_MD_is_a(digest_of(o), name))) {
        return fail(o, MODLANE_ERR_RSA_DIGEST_SIZE);
    }
    forget_method(&o->method);
    return o->stock && EVP_PKEY_CTX_set_params(o->stock, params) > 0;
}

/* The tables are constants of the stock provider. */
static const OSSL_PARAM *stock_types(const provider *p, const OSSL_PARAM *(*types_of)(const EVP_SIGNATURE *)) {
    EVP_SIGNATURE *stock = EVP_SIGNATURE_fetch(p->library, "RSA", STOCK);
    const OSSL_PARAM *types = stock ? types_of(stock) : NULL;
    EVP_SIGNATURE_free(stock);
    return types;
}

static const OSSL_PARAM *gettable_params(void *self, void *p) {
    const operation *o = self;
    return o && o->stock ? EVP_PKEY_CTX_gettable_params(o->stock) : stock_types(p, EVP_SIGNATURE_gettable_ctx_params);
}

static const OSSL_PARAM *settable_params(void *self, void *p) {
    const operation *o = self;
    return o && o->stock ? EVP_PKEY_CTX_settable_params(o->stock) : stock_types(p, EVP_SIGNATURE_settable_ctx_params);
}

static EVP_MD_CTX *message_of(void *o) { return ((operation *)o)->message; }
static int get_digest_params(void *o, OSSL_PARAM *params) {
    return message_of(o) && EVP_MD_CTX_get_params(message_of(o), params);
}
static int set_digest_params(void *o, const OSSL_PARAM *params) {
    return message_of(o) && EVP_MD_CTX_set_params(message_of(o), params);
}
static const OSSL_PARAM *gettable_digest_params(void *o) { return EVP_MD_CTX_gettable_params(message_of(o)); }
static const OSSL_PARAM *settable_digest_params(void *o) { return EVP_MD_CTX_settable_params(message_of(o)); }

/* Once OpenSSL has picked this signature, a missing function is an error, and no fall-back. */
const OSSL_DISPATCH SIGNATURE_FUNCTIONS[] = {
    DISPATCH(SIGNATURE_NEWCTX, signature_newctx, new_operation),
    DISPATCH(SIGNATURE_FREECTX, signature_freectx, free_operation),
    DISPATCH(SIGNATURE_DUPCTX, signature_dupctx, copy_operation),
    DISPATCH(SIGNATURE_SIGN_INIT, signature_sign_init, start_signing),
    DISPATCH(SIGNATURE_SIGN, signature_sign, sign),
    DISPATCH(SIGNATURE_VERIFY_INIT, signature_verify_init, start_verifying),
    DISPATCH(SIGNATURE_VERIFY, signature_verify, verify),
    DISPATCH(SIGNATURE_VERIFY_RECOVER_INIT, signature_verify_recover_init, start_recovering),
    DISPATCH(SIGNATURE_VERIFY_RECOVER, signature_verify_recover, recover),
    DISPATCH(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, start_signing_message),
    DISPATCH(SIGNATURE_DIGEST_SIGN_UPDATE, signature_digest_sign_update, add_to_message),
    DISPATCH(SIGNATURE_DIGEST_SIGN_FINAL, signature_digest_sign_final, sign_message),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, start_verifying_message),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_UPDATE, signature_digest_verify_update, add_to_message),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_FINAL, signature_digest_verify_final, verify_message),
    DISPATCH(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get_params),
    DISPATCH(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params, gettable_params),
    DISPATCH(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set_params),
    DISPATCH(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable_params),
    DISPATCH(SIGNATURE_GET_CTX_MD_PARAMS, signature_get_ctx_md_params, get_digest_params),
    DISPATCH(SIGNATURE_GETTABLE_CTX_MD_PARAMS, signature_gettable_ctx_md_params, gettable_digest_params),
    DISPATCH(SIGNATURE_SET_CTX_MD_PARAMS, signature_set_ctx_md_params, set_digest_params),
    DISPATCH(SIGNATURE_SETTABLE_CTX_MD_PARAMS, signature_settable_ctx_md_params, settable_digest_params),
    {0, NULL},
};
