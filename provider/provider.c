/* The module's entry point. */
#include "provider.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdarg.h>
#include <stdlib.h>

#define RSA_NAMES "RSA:rsaEncryption:1.2.840.113549.1.1.1"
#define PSS_NAMES "RSA-PSS:RSASSA-PSS:1.2.840.113549.1.1.10"

/* A configuration prefers the signature alone. Our keys only add a step to anything else. */
static const OSSL_ALGORITHM SIGNATURES[] = {
    {RSA_NAMES, "provider=modlane,modlane.signature=yes", SIGNATURE_FUNCTIONS, "modlane's RSA signatures"},
    {NULL, NULL, NULL, NULL},
};
static const OSSL_ALGORITHM KEYS[] = {
    {RSA_NAMES, "provider=modlane,modlane.keys=yes", RSA_KEY_FUNCTIONS, "modlane's copy of an RSA key"},
    {PSS_NAMES, "provider=modlane,modlane.keys=yes", PSS_KEY_FUNCTIONS, "modlane's copy of an RSA-PSS key"},
    {NULL, NULL, NULL, NULL},
};

static const OSSL_ALGORITHM *query_operation(void *self, int operation, int *no_cache) {
    (void)self;
    *no_cache = 0;
    return operation == OSSL_OP_SIGNATURE ? SIGNATURES : operation == OSSL_OP_KEYMGMT ? KEYS : NULL;
}

/* A reason's number is its status. */
static const OSSL_ITEM *reason_strings(void *self) {
    (void)self;
    static const OSSL_ITEM REASONS[] = {
        {MODLANE_ERR_NO_MEMORY, "no memory"},
        {MODLANE_ERR_NO_RANDOMNESS, "no randomness"},
        {MODLANE_ERR_RSA_CHECK_FAILED, "result check failed"},
        {MODLANE_ERR_HASH_FAILED, "digest failed"},
        {MODLANE_ERR_RSA_DIGEST_SIZE, "digest cannot change"},
        {MODLANE_ERR_NULL, "operation not initialised"},
        {0, NULL},
    };
    return REASONS;
}

static void set_error(const provider *p, modlane_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    p->new_error(p->handle);
    p->set_error(p->handle, (uint32_t)status, format, arguments);
    va_end(arguments);
}

void raise_error(const provider *p, modlane_status status) {
    set_error(p, status, "%s", modlane_status_message(status));
}

static const OSSL_PARAM *gettable_params(void *self) {
    (void)self;
    static const OSSL_PARAM TYPES[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };
    return TYPES;
}

static bool give_text(OSSL_PARAM *params, const char *name, const char *text) {
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return !param || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *self, OSSL_PARAM *params) {
    (void)self;
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
    return give_text(params, OSSL_PROV_PARAM_NAME, "modlane") &&
           give_text(params, OSSL_PROV_PARAM_VERSION, modlane_version()) &&
           give_text(params, OSSL_PROV_PARAM_BUILDINFO, "built for " OPENSSL_VERSION_TEXT) &&
           (!status || OSSL_PARAM_set_int(status, 1));
}

static void teardown(void *self) {
    provider *p = self;
    OSSL_LIB_CTX_free(p->library);
    OPENSSL_free(p->log_path);
    OPENSSL_free(p);
}

/* The environment is read now, since a server may clear it for its workers. */
static bool choose_log(provider *p, OSSL_FUNC_core_get_params_fn *get_settings) {
    char *configured = NULL;
    OSSL_PARAM settings[] = {OSSL_PARAM_utf8_ptr("log", (void *)&configured, 0), OSSL_PARAM_END};
    if (!get_settings(p->handle, settings)) return false;
    const char *path = secure_getenv("MODLANE_PROVIDER_LOG");
    if (!path) path = configured;
    return !path || !*path || (p->log_path = OPENSSL_strdup(path)) != NULL;
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out, void **provctx) {
    static const OSSL_DISPATCH FUNCTIONS[] = {
        DISPATCH(PROVIDER_QUERY_OPERATION, provider_query_operation, query_operation),
        DISPATCH(PROVIDER_GET_REASON_STRINGS, provider_get_reason_strings, reason_strings),
        DISPATCH(PROVIDER_GETTABLE_PARAMS, provider_gettable_params, gettable_params),
        DISPATCH(PROVIDER_GET_PARAMS, provider_get_params, get_params),
        DISPATCH(PROVIDER_TEARDOWN, provider_teardown, teardown),
        {0, NULL},
    };
    /* If the program has another libcrypto than this module's, ours would otherwise be cleaned up before `teardown`. */
    provider *p = OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL) ? OPENSSL_zalloc(sizeof *p) : NULL;
    if (!p) return 0;
    p->handle = handle;
    OSSL_FUNC_core_get_params_fn *get_settings = NULL;
    for (const OSSL_DISPATCH *f = in; f->function_id; f++) {
        if (f->function_id == OSSL_FUNC_CORE_NEW_ERROR) p->new_error = OSSL_FUNC_core_new_error(f);
        if (f->function_id == OSSL_FUNC_CORE_VSET_ERROR) p->set_error = OSSL_FUNC_core_vset_error(f);
        if (f->function_id == OSSL_FUNC_CORE_GET_PARAMS) get_settings = OSSL_FUNC_core_get_params(f);
    }
    if (!p->new_error || !p->set_error || !get_settings || !choose_log(p, get_settings) ||
        !(p->library = OSSL_LIB_CTX_new_child(handle, in))) {
        teardown(p);
        return 0;
    }
    *out = FUNCTIONS;
    *provctx = p;
    return 1;
}
