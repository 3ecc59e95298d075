/* A plain model of implicit rejection, on libcrypto's HMAC. */
#include <openssl/hmac.h>
#include <string.h>

#include "trial.h"

enum { DIGEST = 32, CANDIDATES = 128 };

static uint8_t *expand(const uint8_t key[DIGEST], const char *label, size_t len) {
    uint8_t *out = borrow(len + DIGEST), input[16] = {0};
    size_t end = 2 + strlen(label);
    memcpy(input + 2, label, end - 2);
    input[end] = (uint8_t)(8 * len >> 8);
    input[end + 1] = (uint8_t)(8 * len);
    for (size_t done = 0; done < len; done += DIGEST, input[1]++)
        CHECK(HMAC(SHA256_PAIR->theirs, key, DIGEST, input, end + 2, out + done, NULL));
    return out;
}

modlane_bytes synthetic_message(const key_pair *key, modlane_bytes ciphertext) {
    uint8_t hashed_d[DIGEST], derived[DIGEST];
    const uint8_t *padded = bytes_of(number_of(ciphertext.data, ciphertext.len), key->size);
    CHECK(EVP_Digest(bytes_of(key->d, key->size), key->size, hashed_d, NULL, SHA256_PAIR->theirs, NULL));
    CHECK(HMAC(SHA256_PAIR->theirs, hashed_d, DIGEST, padded, key->size, derived, NULL));

    const uint8_t *candidates = expand(derived, "length", 2 * CANDIDATES);
    size_t bound = key->size - 10, range = 1, len = 0;
    while (range <= bound) range *= 2;
    for (size_t i = 0; i < CANDIDATES; i++) {
        size_t candidate = (256U * candidates[2 * i] + candidates[2 * i + 1]) % range;
        if (candidate < bound) len = candidate;
    }
    return (modlane_bytes){expand(derived, "message", key->size) + key->size - len, len};
}
