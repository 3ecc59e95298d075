/* Hashes and key files through OpenSSL 3's libcrypto. This is a library of its own, libmodlane-openssl. Its calls leave
 * nothing on OpenSSL's error queue. */
#ifndef MODLANE_OPENSSL_H
#define MODLANE_OPENSSL_H

#include <modlane.h>

#define MODLANE_MAX_KEY_FILE_BYTES 1048576

struct evp_md_st;   /* EVP_MD */
struct evp_pkey_st; /* EVP_PKEY */

/* By any name that libcrypto knows, such as "sha256", "SHA3-384" or "MD5-SHA1". Threads can share it. */
MODLANE_API modlane_status modlane_openssl_hash_new(modlane_hash **out, const char *name);
/* From a digest that you have fetched, of which it keeps a reference. */
MODLANE_API modlane_status modlane_openssl_hash_import(modlane_hash **out, struct evp_md_st *md);
MODLANE_API void modlane_openssl_hash_free(modlane_hash *hash);

/* What a key of type RSA-PSS allows. The caller has to keep to it: a modlane_rsa_key itself takes any padding. */
typedef struct {
    int32_t is_pss;               /* 1 if it is for PSS signatures alone */
    char hash[32], mask_hash[32]; /* the only ones allowed, or empty */
    size_t min_salt_len;
} modlane_key_limits;

/* From the content of a PEM, DER or PKCS #12 file: its first private RSA key, or else its first public one, which may
 * be in a certificate. `password` may be NULL. With `limits` NULL, an RSA-PSS key is refused. */
MODLANE_API modlane_status modlane_openssl_key_read(modlane_rsa_key **out, modlane_key_limits *limits,
                                                    const uint8_t *file, size_t file_len, const char *password,
                                                    const modlane_options *options);

/* The same from a libcrypto key, and back to a new one of type RSA. A private key needs its primes to go back. */
MODLANE_API modlane_status modlane_openssl_key_import(modlane_rsa_key **out, modlane_key_limits *limits,
                                                      const struct evp_pkey_st *key, const modlane_options *options);
MODLANE_API modlane_status modlane_openssl_key_export(struct evp_pkey_st **out, const modlane_rsa_key *key);

#endif
