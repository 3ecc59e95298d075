/* An OpenSSL provider of RSA signatures.
 *
 * The "host" is the libcrypto that loads this module, which may be another than the one that the module links. Each key
 * and each operation wraps one of the host's default provider, the "stock" one, and calls its functions directly. That
 * provider parses every parameter and does whatever modlane does not, so the two agree in any version. */
#ifndef PROVIDER_H
#define PROVIDER_H

#include <modlane/openssl.h>
#include <pthread.h>

#include "dispatch.h"
#include "host.h"

typedef enum { SIGNED, PASSED_ON, DECLINED_KEY, TAKEN_IN_DOUBT, EVENTS } event;
typedef enum { RSA_TYPE, PSS_TYPE, KEY_TYPES } key_type;
enum { MOST_KEY_FUNCTIONS = 20 };

typedef struct {
    host host;

    /* Filled in once, by the first query that finds the stock provider. */
    pthread_mutex_t lock;
    void *stock; /* its context */
    const OSSL_DISPATCH *stock_keys[KEY_TYPES], *stock_signature;
    OSSL_DISPATCH key_functions[KEY_TYPES][MOST_KEY_FUNCTIONS];
    OSSL_ALGORITHM keys[KEY_TYPES + 1];

    char *log_path; /* or NULL */
    atomic_long counted_process;
    atomic_ulong counts[EVENTS];
} provider;

typedef struct {
    provider *provider;
    const OSSL_DISPATCH *functions; /* the stock provider's, for this type of key */
    void *stock;
    modlane_rsa_key *rsa; /* NULL if the stock provider does all of this key's work */
    const char *kernel;   /* of its private powers */
    atomic_uint references;
} key;

/* The reasons for errors that are no status of the library. */
enum { KEY_REFUSED = 1000, EXPORT_REFUSED };

/* keys.c */

extern const OSSL_DISPATCH KEY_FUNCTIONS[KEY_TYPES][MOST_KEY_FUNCTIONS];
/* Owns `stock`, even on failure. */
key *wrap_key(provider *p, const OSSL_DISPATCH *functions, void *stock);
key *share_key(key *k);
void release_key(key *k);
bool get_key_params(const key *k, OSSL_PARAM *params);

/* admission.c */

/* Whether to take a key that the stock one of `k` has just imported. Otherwise the reason is on the error queue. */
bool admit_key(const key *k, int selection);
/* Gives a private stock key its modlane one, if it can have one. Returns k, which may be NULL. */
key *adopt_key(key *k);
/* Says that OpenSSL may be giving our key manager to callers that asked for any. */
void suspect_handing_out(void);

/* generation.c */

void *new_generation(provider *p, key_type type, int selection, const OSSL_PARAM *params);
const OSSL_PARAM *settable_generation_params(const provider *p, key_type type);
OSSL_FUNC_keymgmt_gen_set_params_fn set_generation_params;
OSSL_FUNC_keymgmt_gen_fn generate_key;
OSSL_FUNC_keymgmt_gen_cleanup_fn free_generation;

/* signature.c */

extern const OSSL_DISPATCH SIGNATURE_FUNCTIONS[];

/* log.c */

/* Writes a line to the operator's log, the first time in a process and whenever the count has doubled. */
void log_event(const key *k, event what, const char *detail);

#endif
