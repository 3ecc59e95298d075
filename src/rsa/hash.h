/* What the paddings do with the caller's hash. A false result means that it failed. */
#ifndef MLANE_RSA_HASH_H
#define MLANE_RSA_HASH_H

#include "base/limb.h"
#include "modlane/padding.h"

/* For an operation that takes v1.5 and one other scheme. The other needs a hash, and v1.5 may have one. */
modlane_status mlane_check_padding(const modlane_rsa_padding *padding, int32_t other_scheme);

static inline bool mlane_hash(const modlane_hash *hash, uint8_t *out, const modlane_bytes *pieces, size_t count) {
    return !hash->digest(hash->context, out, pieces, count);
}

/* data ^= MGF1(seed), with the padding's mask hash. They do not overlap. */
bool mlane_apply_mask(const modlane_rsa_padding *padding, uint8_t *data, size_t len, modlane_bytes seed);

#endif
