/* modlane's way to do what a stock operation has been set to do. */
#ifndef PROVIDER_METHOD_H
#define PROVIDER_METHOD_H

#include "provider.h"

/* All zeros means that the settings have not been read. */
typedef struct {
    enum { METHOD_UNKNOWN, METHOD_STOCK, METHOD_RAW, METHOD_PADDED } kind;
    modlane_rsa_padding padding;
    modlane_hash *hash, *mask_hash;
} method;

/* Does nothing if they have been. */
void read_method(method *m, EVP_PKEY_CTX *stock, OSSL_LIB_CTX *library);
void forget_method(method *m);

/* `out` has the key's size. These fail with MODLANE_ERR_RSA_SCHEME for the stock method. */
modlane_status sign_by(const method *m, const modlane_rsa_key *rsa, uint8_t *out, modlane_bytes input);
modlane_status verify_by(const method *m, const modlane_rsa_key *rsa, modlane_bytes signature, modlane_bytes input);

#endif
