/* RSA signatures and encryption, as in RFC 8017. A signature or a ciphertext has modlane_rsa_key_size bytes. */
#ifndef MODLANE_PADDING_H
#define MODLANE_PADDING_H

#include "rsa.h"

#define MODLANE_MAX_HASH_BYTES 64

/* A hash function, from a library of your choice. modlane/openssl.h offers libcrypto's. */
typedef struct {
    size_t size; /* of a digest: 1 to MODLANE_MAX_HASH_BYTES */
    /* What precedes the digest in its DER DigestInfo, for PKCS #1 v1.5 signatures. Empty for TLS's MD5-SHA1. */
    modlane_bytes prefix;
    /* Hashes the pieces, one after another, and returns 0, or anything else to fail. They may be secret. */
    int (*digest)(void *context, uint8_t *out, const modlane_bytes *pieces, size_t count);
    void *context;
} modlane_hash;

enum {
    MODLANE_RSA_PKCS1 = 1, /* v1.5: signatures and encryption */
    MODLANE_RSA_PSS = 2,   /* signatures */
    MODLANE_RSA_OAEP = 3   /* encryption */
};

/* Signs with a salt as long as the digest, or as fits the key, and verifies a salt of any length. */
#define MODLANE_RSA_SALT_AUTO SIZE_MAX
/* The longest salt that fits the key. */
#define MODLANE_RSA_SALT_LONGEST (SIZE_MAX - 1)

typedef struct {
    int32_t scheme;
    /* v1.5 signatures take NULL to sign the input as it is. v1.5 decryption needs SHA-256, and encryption none. */
    const modlane_hash *hash;
    const modlane_hash *mask_hash; /* for MGF1 in PSS and OAEP; NULL means `hash` */
    size_t salt_len;               /* PSS */
    modlane_bytes label;           /* OAEP */
} modlane_rsa_padding;

/* Both take the message's digest. A signature that is wrong in any way gets MODLANE_ERR_RSA_BAD_SIGNATURE. */
MODLANE_API modlane_status modlane_rsa_sign(const modlane_rsa_key *key, uint8_t *out, size_t out_len,
                                            const uint8_t *digest, size_t digest_len,
                                            const modlane_rsa_padding *padding);
MODLANE_API modlane_status modlane_rsa_verify(const modlane_rsa_key *key, const uint8_t *signature,
                                              size_t signature_len, const uint8_t *digest, size_t digest_len,
                                              const modlane_rsa_padding *padding);

/* A message has at most the key's size less 11 bytes with v1.5, and less two digests and 2 bytes with OAEP. */
MODLANE_API modlane_status modlane_rsa_encrypt(const modlane_rsa_key *key, uint8_t *out, size_t out_len,
                                               const uint8_t *message, size_t message_len,
                                               const modlane_rsa_padding *padding);

/* `out` must hold the longest message. It gets this one, and then zeros to that length. *message_len is secret.
 * Every failure that the ciphertext causes is MODLANE_ERR_RSA_DECRYPTION, after the same work.
 *
 * With v1.5, bad padding is no failure: the message is then pseudorandom ("implicit rejection"). It depends on the
 * ciphertext and on d as it was given, and is the one that OpenSSL 3.2 returns. */
MODLANE_API modlane_status modlane_rsa_decrypt(const modlane_rsa_key *key, uint8_t *out, size_t out_len,
                                               size_t *message_len, const uint8_t *ciphertext, size_t ciphertext_len,
                                               const modlane_rsa_padding *padding);

/* The same in batches. A job's `in` is the digest to sign, the signature, the message or the ciphertext. Verifying
 * ignores `out`. `digests` and `message_lens` have an entry for each job. */
MODLANE_API modlane_status modlane_rsa_sign_batch(modlane_rsa_job *jobs, size_t count,
                                                  const modlane_rsa_padding *padding, const modlane_options *options);
MODLANE_API modlane_status modlane_rsa_verify_batch(modlane_rsa_job *jobs, const modlane_bytes *digests, size_t count,
                                                    const modlane_rsa_padding *padding, const modlane_options *options);
MODLANE_API modlane_status modlane_rsa_encrypt_batch(modlane_rsa_job *jobs, size_t count,
                                                     const modlane_rsa_padding *padding,
                                                     const modlane_options *options);
MODLANE_API modlane_status modlane_rsa_decrypt_batch(modlane_rsa_job *jobs, size_t *message_lens, size_t count,
                                                     const modlane_rsa_padding *padding,
                                                     const modlane_options *options);

#endif
