/* OpenSSL's tables of functions. */
#ifndef PROVIDER_DISPATCH_H
#define PROVIDER_DISPATCH_H

#include <openssl/core_dispatch.h>

/* A row of a table. The conditional makes the compiler check the function's type. */
#define DISPATCH(id, type, function) {OSSL_FUNC_##id, (void (*)(void))(1 ? (function) : (OSSL_FUNC_##type##_fn *)0)}

/* The row with that number, or else the last one, whose function is NULL. */
static inline const OSSL_DISPATCH *find_row(const OSSL_DISPATCH *table, int id) {
    while (table->function_id && table->function_id != id) table++;
    return table;
}

/* A function of a table, with its type. */
#define FUNCTION(table, id, type) OSSL_FUNC_##type(find_row(table, OSSL_FUNC_##id))
#define KEY_FUNCTION(table, id, type) FUNCTION(table, KEYMGMT_##id, keymgmt_##type)

#endif
