/* Signing and verifying. The stock operation hears every call but two kinds: the one that modlane answers, and the
 * pieces of a message that is hashed here. */
#include <string.h>

#include "method.h"

typedef struct {
    stock_operation stock;
    key *key;
    EVP_MD_CTX *message; /* NULL if the caller brings the digest, or the stock operation hashes */
    method method;
} operation;

#define FORWARD(o, id, type, ...) STOCK(&(o)->stock, id, type)((o)->stock.context, __VA_ARGS__)

static void free_operation(void *self) {
    operation *o = self;
    if (!o) return;
    forget_method(&o->method);
    EVP_MD_CTX_free(o->message);
    if (o->stock.context) STOCK(&o->stock, FREECTX, freectx)(o->stock.context);
    OPENSSL_free(o->stock.properties);
    release_key(o->key);
    OPENSSL_free(o);
}

/* A copy of the stock context `original`, or a new one. */
static operation *make_operation(provider *p, const char *properties, void *original) {
    operation *o = OPENSSL_zalloc(sizeof *o);
    if (!o) return NULL;
    o->stock.provider = p;
    o->stock.context =
        original ? STOCK(&o->stock, DUPCTX, dupctx)(original) : STOCK(&o->stock, NEWCTX, newctx)(p->stock, properties);
    if (o->stock.context && (!properties || (o->stock.properties = OPENSSL_strdup(properties)) != NULL)) return o;
    free_operation(o);
    return NULL;
}

static void *new_operation(void *p, const char *properties) {
    if (properties && *properties) suspect_handing_out();
    /* A query that names us would find no digest. */
    return make_operation(p, properties && !strstr(properties, "modlane") ? properties : NULL, NULL);
}

static void *copy_operation(void *self) {
    const operation *o = self;
    operation *copy = make_operation(o->stock.provider, o->stock.properties, o->stock.context);
    if (!copy) return NULL;
    copy->stock.signs = o->stock.signs;
    copy->key = share_key(o->key);
    if (!o->message || ((copy->message = EVP_MD_CTX_new()) != NULL && EVP_MD_CTX_copy_ex(copy->message, o->message)))
        return copy;
    free_operation(copy);
    return NULL;
}

static int fail(const operation *o, modlane_status status) {
    const char *name = status == MODLANE_ERR_RSA_CHECK_FAILED ? "result check failed" : "operation failed";
    raise_error(&o->stock.provider->host, status, name, modlane_status_message(status));
    return 0;
}

/* Returns the stock key. With no key, the earlier one stays. */
static void *begin(operation *o, key *k, bool signs) {
    forget_method(&o->method);
    o->stock.signs = signs;
    if (!k) return NULL;
    share_key(k);
    release_key(o->key);
    o->key = k;
    return k->stock;
}

static int start_signing(void *self, void *k, const OSSL_PARAM *params) {
    operation *o = self;
    return FORWARD(o, SIGN_INIT, sign_init, begin(o, k, true), params);
}

static int start_verifying(void *self, void *k, const OSSL_PARAM *params) {
    operation *o = self;
    return FORWARD(o, VERIFY_INIT, verify_init, begin(o, k, false), params);
}

static int start_recovering(void *self, void *k, const OSSL_PARAM *params) {
    operation *o = self;
    return FORWARD(o, VERIFY_RECOVER_INIT, verify_recover_init, begin(o, k, false), params);
}

/* Input that modlane refuses goes to the stock provider too, for its own error. These must not. */
static bool is_fault(modlane_status status) {
    return status == MODLANE_ERR_RSA_CHECK_FAILED || status == MODLANE_ERR_NO_RANDOMNESS ||
           status == MODLANE_ERR_NO_MEMORY || status == MODLANE_ERR_HASH_FAILED;
}

static int note_passing_on(const operation *o, const unsigned char *out, int result) {
    if (result > 0 && out && o->key->rsa) log_event(o->key, PASSED_ON, "modlane does not serve its padding or digest");
    return result;
}

/* A stock context that takes a digest: the operation's own, or else a new one with the same settings. */
static void *open_digest_taker(operation *o) {
    if (!o->message) return o->stock.context;
    OSSL_PARAM params[SETTING_PARAMS];
    describe_settings(params, &o->method.settings, false);
    void *taker = STOCK(&o->stock, NEWCTX, newctx)(o->stock.provider->stock, o->stock.properties);
    OSSL_FUNC_signature_sign_init_fn *start =
        o->stock.signs ? STOCK(&o->stock, SIGN_INIT, sign_init) : STOCK(&o->stock, VERIFY_INIT, verify_init);
    if (!taker || start(taker, o->key->stock, params) > 0) return taker;
    STOCK(&o->stock, FREECTX, freectx)(taker);
    return NULL;
}

static void close_digest_taker(const operation *o, void *taker) {
    if (taker && o->message) STOCK(&o->stock, FREECTX, freectx)(taker);
}

static int sign(void *self, unsigned char *out, size_t *out_len, size_t room, const unsigned char *input,
                size_t input_len) {
    operation *o = self;
    size_t size = modlane_rsa_key_size(o->key->rsa);
    if (out && o->key->rsa && room >= size) {
        read_method(&o->method, &o->stock);
        modlane_status status = sign_by(&o->method, o->key->rsa, out, (modlane_bytes){input, input_len});
        if (is_fault(status)) return fail(o, status);
        if (!status) {
            log_event(o->key, SIGNED, o->key->kernel);
            *out_len = size;
            return 1;
        }
    }
    void *taker = open_digest_taker(o);
    int result = taker ? STOCK(&o->stock, SIGN, sign)(taker, out, out_len, room, input, input_len) : 0;
    close_digest_taker(o, taker);
    return note_passing_on(o, out, result);
}

/* The stock provider has the last word on a signature that modlane rejects, since it forgives more. */
static int verify(void *self, const unsigned char *signature, size_t signature_len, const unsigned char *input,
                  size_t input_len) {
    operation *o = self;
    if (o->key->rsa) {
        read_method(&o->method, &o->stock);
        if (!verify_by(&o->method, o->key->rsa, (modlane_bytes){signature, signature_len},
                       (modlane_bytes){input, input_len}))
            return 1;
    }
    void *taker = open_digest_taker(o);
    int result = taker ? STOCK(&o->stock, VERIFY, verify)(taker, signature, signature_len, input, input_len) : 0;
    close_digest_taker(o, taker);
    return result;
}

static int recover(void *self, unsigned char *out, size_t *out_len, size_t room, const unsigned char *signature,
                   size_t len) {
    const operation *o = self;
    return FORWARD(o, VERIFY_RECOVER, verify_recover, out, out_len, room, signature, len);
}

/* After the stock operation has started, and so has chosen the digest. If this fails, that one hashes. */
static int take_over_hashing(operation *o, const OSSL_PARAM *params) {
    settings s = {0};
    EVP_MD *md = o->key->rsa && read_settings(&s, &o->stock) ? fetch_served_digest(&o->stock, s.digest) : NULL;
    EVP_MD_CTX_free(o->message);
    o->message = md ? EVP_MD_CTX_new() : NULL;
    bool is_ready = !o->message || EVP_DigestInit_ex2(o->message, md, params);
    EVP_MD_free(md);
    return is_ready;
}

static int start_signing_message(void *self, const char *digest, void *k, const OSSL_PARAM *params) {
    operation *o = self;
    return FORWARD(o, DIGEST_SIGN_INIT, digest_sign_init, digest, begin(o, k, true), params) > 0 &&
           take_over_hashing(o, params);
}

static int start_verifying_message(void *self, const char *digest, void *k, const OSSL_PARAM *params) {
    operation *o = self;
    return FORWARD(o, DIGEST_VERIFY_INIT, digest_verify_init, digest, begin(o, k, false), params) > 0 &&
           take_over_hashing(o, params);
}

static int add_to_message(void *self, const unsigned char *data, size_t len) {
    const operation *o = self;
    if (o->message) return EVP_DigestUpdate(o->message, data, len);
    return o->stock.signs ? FORWARD(o, DIGEST_SIGN_UPDATE, digest_sign_update, data, len)
                          : FORWARD(o, DIGEST_VERIFY_UPDATE, digest_verify_update, data, len);
}

static bool end_message(operation *o, unsigned char *digest, unsigned *len) {
    /* Asking for the size is what tells the stock operation that a restart may choose another digest. */
    if (FORWARD(o, DIGEST_SIGN_FINAL, digest_sign_final, NULL, &(size_t){0}, 0) <= 0) return false;
    read_method(&o->method, &o->stock);
    if (!EVP_MD_is_a(EVP_MD_CTX_get0_md(o->message), o->method.settings.digest))
        return fail(o, MODLANE_ERR_RSA_DIGEST_SIZE);
    return EVP_DigestFinal_ex(o->message, digest, len);
}

static int sign_message(void *self, unsigned char *out, size_t *out_len, size_t room) {
    operation *o = self;
    if (!o->message || !out)
        return note_passing_on(o, out, FORWARD(o, DIGEST_SIGN_FINAL, digest_sign_final, out, out_len, room));
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned len = 0;
    return end_message(o, digest, &len) ? sign(o, out, out_len, room, digest, len) : 0;
}

static int verify_message(void *self, const unsigned char *signature, size_t signature_len) {
    operation *o = self;
    if (!o->message) return FORWARD(o, DIGEST_VERIFY_FINAL, digest_verify_final, signature, signature_len);
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned len = 0;
    return end_message(o, digest, &len) ? verify(o, signature, signature_len, digest, len) : 0;
}

static int get_params(void *self, OSSL_PARAM *params) {
    const operation *o = self;
    return FORWARD(o, GET_CTX_PARAMS, get_ctx_params, params);
}

static int set_params(void *self, const OSSL_PARAM *params) {
    operation *o = self;
    forget_method(&o->method);
    return FORWARD(o, SET_CTX_PARAMS, set_ctx_params, params);
}

/* These two may be asked with no operation. */
static const OSSL_PARAM *gettable_params(void *self, void *p) {
    stock_operation stock = self ? ((operation *)self)->stock : (stock_operation){.provider = p};
    return STOCK(&stock, GETTABLE_CTX_PARAMS, gettable_ctx_params)(stock.context, stock.provider->stock);
}

static const OSSL_PARAM *settable_params(void *self, void *p) {
    stock_operation stock = self ? ((operation *)self)->stock : (stock_operation){.provider = p};
    return STOCK(&stock, SETTABLE_CTX_PARAMS, settable_ctx_params)(stock.context, stock.provider->stock);
}

static int get_digest_params(void *self, OSSL_PARAM *params) {
    const operation *o = self;
    return o->message ? EVP_MD_CTX_get_params(o->message, params)
                      : FORWARD(o, GET_CTX_MD_PARAMS, get_ctx_md_params, params);
}

static int set_digest_params(void *self, const OSSL_PARAM *params) {
    const operation *o = self;
    return o->message ? EVP_MD_CTX_set_params(o->message, params)
                      : FORWARD(o, SET_CTX_MD_PARAMS, set_ctx_md_params, params);
}

static const OSSL_PARAM *gettable_digest_params(void *self) {
    const operation *o = self;
    return STOCK(&o->stock, GETTABLE_CTX_MD_PARAMS, gettable_ctx_md_params)(o->stock.context);
}

static const OSSL_PARAM *settable_digest_params(void *self) {
    const operation *o = self;
    return STOCK(&o->stock, SETTABLE_CTX_MD_PARAMS, settable_ctx_md_params)(o->stock.context);
}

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
