/* The stops on RSA, primes and groups. */
#include <string.h>

#include "stops.h"

enum { RSA_JOBS = 2, KEY_BYTES = 512 };

static modlane_rsa_key *new_key(modlane_rsa_parts parts) {
    draw(a, parts.n.len + JOBS, 1);
    CALL(rsa_key_new, &out.key, &parts, options);
    modlane_rsa_key *key = out.key;
    CALL(rsa_key_parts, key, &out.key_parts);
    EXPECT(VALUE(rsa_key_size, key) == parts.n.len && VALUE(rsa_key_bits, key));
    return key;
}

static void use_key(modlane_rsa_parts parts, size_t count) {
    modlane_rsa_key *key = new_key(parts);
    modlane_rsa_job jobs[RSA_JOBS];
    size_t len = parts.n.len;
    for (size_t i = 0; i < RSA_JOBS; i++) jobs[i] = (modlane_rsa_job){key, out.rows[i], len, a + i, len - 1, 0};
    CALL(rsa_public, key, out.rows[0], len, a, len - 1);
    CALL(rsa_private, key, out.rows[0], len, a, len - 1);
    BATCH(jobs, count, rsa_public_batch, jobs, count, NULL);
    BATCH(jobs, count, rsa_private_batch, jobs, count, NULL);
    VALUE(rsa_key_free, key);
}

void use_rsa(void) {
    use_key(two_primes, RSA_JOBS);
    use_key((modlane_rsa_parts){.n = two_primes.n, .e = two_primes.e, .d = two_primes.d}, 0);
    use_key(three_primes, 0);
}

static uint8_t kept[RSA_JOBS][KEY_BYTES];

/* The batch's results become its inputs. */
static void turn_around(modlane_rsa_job *jobs) {
    for (size_t i = 0; i < RSA_JOBS; i++) {
        jobs[i].in = memcpy(kept[i], jobs[i].out, jobs[i].out_len);
        jobs[i].in_len = jobs[i].out_len;
    }
}

static void sign(const modlane_rsa_key *key, size_t len, const modlane_rsa_padding *padding) {
    size_t size = padding->hash->size;
    modlane_rsa_job jobs[RSA_JOBS] = {{key, out.rows[0], len, a, size, 0}, {key, out.rows[1], len, a + 1, size, 0}};
    modlane_bytes digests[RSA_JOBS] = {{a, size}, {a + 1, size}};
    CALL(rsa_sign, key, out.rows[0], len, a, size, padding);
    BATCH(jobs, RSA_JOBS, rsa_sign_batch, jobs, RSA_JOBS, padding, NULL);
    turn_around(jobs);
    BATCH(jobs, RSA_JOBS, rsa_verify_batch, jobs, digests, RSA_JOBS, padding, NULL);
    CALL(rsa_verify, key, kept[0], len, a, size, padding);
    EXPECT(STATUS(rsa_verify, key, kept[1], len, a, size, padding) == MODLANE_ERR_RSA_BAD_SIGNATURE);
}

static void encipher(const modlane_rsa_key *key, size_t len, const modlane_rsa_padding *padding) {
    modlane_rsa_job jobs[RSA_JOBS] = {{key, out.rows[0], len, a, 5, 0}, {key, out.rows[1], len, a + 1, 9, 0}};
    CALL(rsa_encrypt, key, out.rows[0], len, a, 5, padding);
    BATCH(jobs, RSA_JOBS, rsa_encrypt_batch, jobs, RSA_JOBS, padding, NULL);
    turn_around(jobs);
    BATCH(jobs, RSA_JOBS, rsa_decrypt_batch, jobs, out.lens, RSA_JOBS, padding, NULL);
    CALL(rsa_decrypt, key, out.rows[0], len, out.lens, kept[0], len, padding);
    kept[0][9] ^= 1;
    EXPECT(STATUS(rsa_decrypt, key, out.rows[0], len, out.lens, kept[0], len, padding) ==
           (padding->scheme == MODLANE_RSA_PKCS1 ? MODLANE_OK : MODLANE_ERR_RSA_DECRYPTION));
}

void use_paddings(void) {
    modlane_rsa_key *key = new_key(two_primes);
    for (int32_t scheme = MODLANE_RSA_PKCS1; scheme <= MODLANE_RSA_OAEP; scheme++) {
        modlane_hash hash = {.size = scheme == MODLANE_RSA_PKCS1 ? 32 : 20, .digest = stir, .context = &hash};
        modlane_rsa_padding padding = {scheme, &hash, .salt_len = MODLANE_RSA_SALT_AUTO};
        if (scheme != MODLANE_RSA_OAEP) sign(key, two_primes.n.len, &padding);
        if (scheme != MODLANE_RSA_PSS) encipher(key, two_primes.n.len, &padding);
    }
    VALUE(rsa_key_free, key);
}

/* A real search would take minutes under valgrind. This source offers P until it has been confirmed, and then Q. */
static int offer_primes(void *context, uint8_t *bytes, size_t len) {
    bool *has_drawn_base = context;
    *has_drawn_base |= len != prime_pair->len;
    if (len != prime_pair->len) return secret_random(NULL, bytes, len);
    for (size_t i = 0; i < len; i++) bytes[i] = prime_pair[*has_drawn_base].data[i];
    return !has_randomness();
}

void make_key(void) {
    bool has_drawn_base = false;
    CALL(options_set_random, options, offer_primes, &has_drawn_base);
    CALL(rsa_key_generate, &out.key, 2048, NULL, 0, options);
    VALUE(rsa_key_free, out.key);
    CALL(options_set_random, options, secret_random, NULL);
}

void use_primes(void) {
    CALL(prime_generate_safe, out.rows[0], 3, 20, options);
    CALL(prime_generate, out.rows[0], 9, 70, options);
    mark((modlane_bytes){memcpy(b, out.rows[0], 9), 9}, true);
    CALL(prime_test, &out.answer, b, 9, options);
    EXPECT(out.answer);
}

void use_group(void) {
    CALL(dh_group_named, &out.group, "modp_1536", options);
    modlane_dh_group *group = out.group;
    size_t len = VALUE(dh_group_size, group), key_len = VALUE(dh_private_size, group);
    CALL(dh_generate, group, out.rows[0], key_len);
    memcpy(b, out.rows[0], key_len);
    CALL(dh_public, group, out.rows[0], len, b, key_len);
    mark((modlane_bytes){memcpy(a, out.rows[0], len), len}, false);
    CALL(dh_derive, group, out.rows[0], len, b, key_len, a, len);
    CALL(dh_group_parts, group, &out.group_parts);
    modlane_dh_parts parts = out.group_parts;
    CALL(dh_group_new, &out.group, &parts, options);
    VALUE(dh_group_free, out.group);
    VALUE(dh_group_free, group);
}

/* One with no name draws bases to test its primes. 2^1024 - 1093337 is a safe prime. */
void check_group(void) {
    static const uint8_t TAIL[] = {0xef, 0x51, 0x27}, TWO[] = {2};
    memcpy((uint8_t *)memset(a, 0xff, 128) + 128 - sizeof TAIL, TAIL, sizeof TAIL);
    modlane_dh_parts parts = {.p = {a, 128}, .g = {TWO, 1}};
    CALL(dh_group_new, &out.group, &parts, options);
    VALUE(dh_group_free, out.group);
}
