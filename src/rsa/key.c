#include "rsa/key.h"

mlane_task mlane_rsa_private_task(const modlane_rsa_key *key, size_t factor, mlane_preference preferred, limb *split) {
    const mlane_rsa_factor *f = &key->factors[factor];
    return (mlane_task){.modulus = &f->modulus,
                        .preferred = mlane_prefer(preferred, key->n->options.preferred),
                        .prepared = &key->first_group,
                        .exponent = {f->exponent, 8 * bytes_for_bits(f->modulus.bits)},
                        .value = split ? split + f->offset : NULL};
}

void modlane_rsa_key_free(modlane_rsa_key *key) {
    if (key) modlane_mod_free(key->n);
    mlane_release(key);
}

size_t modlane_rsa_key_bits(const modlane_rsa_key *key) { return key ? key->n->bits : 0; }

size_t modlane_rsa_key_size(const modlane_rsa_key *key) { return bytes_for_bits(modlane_rsa_key_bits(key)); }

modlane_status modlane_rsa_key_parts(const modlane_rsa_key *key, modlane_rsa_parts *out) {
    if (!key || !out) return MODLANE_ERR_NULL;
    *out = key->parts;
    return MODLANE_OK;
}
