/* For the provider, which links this library's objects, and whose keys are no EVP_PKEY. */
#ifndef MLANE_OPENSSL_KEY_IMPORT_H
#define MLANE_OPENSSL_KEY_IMPORT_H

#include <modlane/openssl.h>
#include <openssl/types.h>

/* A new copy of the part with that name of libcrypto's, or NULL if the key has none. */
typedef BIGNUM *mlane_openssl_part_fn(const void *key, const char *name);

modlane_status mlane_openssl_make_key(modlane_rsa_key **out, mlane_openssl_part_fn *part_of, const void *key,
                                      const modlane_options *options);

#endif
