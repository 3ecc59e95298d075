/* Key management. OpenSSL loads a key elsewhere, and imports it here when it is first used for a signature.
 *
 * From then on, its cache of fetches can give these functions to any caller that asks for "RSA", whatever the
 * properties prefer. So they refuse nothing that the stock provider takes: a key that modlane cannot use is the stock
 * one alone. */
#include <openssl/core_names.h>
#include <openssl/params.h>

#include "provider.h"

key *new_key(provider *p, const char *type) {
    key *k = OPENSSL_zalloc(sizeof *k);
    if (k) *k = (key){.provider = p, .type = type, .references = 1};
    return k;
}

static void *new_rsa_key(void *p) { return new_key(p, "RSA"); }
static void *new_pss_key(void *p) { return new_key(p, "RSA-PSS"); }

static void *new_rsa_generation(void *p, int selection, const OSSL_PARAM *params) {
    return new_generation(p, "RSA", selection, params);
}

static void *new_pss_generation(void *p, int selection, const OSSL_PARAM *params) {
    return new_generation(p, "RSA-PSS", selection, params);
}

key *share_key(key *k) {
    if (k) atomic_fetch_add(&k->references, 1);
    return k;
}

void release_key(key *k) {
    if (!k || atomic_fetch_sub(&k->references, 1) > 1) return;
    modlane_rsa_key_free(k->rsa);
    EVP_PKEY_free(k->stock);
    OPENSSL_free(k);
}

static void free_key(void *k) { release_key(k); }

/* The first report comes from the trial operation that makes the key, before any thread shares it. */
static void note_kernel(void *context, const char *kernel, size_t jobs) {
    (void)jobs;
    key *k = context;
    if (!k->kernel) k->kernel = kernel;
}

key *adopt_key(key *k) {
    modlane_options *options = NULL;
    modlane_key_limits limits; /* which the stock operation enforces */
    modlane_status status = modlane_options_new(&options);
    if (!status) status = modlane_options_set_observer(options, note_kernel, k);
    if (!status) status = modlane_openssl_key_import(&k->rsa, &limits, k->stock, options);
    modlane_options_free(options);
    if (status) log_event(k, DECLINED_KEY, modlane_status_message(status));
    return k;
}

static int import_key(void *self, int selection, const OSSL_PARAM *params) {
    key *k = self;
    if (k->stock) return 0;
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(k->provider->library, k->type, STOCK);
    bool has_stock = maker && EVP_PKEY_fromdata_init(maker) > 0 &&
                     EVP_PKEY_fromdata(maker, &k->stock, selection, (OSSL_PARAM *)params) > 0;
    EVP_PKEY_CTX_free(maker);
    if (!has_stock) return 0;
    k->is_public =
        !(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || !OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_RSA_D);
    if (!k->is_public) adopt_key(k);
    return 1;
}

static int export_key(void *self, int selection, OSSL_CALLBACK *receive, void *context) {
    const key *k = self;
    return k->stock && EVP_PKEY_export(k->stock, selection, receive, context);
}

static const OSSL_PARAM *key_part_types(int selection) {
    static const OSSL_PARAM TYPES[] = {
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_N, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_E, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_D, NULL, 0),
        OSSL_PARAM_END,
    };
    return selection & OSSL_KEYMGMT_SELECT_KEYPAIR ? TYPES : NULL;
}

static int has(const void *self, int selection) {
    const key *k = self;
    if (!k || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return k != NULL;
    return k->stock && !(k->is_public && selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
}

static int validate(const void *self, int selection, int thoroughness) {
    (void)thoroughness;
    const key *k = self;
    EVP_PKEY_CTX *checker = EVP_PKEY_CTX_new_from_pkey(k->provider->library, k->stock, STOCK);
    bool public_part = selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY,
         private_part = selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
    int (*check)(EVP_PKEY_CTX *) = public_part ? (private_part ? EVP_PKEY_check : EVP_PKEY_public_check)
                                               : (private_part ? EVP_PKEY_private_check : EVP_PKEY_param_check);
    bool is_valid = checker && check(checker) > 0;
    EVP_PKEY_CTX_free(checker);
    return is_valid;
}

static int match(const void *first, const void *second, int selection) {
    (void)selection;
    const key *a = first, *b = second;
    return a->stock && b->stock && EVP_PKEY_eq(a->stock, b->stock) == 1;
}

static int get_params(void *self, OSSL_PARAM *params) {
    const key *k = self;
    return k->stock && EVP_PKEY_get_params(k->stock, params);
}

/* The table is a constant of the stock provider. */
static const OSSL_PARAM *gettable_params(void *p) {
    EVP_KEYMGMT *stock = EVP_KEYMGMT_fetch(((provider *)p)->library, "RSA", STOCK);
    const OSSL_PARAM *types = stock ? EVP_KEYMGMT_gettable_params(stock) : NULL;
    EVP_KEYMGMT_free(stock);
    return types;
}

static const char *operation_name(int operation) {
    (void)operation;
    return "RSA";
}

#define KEY_FUNCTIONS(new_function, new_generation_function) \
    { \
        DISPATCH(KEYMGMT_NEW, keymgmt_new, new_function), \
        DISPATCH(KEYMGMT_FREE, keymgmt_free, free_key), \
        DISPATCH(KEYMGMT_IMPORT, keymgmt_import, import_key), \
        DISPATCH(KEYMGMT_IMPORT_TYPES, keymgmt_import_types, key_part_types), \
        DISPATCH(KEYMGMT_EXPORT, keymgmt_export, export_key), \
        DISPATCH(KEYMGMT_EXPORT_TYPES, keymgmt_export_types, key_part_types), \
        DISPATCH(KEYMGMT_HAS, keymgmt_has, has), \
        DISPATCH(KEYMGMT_VALIDATE, keymgmt_validate, validate), \
        DISPATCH(KEYMGMT_GEN_INIT, keymgmt_gen_init, new_generation_function), \
        DISPATCH(KEYMGMT_GEN_SET_PARAMS, keymgmt_gen_set_params, set_generation_params), \
        DISPATCH(KEYMGMT_GEN_SETTABLE_PARAMS, keymgmt_gen_settable_params, settable_generation_params), \
        DISPATCH(KEYMGMT_GEN, keymgmt_gen, generate_key), \
        DISPATCH(KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup, free_generation), \
        DISPATCH(KEYMGMT_MATCH, keymgmt_match, match), \
        DISPATCH(KEYMGMT_GET_PARAMS, keymgmt_get_params, get_params), \
        DISPATCH(KEYMGMT_GETTABLE_PARAMS, keymgmt_gettable_params, gettable_params), \
        DISPATCH(KEYMGMT_QUERY_OPERATION_NAME, keymgmt_query_operation_name, operation_name), \
        {0, NULL}, \
    }

const OSSL_DISPATCH RSA_KEY_FUNCTIONS[] = KEY_FUNCTIONS(new_rsa_key, new_rsa_generation);
const OSSL_DISPATCH PSS_KEY_FUNCTIONS[] = KEY_FUNCTIONS(new_pss_key, new_pss_generation);
