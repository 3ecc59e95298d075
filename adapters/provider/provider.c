/* The module's entry point. */
#include "provider.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdlib.h>
#include <string.h>

#define RSA_NAMES "RSA:rsaEncryption:1.2.840.113549.1.1.1"
#define PSS_NAMES "RSA-PSS:RSASSA-PSS:1.2.840.113549.1.1.10"

/* A configuration prefers the signature alone. Our keys only add a step to anything else. */
static const OSSL_ALGORITHM SIGNATURES[] = {
    {RSA_NAMES, "provider=modlane,modlane.signature=yes", SIGNATURE_FUNCTIONS, "modlane's RSA signatures"},
    {NULL, NULL, NULL, NULL},
};
static const OSSL_ALGORITHM KEYS[KEY_TYPES] = {
    [RSA_TYPE] = {RSA_NAMES, "provider=modlane,modlane.keys=yes", NULL, "modlane's copy of an RSA key"},
    [PSS_TYPE] = {PSS_NAMES, "provider=modlane,modlane.keys=yes", NULL, "modlane's copy of an RSA-PSS key"},
};

/* The stock provider's functions for the algorithm with the same first name. */
static const OSSL_DISPATCH *stock_functions(const host *h, void *stock, int operation, const char *names) {
    const OSSL_DISPATCH *own = FUNCTION(h->core, PROVIDER_GET0_DISPATCH, provider_get0_dispatch)(h->default_provider);
    const OSSL_ALGORITHM *a =
        FUNCTION(own, PROVIDER_QUERY_OPERATION, provider_query_operation)(stock, operation, &(int){0});
    for (; a && a->algorithm_names; a++) {
        if (!strncmp(a->algorithm_names, names, strcspn(names, ":") + 1)) return a->implementation;
    }
    return NULL;
}

/* Not when the module is loaded, since the configuration may activate the stock provider after it. */
static void find_stock(provider *p) {
    host *h = &p->host;
    search_providers(h);
    if (!h->default_provider) return;
    void *stock = FUNCTION(h->core, PROVIDER_GET0_PROVIDER_CTX, provider_get0_provider_ctx)(h->default_provider);
    for (key_type type = 0; type < KEY_TYPES; type++) {
        p->stock_keys[type] = stock_functions(h, stock, OSSL_OP_KEYMGMT, KEYS[type].algorithm_names);
        if (!p->stock_keys[type]) return;
        for (size_t i = 0; KEY_FUNCTIONS[type][i].function_id; i++) {
            const OSSL_DISPATCH *row = &KEY_FUNCTIONS[type][i];
            p->key_functions[type][i] = row->function ? *row : *find_row(p->stock_keys[type], row->function_id);
        }
        p->keys[type] = KEYS[type];
        p->keys[type].implementation = p->key_functions[type];
    }
    p->stock_signature = stock_functions(h, stock, OSSL_OP_SIGNATURE, RSA_NAMES);
    if (p->stock_signature) p->stock = stock;
}

static bool has_stock(provider *p) {
    if (pthread_mutex_lock(&p->lock)) return false;
    if (!p->stock) find_stock(p);
    bool is_found = p->stock != NULL;
    pthread_mutex_unlock(&p->lock);
    return is_found;
}

/* To sign, OpenSSL fetches our key manager, and its cache answers any later fetch of "RSA" with the first that it got.
 * It asks here before it adds to that cache, which is the moment to put the right answer in front of ours. */
static const OSSL_ALGORITHM *query_operation(void *self, int operation, int *no_cache) {
    provider *p = self;
    *no_cache = is_caching_key_managers();
    if (*no_cache || (operation != OSSL_OP_SIGNATURE && operation != OSSL_OP_KEYMGMT) || !has_stock(p)) return NULL;
    if (operation == OSSL_OP_SIGNATURE) return SIGNATURES;
    cache_other_key_managers(&p->host);
    return p->keys;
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

/* This may come after the clean-up of either libcrypto, so it calls neither. */
static void teardown(void *self) {
    provider *p = self;
    pthread_mutex_destroy(&p->lock);
    free(p->log_path);
    free(p);
}

/* The environment is read now, since a server may clear it for its workers. */
static bool choose_log(provider *p) {
    const char *path = secure_getenv("MODLANE_PROVIDER_LOG");
    if (!path) path = host_setting(&p->host, "log");
    return !path || !*path || (p->log_path = strdup(path)) != NULL;
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out, void **provctx) {
    static const OSSL_DISPATCH FUNCTIONS[] = {
        DISPATCH(PROVIDER_QUERY_OPERATION, provider_query_operation, query_operation),
        DISPATCH(PROVIDER_GETTABLE_PARAMS, provider_gettable_params, gettable_params),
        DISPATCH(PROVIDER_GET_PARAMS, provider_get_params, get_params),
        DISPATCH(PROVIDER_TEARDOWN, provider_teardown, teardown),
        {0, NULL},
    };
    provider *p = malloc(sizeof *p);
    if (!p) return 0;
    *p = (provider){.lock = PTHREAD_MUTEX_INITIALIZER};
    meet_host(&p->host, handle, in);
    if (!choose_log(p)) {
        teardown(p);
        return 0;
    }
    *out = FUNCTIONS;
    *provctx = p;
    return 1;
}
