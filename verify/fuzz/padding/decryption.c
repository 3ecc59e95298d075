#include <string.h>

#include "trial.h"

enum { V15_OVERHEAD = 11 };

static const modlane_bytes REFUSED = {NULL, 0};

static modlane_bytes their_message(const trial *t, modlane_bytes ciphertext) {
    size_t len = t->key->size;
    uint8_t *message = borrow(len);
    bool is_ok = EVP_PKEY_decrypt(t->context, message, &len, ciphertext.data, ciphertext.len) > 0;
    REACH(t->scheme, t->key->bits, is_ok ? len : SIZE_MAX);
    return is_ok ? (modlane_bytes){message, len} : REFUSED;
}

static void compare(const trial *t, const modlane_rsa_padding *padding, size_t longest, modlane_bytes ciphertext,
                    modlane_bytes expected) {
    uint8_t *out = borrow(longest);
    size_t len = SIZE_MAX;
    modlane_status status =
        modlane_rsa_decrypt(t->key->ours, out, longest, &len, ciphertext.data, ciphertext.len, padding);
    if (!expected.data) {
        CHECK(status == MODLANE_ERR_RSA_DECRYPTION && len == SIZE_MAX && is_untouched(out, longest));
        return;
    }
    CHECK(!status && len == expected.len && !memcmp(out, expected.data, len));
    CHECK(!bits_in(number_of(out + len, longest - len)));
}

/* Ends the block with a message of up to `longest` bytes, and returns the place before it. */
static size_t place_message(const trial *t, size_t longest) {
    size_t len = take(2) ? take(longest + 1) : longest - take(4) % (longest + 1);
    memcpy(t->block + t->key->size - len, bytes_of(take_number(8 * len), len), len);
    return t->key->size - len - 1;
}

static void encode_oaep(const trial *t, size_t longest, modlane_bytes label) {
    size_t seed_len = t->hash->size, rest_len = t->key->size - 1 - seed_len, separator = place_message(t, longest);
    uint8_t *seed = t->block + 1, *rest = seed + seed_len;
    memset(seed, (int)take(256), seed_len);
    CHECK(EVP_Digest(label.data, label.len, rest, NULL, t->hash->theirs, NULL));
    t->block[separator] = 1;
    damage(t, separator);
    mask(t, rest, rest_len, (modlane_bytes){seed, seed_len});
    mask(t, seed, seed_len, (modlane_bytes){rest, rest_len});
}

void check_oaep(const trial *t) {
    size_t label_len = take(4), size = t->key->size, overhead = 2 * t->hash->size + 2;
    modlane_rsa_padding padding = {MODLANE_RSA_OAEP, t->hash->ours, t->mask_hash->ours,
                                   .label = {take_bytes(label_len), label_len}};
    if (size < overhead) {
        CHECK(modlane_rsa_decrypt(t->key->ours, borrow(size), size, &(size_t){0}, t->block, size, &padding) ==
              MODLANE_ERR_RSA_KEY_TOO_SHORT);
        return;
    }
    CHECK(EVP_PKEY_decrypt_init(t->context) > 0 &&
          EVP_PKEY_CTX_set_rsa_padding(t->context, RSA_PKCS1_OAEP_PADDING) > 0);
    CHECK(EVP_PKEY_CTX_set_rsa_oaep_md(t->context, t->hash->theirs) > 0);
    CHECK(EVP_PKEY_CTX_set_rsa_mgf1_md(t->context, t->mask_hash->theirs) > 0);
    CHECK(!label_len || EVP_PKEY_CTX_set0_rsa_oaep_label(t->context, OPENSSL_memdup(padding.label.data, label_len),
                                                         (int)label_len) > 0);
    encode_oaep(t, size - overhead, padding.label);
    modlane_bytes ciphertext = seal(t, t->key->e);
    /* libcrypto takes a short ciphertext, against RFC 8017. */
    compare(t, &padding, size - overhead, ciphertext, ciphertext.len == size ? their_message(t, ciphertext) : REFUSED);
}

void check_v15_decryption(const trial *t) {
    size_t size = t->key->size;
    memset(t->block + 2, 1 + (int)take(255), size - 2);
    t->block[1] = 2;
    size_t separator = place_message(t, size - V15_OVERHEAD + 2); /* so the padding may be too short */
    t->block[separator] = 0;
    damage(t, separator);
    modlane_bytes ciphertext = seal(t, t->key->e), expected = REFUSED;

    CHECK(EVP_PKEY_decrypt_init(t->context) > 0 && EVP_PKEY_CTX_set_rsa_padding(t->context, RSA_PKCS1_PADDING) > 0);
    if (ciphertext.len && ciphertext.len <= size &&
        mpz_cmp(number_of(ciphertext.data, ciphertext.len), t->key->n) < 0) {
        expected = their_message(t, ciphertext);
        /* Before 3.2, libcrypto reports bad padding. */
        if (!expected.data) expected = synthetic_message(t->key, ciphertext);
    }
    compare(t, &(modlane_rsa_padding){MODLANE_RSA_PKCS1, .hash = SHA256_PAIR->ours}, size - V15_OVERHEAD, ciphertext,
            expected);
}
