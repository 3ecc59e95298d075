/* Finite-field Diffie-Hellman. A group and a peer's value are public. An output must hold p, and is left-padded as
 * any result is; RFC 7919 and TLS 1.3 want exactly modlane_dh_group_size bytes. */
#ifndef MODLANE_DH_H
#define MODLANE_DH_H

#include "options.h"

#define MODLANE_DH_MIN_BITS 1024
#define MODLANE_DH_MAX_BITS 16384
#define MODLANE_DH_MIN_ORDER_BITS 160

typedef struct modlane_dh_group modlane_dh_group;

/* q is the order of g, a prime. It may be empty if (p - 1)/2 is prime, and g is then any number from 2 to p - 2. */
typedef struct {
    modlane_bytes p, g, q;
} modlane_dh_parts;

/* RFC 7919's "ffdhe2048", 3072, 4096, 6144 and 8192, and RFC 3526's "modp_1536", 2048, 3072, 4096, 6144 and 8192. */
MODLANE_API modlane_status modlane_dh_group_named(modlane_dh_group **out, const char *name,
                                                  const modlane_options *options);

/* Checks the group in full, which takes two tests of primality unless p is that of a named group. */
MODLANE_API modlane_status modlane_dh_group_new(modlane_dh_group **out, const modlane_dh_parts *parts,
                                                const modlane_options *options);
MODLANE_API void modlane_dh_group_free(modlane_dh_group *group);

/* The length in bytes of p, and of a new private key; 0 for NULL. */
MODLANE_API size_t modlane_dh_group_size(const modlane_dh_group *group);
MODLANE_API size_t modlane_dh_private_size(const modlane_dh_group *group);

/* Views into the group, with no leading zeros. q is empty if the order of g is p - 1. */
MODLANE_API modlane_status modlane_dh_group_parts(const modlane_dh_group *group, modlane_dh_parts *out);

/* A new private key. Its bits are at least twice the group's strength, or it is uniform below q. */
MODLANE_API modlane_status modlane_dh_generate(const modlane_dh_group *group, uint8_t *out, size_t out_len);

/* g^private_key. A private key from elsewhere may have any length. */
MODLANE_API modlane_status modlane_dh_public(const modlane_dh_group *group, uint8_t *out, size_t out_len,
                                             const uint8_t *private_key, size_t private_key_len);

/* peer^private_key, for a peer's value from 2 to p - 2 that is a power of g. */
MODLANE_API modlane_status modlane_dh_derive(const modlane_dh_group *group, uint8_t *out, size_t out_len,
                                             const uint8_t *private_key, size_t private_key_len, const uint8_t *peer,
                                             size_t peer_len);

#endif
