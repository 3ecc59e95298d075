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
    modlane_rsa_key *rsa;
    const char *kernel; /* of its private powers */
    atomic_uint references;
} key;

extern const OSSL_DISPATCH RSA_KEY_FUNCTIONS[], PSS_KEY_FUNCTIONS[], SIGNATURE_FUNCTIONS[];

/* Puts a status on the program's error queue. */
void raise_error(const provider *p, modlane_status status);

key *share_key(key *k);
void release_key(key *k);

/* Writes a line to the operator's log, the first time in a process and whenever the count has doubled. */
void log_event(const key *k, event what, const char *detail);

#endif
