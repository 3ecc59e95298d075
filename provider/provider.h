/* An OpenSSL provider of RSA signatures.
 *
 * Each key and each operation wraps one of another provider, the "stock" one, which parses every parameter and does
 * whatever modlane does not. So the two accept the same settings and give the same errors, in any version. */
#ifndef PROVIDER_H
#define PROVIDER_H

#include <modlane/openssl.h>
#include <openssl/core_dispatch.h>
#include <openssl/evp.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The property query that finds the stock provider. */
#define STOCK "provider!=modlane"

/* A row of a dispatch table. The conditional makes the compiler check the function's type. */
#define DISPATCH(id, type, function) {OSSL_FUNC_##id, (void (*)(void))(1 ? (function) : (OSSL_FUNC_##type##_fn *)0)}

typedef enum { SIGNED, PASSED_ON, DECLINED_KEY, EVENTS } event;

typedef struct {
    const OSSL_CORE_HANDLE *handle;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_vset_error_fn *set_error;
    OSSL_LIB_CTX *library; /* mirrors the program's providers */
    char *log_path;        /* or NULL */
    atomic_long counted_process;
    atomic_ulong counts[EVENTS];
} provider;

typedef struct {
    provider *provider;
    const char *type;
    EVP_PKEY *stock;
    bool is_public;
    modlane_rsa_key *rsa; /* NULL if the key is public, or out of modlane's range */
    const char *kernel;   /* of its private powers */
    atomic_uint references;
} key;

extern const OSSL_DISPATCH RSA_KEY_FUNCTIONS[], PSS_KEY_FUNCTIONS[], SIGNATURE_FUNCTIONS[];

/* Puts a status on the program's error queue. */
void raise_error(const provider *p, modlane_status status);

key *new_key(provider *p, const char *type);
key *share_key(key *k);
void release_key(key *k);
/* Gives a private stock key its modlane one, if it can have one. Returns k. */
key *adopt_key(key *k);

void *new_generation(provider *p, const char *type, int selection, const OSSL_PARAM *params);
OSSL_FUNC_keymgmt_gen_set_params_fn set_generation_params;
OSSL_FUNC_keymgmt_gen_settable_params_fn settable_generation_params;
OSSL_FUNC_keymgmt_gen_fn generate_key;
OSSL_FUNC_keymgmt_gen_cleanup_fn free_generation;

/* Writes a line to the operator's log, the first time in a process and whenever the count has doubled. */
void log_event(const key *k, event what, const char *detail);

#endif
