/* The padding that the options ask for and the key allows. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "request.h"

static int32_t choose_scheme(const request *r, const modlane_key_limits *limits) {
    bool signs = r->action == SIGN || r->action == VERIFY;
    const char *name = r->settings[PADDING], *modern = signs ? "pss" : "oaep";
    if (!name) name = signs && !limits->is_pss ? "pkcs1" : modern;
    bool is_modern = !strcasecmp(name, modern);
    if (!is_modern && strcasecmp(name, "pkcs1") != 0) {
        fail("%s takes --padding pkcs1 or %s, not '%s'", signs ? "a signature" : "encryption", modern, name);
    }
    if (limits->is_pss && !(signs && is_modern))
        fail("%s: %s", r->settings[KEY], modlane_status_message(MODLANE_ERR_KEY_PSS_ONLY));
    return !is_modern ? MODLANE_RSA_PKCS1 : signs ? MODLANE_RSA_PSS : MODLANE_RSA_OAEP;
}

static modlane_hash *hash_named(const char *name) {
    modlane_hash *hash = NULL;
    modlane_status status = modlane_openssl_hash_new(&hash, name);
    if (status) fail("%s: %s; try sha256, sha384, sha512 or sha3-256", name, modlane_status_message(status));
    return hash;
}

/* A hash has several names, and one prefix. */
static modlane_hash *allowed_hash(const char *option, const char *name, const char *only) {
    modlane_hash *hash = hash_named(name), *allowed = hash_named(*only ? only : name);
    if (hash->prefix.len != allowed->prefix.len ||
        (*only && memcmp(hash->prefix.data, allowed->prefix.data, hash->prefix.len) != 0)) {
        fail("this RSA-PSS key allows only %s %s, not %s", option, only, name);
    }
    modlane_openssl_hash_free(allowed);
    return hash;
}

static size_t choose_salt_len(const char *given, const modlane_key_limits *limits) {
    if (!given) return *limits->hash ? limits->min_salt_len : MODLANE_RSA_SALT_AUTO;
    char *end = NULL;
    size_t len = strtoul(given, &end, 10);
    if (!isdigit((unsigned char)*given) || *end || len > MODLANE_RSA_MAX_BITS / 8)
        fail("--salt-length takes a count of bytes that fits the key, not '%s'", given);
    if (len < limits->min_salt_len)
        fail("this RSA-PSS key needs a --salt-length of at least %zu", limits->min_salt_len);
    return len;
}

static const char *first_of(const char *given, const char *only, const char *usual) {
    return given ? given : *only ? only : usual;
}

chosen_padding choose_padding(const request *r, const modlane_key_limits *limits) {
    int32_t scheme = choose_scheme(r, limits);
    if (scheme != MODLANE_RSA_PSS && r->settings[SALT_LENGTH]) fail("--salt-length goes with --padding pss");
    if (scheme == MODLANE_RSA_PKCS1 && r->settings[MASK_HASH]) fail("--mask-hash goes with --padding pss or oaep");
    chosen_padding c = {.hash_name = first_of(r->settings[HASH], limits->hash, "sha256")};
    if (scheme == MODLANE_RSA_PKCS1 && r->action == DECRYPT) c.hash_name = "sha256"; /* for implicit rejection */
    c.hash = allowed_hash("--hash", c.hash_name, limits->hash);
    c.mask_hash = allowed_hash("--mask-hash", first_of(r->settings[MASK_HASH], limits->mask_hash, c.hash_name),
                               limits->mask_hash);
    c.padding = (modlane_rsa_padding){scheme, c.hash, c.mask_hash,
                                      .salt_len = choose_salt_len(r->settings[SALT_LENGTH], limits)};
    return c;
}
