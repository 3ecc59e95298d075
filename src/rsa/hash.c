#include "rsa/hash.h"

#include "base/bytes.h"
#include "base/memory.h"

static modlane_status check_hash(const modlane_hash *hash) {
    if (!hash) return MODLANE_OK;
    if (!hash->digest || mlane_is_missing(hash->prefix.data, hash->prefix.len)) return MODLANE_ERR_NULL;
    return hash->size && hash->size <= MODLANE_MAX_HASH_BYTES ? MODLANE_OK : MODLANE_ERR_HASH_SIZE;
}

modlane_status mlane_check_padding(const modlane_rsa_padding *padding, int32_t other_scheme) {
    if (!padding || mlane_is_missing(padding->label.data, padding->label.len)) return MODLANE_ERR_NULL;
    if (padding->scheme != MODLANE_RSA_PKCS1 && padding->scheme != other_scheme) return MODLANE_ERR_RSA_SCHEME;
    /* Whoever gives a label counts on it being checked. */
    if (padding->label.len && padding->scheme != MODLANE_RSA_OAEP) return MODLANE_ERR_RSA_LABEL;
    if (padding->scheme == other_scheme && !padding->hash) return MODLANE_ERR_NULL;
    modlane_status status = check_hash(padding->hash);
    return status ? status : check_hash(padding->mask_hash);
}

bool mlane_apply_mask(const modlane_rsa_padding *padding, uint8_t *data, size_t len, modlane_bytes seed) {
    const modlane_hash *hash = padding->mask_hash ? padding->mask_hash : padding->hash;
    uint8_t mask[MODLANE_MAX_HASH_BYTES], counter[4];
    bool has_hashed = true;
    for (limb block = 0; has_hashed && len; block++) {
        mlane_to_bytes(counter, sizeof counter, &block, 1);
        has_hashed = mlane_hash(hash, mask, (modlane_bytes[]){seed, {counter, sizeof counter}}, 2);
        for (size_t i = 0; has_hashed && i < hash->size && len; i++, len--) *data++ ^= mask[i];
    }
    mlane_wipe(mask, sizeof mask);
    return has_hashed;
}
