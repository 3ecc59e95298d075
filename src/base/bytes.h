/* Between big-endian bytes and limbs. */
#ifndef MLANE_BYTES_H
#define MLANE_BYTES_H

#include "base/limb.h"
#include "modlane/base.h"

static inline bool mlane_is_missing(const void *data, size_t len) { return !data && len; }

/* Checks an input's pointer and length; `too_large` names it in the status. */
modlane_status mlane_check_operand(const uint8_t *data, size_t len, modlane_status too_large);

/* Checks that an output holds `bits` bits. */
modlane_status mlane_check_output(const uint8_t *out, size_t out_len, size_t bits);

/* Drops the leading zeros of a number whose bit length is public, and returns that length, or SIZE_MAX if it is
 * past any limit. */
size_t mlane_trim(modlane_bytes *number);

/* Both cut or pad with zeros at the top. */
void mlane_from_bytes(limb *r, size_t n, const uint8_t *in, size_t len);
void mlane_to_bytes(uint8_t *out, size_t len, const limb *a, size_t n);

/* Masks: whether the conversion would cut nothing but zeros. */
limb mlane_bytes_fit(const uint8_t *in, size_t len, size_t kept_len);
limb mlane_limbs_fit(const limb *a, size_t n, size_t kept_len);

limb mlane_bytes_equal(const uint8_t *a, const uint8_t *b, size_t len); /* a mask */

#endif
