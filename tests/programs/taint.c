/* taint KERNEL [branch|address] < n e d p q n3 p3 q3 r3 P Q
 * Makes every public call with its secrets marked undefined, so that valgrind reports any branch or address that
 * depends on one. With a second argument it then plants such a leak on a result. */
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "base/limb.h"
#include "support.h"

enum { USUAL_BYTES = 400, MOST_BYTES = 540, JOBS = 9 };

/* Linked with --wrap, so that the library's objects are the ones that ship. */
limb __wrap_mlane_declassify(limb value) { // NOLINT(bugprone-reserved-identifier)
    (void)VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
    return value;
}

static modlane_bytes secret(modlane_bytes bytes) {
    (void)VALGRIND_MAKE_MEM_UNDEFINED(bytes.data, bytes.len);
    return bytes;
}

static int secret_random(void *context, uint8_t *out, size_t len) {
    (void)context;
    for (size_t i = 0; i < len; i++) out[i] = (uint8_t)lrand48();
    secret((modlane_bytes){out, len});
    return 0;
}

static void draw(uint8_t *out, size_t len, uint8_t last) {
    secret_random(NULL, out, len);
    out[0] = 0x5b;
    out[len - 1] = last;
    secret((modlane_bytes){out, len});
}

static uint8_t a[2 * MOST_BYTES], b[MOST_BYTES], out[JOBS][4 * MOST_BYTES];

static const uint8_t PUBLIC_EXPONENT[] = {0x9a, 0, 0x31, 0x07, 0xf0};

static void use_integers(size_t len, const modlane_options *options) {
    draw(a, 2 * len, 6);
    draw(b, len, 4);
    EXPECT(!modlane_mul(out[0], 3 * len, a, 2 * len, b, len, options));
    EXPECT(modlane_mul(out[0], len, a, 2 * len, b, len, options) == MODLANE_ERR_OUTPUT_TOO_SHORT);
    EXPECT(!modlane_divmod(out[0], 2 * len, out[1], len, a, 2 * len, b, len, options));
    EXPECT(!modlane_gcd(out[0], len, a, len, b, len, options));
    EXPECT(!modlane_random_below(out[0], len, b, len, options));
    EXPECT(!modlane_sqr(out[0], 2 * len, b, len, options));
}

static void use_ring(const modlane_mod *mod, size_t len) {
    modlane_ring *ring = NULL;
    modlane_residue *x = NULL, *y = NULL;
    int32_t order = 0;
    EXPECT(!modlane_ring_new(&ring, mod) && !modlane_residue_new(&x, mod) && !modlane_residue_new(&y, mod));
    EXPECT(!modlane_ring_enter(ring, x, a, 2 * len) && !modlane_ring_sqr(ring, y, x) &&
           !modlane_ring_mul(ring, y, x, y));
    EXPECT(!modlane_ring_add(ring, y, x, y) && !modlane_ring_sub(ring, y, x, y));
    EXPECT(!modlane_ring_select(ring, x, a[1], x, y) && !modlane_ring_compare(ring, &order, x, y));
    modlane_status status = modlane_ring_invert(ring, x, x);
    EXPECT(!status || status == MODLANE_ERR_NO_INVERSE);
    EXPECT(!modlane_ring_pow(ring, x, x, a, 2) && !modlane_ring_leave(ring, out[0], len, x));
    EXPECT(!modlane_ring_pow_vartime(ring, y, x, PUBLIC_EXPONENT, 1) && !modlane_ring_sqr_chain(ring, y, y, 2));
    modlane_residue_free(x);
    modlane_residue_free(y);
    modlane_ring_free(ring);
}

static void use_modulus(size_t len, uint8_t last, const modlane_options *options) {
    modlane_mod *mod = NULL;
    modlane_pow_job jobs[JOBS];
    draw(a, 2 * len, 3);
    draw(b, len, last);
    EXPECT(!modlane_powmod(out[0], len, a, len, a, 1, b, len) && !modlane_mod_new(&mod, b, len, options));
    use_ring(mod, len);
    for (size_t i = 0; i < JOBS; i++) jobs[i] = (modlane_pow_job){mod, out[i], len, a + i, len, b + i, 1, MODLANE_OK};
    EXPECT(!modlane_pow_batch(jobs, JOBS, NULL) && !modlane_mod_pow(mod, out[0], len, a, 2 * len, b, 12));
    modlane_mod_free(mod);
}

static void use_products(size_t len, uint8_t last, const modlane_options *options) {
    modlane_mod *mod = NULL;
    modlane_fixed_base *base = NULL;
    modlane_power secret_powers[JOBS], public_powers[JOBS];
    modlane_pow_job jobs[JOBS];
    modlane_invert_job inverses[JOBS];
    draw(a, len + JOBS, 3);
    draw(b, len, last);
    EXPECT(!modlane_mod_new(&mod, b, len, options) && !modlane_fixed_base_new(&base, mod, a, len, 5));
    for (size_t i = 0; i < JOBS; i++) {
        secret_powers[i] = (modlane_power){{a + i, len}, {b + i, 1 + i % 2}};
        public_powers[i] = (modlane_power){{a + i, len}, {PUBLIC_EXPONENT + i % 2, 2}};
        jobs[i] = (modlane_pow_job){mod, out[i], len, a + i, len, PUBLIC_EXPONENT + i % 3, 1, MODLANE_OK};
        inverses[i] = (modlane_invert_job){out[i], len, a + i, len, MODLANE_OK};
    }
    EXPECT(!modlane_mod_pow_product(mod, out[0], len, secret_powers, JOBS));
    EXPECT(!modlane_mod_pow_product_vartime(mod, out[0], len, public_powers, JOBS));
    EXPECT(!modlane_pow_batch_vartime(jobs, JOBS, NULL) &&
           !modlane_mod_pow_vartime(mod, out[0], len, a, len, PUBLIC_EXPONENT, 5));
    EXPECT(!modlane_fixed_base_pow(base, out[0], len, b, 5) && modlane_fixed_base_pow(base, out[0], len, b, 6));
    EXPECT(!modlane_fixed_base_pow_vartime(base, out[0], len, PUBLIC_EXPONENT, 5));
    modlane_mod_invert_batch(mod, inverses, JOBS);
    for (size_t i = 0; i < JOBS; i++) EXPECT(!inverses[i].status || inverses[i].status == MODLANE_ERR_NO_INVERSE);
    modlane_fixed_base_free(base);
    modlane_mod_free(mod);
}

static void use_primes(const modlane_options *options) {
    int32_t is_prime = 0;
    EXPECT(!modlane_prime_generate(out[0], 9, 70, options) && !modlane_prime_generate_safe(out[1], 3, 20, options));
    secret((modlane_bytes){out[0], 9});
    EXPECT(!modlane_prime_test(&is_prime, out[0], 9, options) && is_prime);
}

static void use_group(const modlane_options *options) {
    modlane_dh_group *group = NULL;
    EXPECT(!modlane_dh_group_named(&group, "modp_1536", options));
    size_t len = modlane_dh_group_size(group), key_len = modlane_dh_private_size(group);
    EXPECT(!modlane_dh_generate(group, b, key_len) && !modlane_dh_public(group, out[0], len, b, key_len));
    (void)VALGRIND_MAKE_MEM_DEFINED(out[0], len);
    EXPECT(!modlane_dh_derive(group, out[1], len, b, key_len, out[0], len));
    modlane_dh_group_free(group);
}

/* No hash at all, but every byte of its result depends on every byte of its input, and nothing else does. */
static int stir(void *context, uint8_t *digest, const modlane_bytes *pieces, size_t count) {
    uint32_t state = 1;
    for (size_t piece = 0; piece < count; piece++) {
        for (size_t i = 0; i < pieces[piece].len; i++) state = state * 0x9e3779b1 + pieces[piece].data[i];
    }
    for (size_t i = 0; i < ((modlane_hash *)context)->size; i++)
        digest[i] = (uint8_t)((state = state * 0x9e3779b1 + 1) >> 24);
    return 0;
}

static void use_padding(const modlane_rsa_key *key, int32_t scheme, size_t hash_size) {
    modlane_hash hash = {.size = hash_size, .digest = stir, .context = &hash};
    modlane_rsa_padding padding = {scheme, &hash, .salt_len = MODLANE_RSA_SALT_AUTO};
    size_t len = modlane_rsa_key_size(key), message_len = 0;
    if (scheme != MODLANE_RSA_OAEP) {
        EXPECT(!modlane_rsa_sign(key, out[0], len, a, hash_size, &padding));
        EXPECT(!modlane_rsa_verify(key, out[0], len, a, hash_size, &padding));
        EXPECT(modlane_rsa_verify(key, out[0], len, a + 1, hash_size, &padding) == MODLANE_ERR_RSA_BAD_SIGNATURE);
    }
    if (scheme != MODLANE_RSA_PSS) {
        EXPECT(!modlane_rsa_encrypt(key, out[0], len, a, 5, &padding));
        EXPECT(!modlane_rsa_decrypt(key, out[1], len, &message_len, out[0], len, &padding));
        out[0][9] ^= 1;
        EXPECT(!modlane_rsa_decrypt(key, out[1], len, &message_len, out[0], len, &padding) ==
               (scheme == MODLANE_RSA_PKCS1));
    }
}

/* A real search would take minutes here. This source offers P until it has been confirmed, and then Q. */
static int offer_primes(void *context, uint8_t *bytes, size_t len) {
    static bool has_drawn_base;
    const modlane_bytes *primes = context;
    has_drawn_base |= len != primes->len;
    if (len != primes->len) return secret_random(NULL, bytes, len);
    memcpy(bytes, primes[has_drawn_base].data, len);
    return 0;
}

static void make_key(modlane_options *options) {
    modlane_bytes primes[2];
    modlane_rsa_key *key = NULL;
    for (size_t i = 0; i < 2; i++) primes[i] = secret(read_number());
    EXPECT(!modlane_options_set_random(options, offer_primes, primes) &&
           !modlane_rsa_key_generate(&key, 2048, NULL, 0, options));
    modlane_rsa_key_free(key);
}

static void use_key(modlane_rsa_parts parts, size_t count, bool pads, const modlane_options *options) {
    modlane_rsa_key *key = NULL;
    modlane_rsa_job jobs[JOBS];
    size_t len = parts.n.len;
    draw(a, len + JOBS, 1);
    EXPECT(!modlane_rsa_key_new(&key, &parts, options) && !modlane_rsa_key_parts(key, &parts));
    for (size_t i = 0; i < count; i++) jobs[i] = (modlane_rsa_job){key, out[i], len, a + i, len - 1, MODLANE_OK};
    EXPECT(!modlane_rsa_public(key, out[0], len, a, len - 1) && !modlane_rsa_private_batch(jobs, count, NULL));
    EXPECT(!modlane_rsa_private(key, out[0], len, a, len - 1) && !modlane_rsa_public_batch(jobs, count, NULL));
    for (int32_t scheme = MODLANE_RSA_PKCS1; pads && scheme <= MODLANE_RSA_OAEP; scheme++) {
        use_padding(key, scheme, scheme == MODLANE_RSA_PKCS1 ? 32 : 20);
    }
    modlane_rsa_key_free(key);
}

static void use_rsa(bool pads, const modlane_options *options) {
    modlane_bytes n = read_number(), e = read_number(), d = secret(read_number()), primes[3];
    for (size_t i = 0; i < 2; i++) primes[i] = secret(read_number());
    use_key((modlane_rsa_parts){n, e, d, primes, 2}, 2, pads, options);
    use_key((modlane_rsa_parts){.n = n, .e = e, .d = d}, 0, false, options);
    n = read_number();
    for (size_t i = 0; i < 3; i++) primes[i] = secret(read_number());
    use_key((modlane_rsa_parts){.n = n, .e = e, .primes = primes, .prime_count = 3}, 0, false, options);
}

int main(int argc, char **argv) {
    EXPECT(RUNNING_ON_VALGRIND && argc > 1);
    modlane_options *options = NULL;
    EXPECT(!modlane_options_new(&options) && !modlane_options_set_random(options, secret_random, NULL));
    EXPECT(!modlane_options_set_kernel(options, strcmp(argv[1], "default") != 0 ? argv[1] : NULL));
    if (argc > 2) {
        static volatile uint8_t table[256];
        use_modulus(32, 1, options);
        if (!strcmp(argv[2], "address")) table[0] = table[out[0][16]];
        if (!strcmp(argv[2], "branch") && out[0][16] & 1) table[0] = 1;
        return 0;
    }
    /* Every fixed size of the scalar kernels, and enough others for each tile and for each reduction. */
    size_t most = strcmp(argv[1], "ifma-x1") != 0 ? USUAL_BYTES : MOST_BYTES; /* which has tiles only past 4,121 bits */
    for (size_t len = 12; len <= most; len += len < 128 ? 8 : 26) use_modulus(len, 1, options);
    use_modulus(4, 1, options);
    use_modulus(104, 0x10, options);
    use_modulus(130, 1, options);
    use_integers(5, options);
    use_integers(123, options);
    use_products(20, 1, options);
    /* The rest only adds C to what every kernel has done by now. */
    bool is_default = !strcmp(argv[1], "default");
    use_rsa(is_default, options);
    if (is_default) {
        use_products(104, 0x10, options);
        use_primes(options);
        use_group(options);
        make_key(options);
    }
    modlane_options_free(options);
    return 0;
}
