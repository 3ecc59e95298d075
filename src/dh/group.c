/* Groups, by name or from their parts. Everything here is public. */
#include "dh/group.h"

#include <string.h>

#include "base/bytes.h"
#include "modlane/prime.h"

/* All are safe primes, in which 2 is a square. */
static const struct {
    const char *name;
    modlane_bytes p;
} NAMED[] = {
#include "dh/generated/groups.inc"
};

/* Under a safe prime a short key is enough: the lengths of RFC 7919, appendix A, in whole bytes. */
static size_t short_key_len(size_t bits) {
    return bits <= 2048 ? 29 : bits <= 3072 ? 35 : bits <= 4096 ? 41 : bits <= 6144 ? 47 : bits <= 8192 ? 50 : 64;
}

static bool are_equal(modlane_bytes a, modlane_bytes b) { return a.len == b.len && !memcmp(a.data, b.data, a.len); }

static bool is_named(modlane_bytes p) {
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        if (are_equal(p, NAMED[i].p)) return true;
    }
    return false;
}

static modlane_bytes keep(uint8_t **room, modlane_bytes number) {
    modlane_bytes copy = {*room, number.len};
    if (number.len) memcpy(*room, number.data, number.len);
    *room += number.len;
    return copy;
}

static modlane_bytes keep_half(uint8_t **room, modlane_bytes number) {
    modlane_bytes half = {*room, number.len};
    for (size_t i = 0; i < number.len; i++)
        *(*room)++ = (uint8_t)((i ? number.data[i - 1] << 7 : 0) | number.data[i] >> 1);
    mlane_trim(&half);
    return half;
}

/* `room` has five times the length of p. */
static void keep_parts(modlane_dh_group *group, uint8_t *room, const modlane_dh_parts *parts) {
    group->parts.p = keep(&room, parts->p);
    group->parts.g = keep(&room, parts->g);
    modlane_bytes half = keep_half(&room, parts->p);
    bool is_safe = !parts->q.len || are_equal(parts->q, half);
    group->members = is_safe ? MLANE_DH_SQUARES : MLANE_DH_SUBGROUP;
    group->parts.q = is_safe ? half : keep(&room, parts->q);
    if (is_safe) {
        size_t len = short_key_len(group->p->bits);
        group->private_bound = (modlane_bytes){memset(room, 0xff, len), len};
    } else {
        group->private_bound = keep(&room, parts->q);
        room[-1] ^= 1; /* q - 1, if q is a prime */
    }
}

static modlane_status require_prime(const modlane_dh_group *group, modlane_bytes number, modlane_status refusal) {
    int32_t is_prime = 0;
    modlane_status status = modlane_prime_test(&is_prime, number.data, number.len, &group->p->options);
    return status ? status : is_prime ? MODLANE_OK : refusal;
}

static modlane_status check_group(modlane_dh_group *group, bool was_given_q) {
    const modlane_dh_parts *parts = &group->parts;
    bool is_known = is_named(parts->p);
    modlane_status status = is_known ? MODLANE_OK : require_prime(group, parts->p, MODLANE_ERR_DH_NOT_PRIME);
    if (!status && !(is_known && group->members == MLANE_DH_SQUARES)) {
        status = require_prime(group, parts->q, was_given_q ? MODLANE_ERR_DH_ORDER : MODLANE_ERR_DH_NOT_SAFE);
    }
    if (!status) status = mlane_dh_check_member(group, parts->g, MODLANE_ERR_DH_GENERATOR);
    if (status != MODLANE_ERR_DH_GENERATOR || was_given_q) return status;
    group->members = MLANE_DH_ALL;
    group->parts.q = (modlane_bytes){NULL, 0};
    return mlane_dh_check_member(group, parts->g, MODLANE_ERR_DH_GENERATOR);
}

static modlane_status check_sizes(modlane_dh_parts *parts) {
    if (mlane_is_missing(parts->p.data, parts->p.len) || mlane_is_missing(parts->g.data, parts->g.len) ||
        mlane_is_missing(parts->q.data, parts->q.len)) {
        return MODLANE_ERR_NULL;
    }
    size_t p_bits = mlane_trim(&parts->p), g_bits = mlane_trim(&parts->g), q_bits = mlane_trim(&parts->q);
    if (p_bits < MODLANE_DH_MIN_BITS || p_bits > MODLANE_DH_MAX_BITS) return MODLANE_ERR_DH_GROUP_SIZE;
    if (q_bits && (q_bits < MODLANE_DH_MIN_ORDER_BITS || q_bits >= p_bits)) return MODLANE_ERR_DH_ORDER;
    return g_bits <= p_bits ? MODLANE_OK : MODLANE_ERR_DH_GENERATOR;
}

modlane_status modlane_dh_group_new(modlane_dh_group **out, const modlane_dh_parts *parts,
                                    const modlane_options *options) {
    if (!out || !parts) return MODLANE_ERR_NULL;
    modlane_dh_parts trimmed = *parts;
    modlane_mod *p = NULL;
    modlane_status status = check_sizes(&trimmed);
    if (!status) status = modlane_mod_new(&p, trimmed.p.data, trimmed.p.len, options);
    if (status) return status;
    modlane_dh_group *group = mlane_allocate(&p->options.allocator, sizeof *group + 5 * trimmed.p.len);
    if (!group) {
        modlane_mod_free(p);
        return MODLANE_ERR_NO_MEMORY;
    }
    *group = (modlane_dh_group){.p = p};
    keep_parts(group, (uint8_t *)(group + 1), &trimmed);
    status = check_group(group, trimmed.q.len > 0);
    if (!status) status = modlane_fixed_base_new(&group->g, p, trimmed.g.data, trimmed.g.len, group->private_bound.len);
    if (status) {
        modlane_dh_group_free(group);
    } else {
        *out = group;
    }
    return status;
}

modlane_status modlane_dh_group_named(modlane_dh_group **out, const char *name, const modlane_options *options) {
    static const uint8_t TWO[] = {2};
    if (!out || !name) return MODLANE_ERR_NULL;
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        if (!strcmp(name, NAMED[i].name))
            return modlane_dh_group_new(out, &(modlane_dh_parts){.p = NAMED[i].p, .g = {TWO, 1}}, options);
    }
    return MODLANE_ERR_DH_GROUP_UNKNOWN;
}

void modlane_dh_group_free(modlane_dh_group *group) {
    if (!group) return;
    modlane_fixed_base_free(group->g);
    modlane_mod_free(group->p);
    mlane_release(group);
}

size_t modlane_dh_group_size(const modlane_dh_group *group) { return group ? group->parts.p.len : 0; }

size_t modlane_dh_private_size(const modlane_dh_group *group) { return group ? group->private_bound.len : 0; }

modlane_status modlane_dh_group_parts(const modlane_dh_group *group, modlane_dh_parts *out) {
    if (!group || !out) return MODLANE_ERR_NULL;
    *out = group->parts;
    return MODLANE_OK;
}
