/* New keys, which the stock provider makes. keys.c says why OpenSSL may ask here. */
#include <openssl/core_names.h>
#include <openssl/params.h>

#include "provider.h"

typedef struct {
    provider *provider;
    const char *type;
    EVP_PKEY_CTX *stock;
    OSSL_CALLBACK *progress;
    void *progress_context;
} generation;

void free_generation(void *self) {
    generation *g = self;
    if (g) EVP_PKEY_CTX_free(g->stock);
    OPENSSL_free(g);
}

int set_generation_params(void *self, const OSSL_PARAM *params) {
    return !params || EVP_PKEY_CTX_set_params(((generation *)self)->stock, params) > 0;
}

const OSSL_PARAM *settable_generation_params(void *self, void *p) {
    (void)p;
    return self ? EVP_PKEY_CTX_settable_params(((generation *)self)->stock) : NULL;
}

void *new_generation(provider *p, const char *type, int selection, const OSSL_PARAM *params) {
    generation *g = selection & OSSL_KEYMGMT_SELECT_KEYPAIR ? OPENSSL_zalloc(sizeof *g) : NULL;
    if (!g) return NULL;
    *g = (generation){.provider = p, .type = type, .stock = EVP_PKEY_CTX_new_from_name(p->library, type, STOCK)};
    if (g->stock && EVP_PKEY_keygen_init(g->stock) > 0 && set_generation_params(g, params)) return g;
    free_generation(g);
    return NULL;
}

static int report_progress(EVP_PKEY_CTX *stock) {
    const generation *g = EVP_PKEY_CTX_get_app_data(stock);
    int stage = EVP_PKEY_CTX_get_keygen_info(stock, 0), turn = EVP_PKEY_CTX_get_keygen_info(stock, 1);
    OSSL_PARAM params[] = {OSSL_PARAM_int(OSSL_GEN_PARAM_POTENTIAL, &stage),
                           OSSL_PARAM_int(OSSL_GEN_PARAM_ITERATION, &turn), OSSL_PARAM_END};
    return !g->progress || g->progress(params, g->progress_context);
}

void *generate_key(void *self, OSSL_CALLBACK *progress, void *context) {
    generation *g = self;
    g->progress = progress;
    g->progress_context = context;
    EVP_PKEY_CTX_set_app_data(g->stock, g);
    EVP_PKEY_CTX_set_cb(g->stock, report_progress);
    key *k = new_key(g->provider, g->type);
    if (k && EVP_PKEY_generate(g->stock, &k->stock) > 0) return adopt_key(k);
    release_key(k);
    return NULL;
}
