/* A new RSA key, a PSS signature with libcrypto's SHA-256, and two verdicts on it. */
#include <modlane/openssl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(modlane_status status) {
    if (status == MODLANE_OK) return;
    fprintf(stderr, "%s\n", modlane_status_message(status));
    exit(1);
}

int main(void) {
    modlane_rsa_key *key = NULL;
    modlane_hash *sha256 = NULL;
    check(modlane_rsa_key_generate(&key, 2048, NULL, 0, NULL));
    check(modlane_openssl_hash_new(&sha256, "sha256"));
    const modlane_rsa_padding pss = {.scheme = MODLANE_RSA_PSS, .hash = sha256, .salt_len = MODLANE_RSA_SALT_AUTO};

    const modlane_bytes message = {(const uint8_t *)"hello", 5};
    uint8_t digest[32], signature[256];
    check(sha256->digest(sha256->context, digest, &message, 1) ? MODLANE_ERR_HASH_FAILED : MODLANE_OK);
    check(modlane_rsa_sign(key, signature, sizeof signature, digest, sizeof digest, &pss));
    puts(modlane_status_message(modlane_rsa_verify(key, signature, sizeof signature, digest, sizeof digest, &pss)));
    digest[0] ^= 1;
    puts(modlane_status_message(modlane_rsa_verify(key, signature, sizeof signature, digest, sizeof digest, &pss)));

    modlane_openssl_hash_free(sha256);
    modlane_rsa_key_free(key);
    return 0;
}
