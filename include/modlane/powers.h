/* Products of powers, and powers of a fixed base. Limits and `_vartime` are as in mod.h. */
#ifndef MODLANE_POWERS_H
#define MODLANE_POWERS_H

#include "mod.h"

typedef struct {
    modlane_bytes base, exp;
} modlane_power;

/* The product of any number of powers, which share their squarings. The product of none is 1. */
MODLANE_API modlane_status modlane_mod_pow_product(const modlane_mod *mod, uint8_t *out, size_t out_len,
                                                   const modlane_power *powers, size_t count);
MODLANE_API modlane_status modlane_mod_pow_product_vartime(const modlane_mod *mod, uint8_t *out, size_t out_len,
                                                           const modlane_power *powers, size_t count);

typedef struct modlane_fixed_base modlane_fixed_base;

/* A base with a table, of up to 512 KiB, for exponents that fit `max_exp_len` bytes. `mod` must outlive it. */
MODLANE_API modlane_status modlane_fixed_base_new(modlane_fixed_base **out, const modlane_mod *mod, const uint8_t *base,
                                                  size_t base_len, size_t max_exp_len);
MODLANE_API void modlane_fixed_base_free(modlane_fixed_base *base);

MODLANE_API modlane_status modlane_fixed_base_pow(const modlane_fixed_base *base, uint8_t *out, size_t out_len,
                                                  const uint8_t *exp, size_t exp_len);
MODLANE_API modlane_status modlane_fixed_base_pow_vartime(const modlane_fixed_base *base, uint8_t *out, size_t out_len,
                                                          const uint8_t *exp, size_t exp_len);

#endif
