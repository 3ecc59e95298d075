/* New keys, which the stock provider makes. keys.c says why OpenSSL may ask here. */
#include "provider.h"

typedef struct {
    provider *provider;
    const OSSL_DISPATCH *functions;
    void *stock;
} generation;

void *new_generation(provider *p, key_type type, int selection, const OSSL_PARAM *params) {
    generation *g = OPENSSL_malloc(sizeof *g);
    if (!g) return NULL;
    *g = (generation){p, p->stock_keys[type],
                      KEY_FUNCTION(p->stock_keys[type], GEN_INIT, gen_init)(p->stock, selection, params)};
    if (g->stock) return g;
    OPENSSL_free(g);
    return NULL;
}

void free_generation(void *self) {
    generation *g = self;
    if (g) KEY_FUNCTION(g->functions, GEN_CLEANUP, gen_cleanup)(g->stock);
    OPENSSL_free(g);
}

int set_generation_params(void *self, const OSSL_PARAM *params) {
    const generation *g = self;
    return KEY_FUNCTION(g->functions, GEN_SET_PARAMS, gen_set_params)(g->stock, params);
}

const OSSL_PARAM *settable_generation_params(const provider *p, key_type type) {
    return KEY_FUNCTION(p->stock_keys[type], GEN_SETTABLE_PARAMS, gen_settable_params)(NULL, p->stock);
}

void *generate_key(void *self, OSSL_CALLBACK *progress, void *context) {
    const generation *g = self;
    return adopt_key(
        wrap_key(g->provider, g->functions, KEY_FUNCTION(g->functions, GEN, gen)(g->stock, progress, context)));
}
