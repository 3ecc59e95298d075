/* Implicit rejection, as in Kario, "Implementation Guidance for the PKCS #1 RSA Cryptography Specification": the
 * message that a v1.5 ciphertext with bad padding decrypts to. */
#ifndef MLANE_RSA_REJECTION_H
#define MLANE_RSA_REJECTION_H

#include "rsa/batch.h"

enum { MLANE_SHA256_BYTES = 32 };

/* The message is the last *len <= `longest` of the slot's `size` bytes at `out`. False if the hash failed. */
bool mlane_synthesise_message(uint8_t *out, limb *len, size_t longest, const mlane_rsa_slot *slot,
                              const modlane_hash *sha256);

modlane_status mlane_check_sha256(const modlane_hash *hash);

#endif
