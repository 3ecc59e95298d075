#include <string.h>

#include "trial.h"

enum { V15_OVERHEAD = 11, PSS_ZEROS = 8, PSS_TRAILER = 0xbc };

/* Unless it `fits`, the key is too short for the padding. */
static void compare(const trial *t, const modlane_rsa_padding *padding, modlane_bytes digest, bool fits) {
    modlane_bytes signature = seal(t, t->key->d);
    /* libcrypto takes some short signatures, against RFC 8017. */
    bool is_valid = signature.len == t->key->size &&
                    EVP_PKEY_verify(t->context, signature.data, signature.len, digest.data, digest.len) > 0;
    REACH(2 * t->scheme + is_valid, t->key->bits, t->hash->size);
    if (is_valid) REACH(t->key->bits, padding->salt_len);
    CHECK(modlane_rsa_verify(t->key->ours, signature.data, signature.len, digest.data, digest.len, padding) ==
          (is_valid ? MODLANE_OK
           : fits   ? MODLANE_ERR_RSA_BAD_SIGNATURE
                    : MODLANE_ERR_RSA_KEY_TOO_SHORT));
}

static modlane_bytes take_digest(size_t len) { return (modlane_bytes){bytes_of(take_number(8 * len), len), len}; }

/* The encoding is the last `len` bytes of the block. */
static void encode_pss(const trial *t, size_t len, size_t salt_len, modlane_bytes digest) {
    uint8_t *end = t->block + t->key->size, *start = end - len, *seed = end - 1 - digest.len, *salt = seed - salt_len;
    size_t hashed_len = PSS_ZEROS + digest.len + salt_len;
    uint8_t *hashed = memset(borrow(hashed_len), 0, PSS_ZEROS);
    memcpy(salt, take_digest(salt_len).data, salt_len);
    memcpy(hashed + PSS_ZEROS, digest.data, digest.len);
    memcpy(hashed + PSS_ZEROS + digest.len, salt, salt_len);
    CHECK(EVP_Digest(hashed, hashed_len, seed, NULL, t->hash->theirs, NULL));
    salt[-1] = 1;
    end[-1] = PSS_TRAILER;
    damage(t, (size_t)(salt - 1 - t->block));
    mask(t, start, (size_t)(seed - start), (modlane_bytes){seed, digest.len});
    *start &= (uint8_t)(0xff >> (8 * len + 1 - t->key->bits));
    if (take(16) == 15) t->block[0] |= (uint8_t)(1 << (t->key->bits - 1) % 8); /* the bit that only n may have */
}

void check_pss(const trial *t) {
    modlane_bytes digest = take_digest(t->hash->size);
    size_t len = (t->key->bits + 6) / 8, salt_lens = len > digest.len + 1 ? len - digest.len - 1 : 0;
    size_t salt_len = !salt_lens ? 0 : take(4) ? take(salt_lens) : salt_lens - 1, asked = take(4);
    size_t ours[] = {salt_len, MODLANE_RSA_SALT_AUTO, MODLANE_RSA_SALT_LONGEST, take(salt_lens + 2)};
    int theirs[] = {(int)ours[0], RSA_PSS_SALTLEN_AUTO, RSA_PSS_SALTLEN_MAX, (int)ours[3]};
    CHECK(EVP_PKEY_verify_init(t->context) > 0 && EVP_PKEY_CTX_set_rsa_padding(t->context, RSA_PKCS1_PSS_PADDING) > 0);
    CHECK(EVP_PKEY_CTX_set_signature_md(t->context, t->hash->theirs) > 0);
    CHECK(EVP_PKEY_CTX_set_rsa_mgf1_md(t->context, t->mask_hash->theirs) > 0);
    CHECK(EVP_PKEY_CTX_set_rsa_pss_saltlen(t->context, theirs[asked]) > 0);
    if (salt_lens) encode_pss(t, len, salt_len, digest);
    compare(t, &(modlane_rsa_padding){MODLANE_RSA_PSS, t->hash->ours, t->mask_hash->ours, .salt_len = ours[asked]},
            digest, salt_lens && theirs[asked] < (int)salt_lens);
}

void check_v15_signature(const trial *t) {
    size_t size = t->key->size;
    const modlane_hash *hash = take(4) ? t->hash->ours : NULL;
    modlane_bytes digest = take_digest(hash ? hash->size : 1 + take(size - V15_OVERHEAD));
    size_t prefix_len = hash ? hash->prefix.len : 0, len = prefix_len + digest.len;
    CHECK(EVP_PKEY_verify_init(t->context) > 0 && EVP_PKEY_CTX_set_rsa_padding(t->context, RSA_PKCS1_PADDING) > 0);
    CHECK(!hash || EVP_PKEY_CTX_set_signature_md(t->context, t->hash->theirs) > 0);
    if (len + 3 <= size) {
        /* A verifier that parses may overlook bytes after the digest. */
        size_t start = size - len - (take(8) == 7 ? take(size - len - 2) : 0);
        memset(t->block + 2, 0xff, start - 3);
        t->block[1] = 1;
        if (hash) memcpy(t->block + start, hash->prefix.data, prefix_len);
        memcpy(t->block + start + prefix_len, digest.data, digest.len);
        damage(t, start - 1);
    }
    compare(t, &(modlane_rsa_padding){MODLANE_RSA_PKCS1, .hash = hash}, digest, len + V15_OVERHEAD <= size);
}
