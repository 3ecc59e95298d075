/* api_driver [branch|address] < requests > results
 * Makes public calls, on a target that Python cannot load the library for. Bytes come and go raw, so the program's
 * own branches and addresses depend on lengths alone. The kernels that served go to standard error, one on a line.
 * With an argument it plants such a leak on the last result.
 *
 * A request is a letter and its numbers, each after a big-endian length of two bytes:
 *   m a b           a b and a^2
 *   p base exp m    the power; then, as residues, (base + 1) (base - 1)
 *   r n e p q x     x^d, and that to the power e
 *   o n e p q x     the status and the output of decrypting an OAEP ciphertext of 'message', with x added into its last
 * byte */
#include <stdio.h>
#include <string.h>

#include "base/cpu.h"
#include "support.h"

static uint8_t input[1 << 16], result[1 << 13];
static const uint8_t *next = input;

static modlane_bytes next_number(void) {
    modlane_bytes number = {next + 2, (size_t)next[0] << 8 | next[1]};
    next = number.data + number.len;
    return number;
}

static void answer(modlane_status status, size_t len) {
    EXPECT(status == MODLANE_OK && fwrite(result, 1, len, stdout) == len);
}

static void expect_dit(bool is_set) {
#ifdef __aarch64__
    uint64_t dit = is_set;
    if (mlane_cpu_detect() & MLANE_CPU_DIT) __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(dit));
    EXPECT(!!dit == is_set);
#endif
    (void)is_set;
}

static void observe(void *context, const char *kernel, size_t jobs) {
    (void)context, (void)jobs;
    expect_dit(true);
    fprintf(stderr, "%s\n", kernel);
}

/* Depends on the last result, so it is as secret. */
static int draw(void *context, uint8_t *out, size_t len) {
    (void)context;
    for (size_t i = 0; i < len; i++) out[i] = (uint8_t)(result[i % 16] + 157 * i + (i >> 8));
    return 0;
}

static void multiply(const modlane_options *options) {
    modlane_bytes a = next_number(), b = next_number();
    answer(modlane_mul(result, a.len + b.len, a.data, a.len, b.data, b.len, options), a.len + b.len);
    answer(modlane_sqr(result, 2 * a.len, a.data, a.len, options), 2 * a.len);
}

static void power(const modlane_options *options) {
    modlane_bytes base = next_number(), exp = next_number(), m = next_number();
    modlane_mod *mod = NULL;
    modlane_ring *ring = NULL;
    modlane_residue *x = NULL, *y = NULL, *one = NULL;
    EXPECT(!modlane_mod_new(&mod, m.data, m.len, options) && !modlane_ring_new(&ring, mod));
    answer(modlane_mod_pow(mod, result, m.len, base.data, base.len, exp.data, exp.len), m.len);
    EXPECT(!modlane_residue_new(&x, mod) && !modlane_residue_new(&y, mod) && !modlane_residue_new(&one, mod));
    EXPECT(!modlane_ring_enter(ring, x, base.data, base.len) && !modlane_ring_enter(ring, one, (uint8_t[]){1}, 1));
    EXPECT(!modlane_ring_add(ring, y, x, one) && !modlane_ring_sub(ring, x, x, one) &&
           !modlane_ring_mul(ring, x, x, y));
    answer(modlane_ring_leave(ring, result, m.len, x), m.len);
    modlane_residue_free(x);
    modlane_residue_free(y);
    modlane_residue_free(one);
    modlane_ring_free(ring);
    modlane_mod_free(mod);
}

static modlane_rsa_key *next_key(const modlane_options *options) {
    modlane_bytes n = next_number(), e = next_number(), primes[2];
    for (size_t i = 0; i < 2; i++) primes[i] = next_number();
    modlane_rsa_key *key = NULL;
    EXPECT(
        !modlane_rsa_key_new(&key, &(modlane_rsa_parts){.n = n, .e = e, .primes = primes, .prime_count = 2}, options));
    return key;
}

static void rsa(const modlane_options *options) {
    modlane_rsa_key *key = next_key(options);
    modlane_bytes x = next_number();
    size_t len = modlane_rsa_key_size(key);
    answer(modlane_rsa_private(key, result, len, x.data, x.len), len);
    answer(modlane_rsa_public(key, result, len, result, len), len);
    modlane_rsa_key_free(key);
}

static void oaep(const modlane_options *options) {
    modlane_rsa_key *key = next_key(options);
    modlane_hash hash = {.size = 20, .digest = stir, .context = &hash};
    modlane_rsa_padding padding = {MODLANE_RSA_OAEP, .hash = &hash};
    uint8_t *ciphertext = result + sizeof result / 2;
    size_t len = modlane_rsa_key_size(key), message_len = 0;
    EXPECT(!modlane_rsa_encrypt(key, ciphertext, len, (const uint8_t *)"message", 7, &padding));
    ciphertext[len - 1] ^= *next_number().data;
    result[0] = (uint8_t)modlane_rsa_decrypt(key, result + 1, len, &message_len, ciphertext, len, &padding);
    answer(MODLANE_OK, 8);
    modlane_rsa_key_free(key);
}

int main(int argc, char **argv) {
    modlane_options *options = NULL;
    EXPECT(!modlane_options_new(&options) && !modlane_options_set_observer(options, observe, NULL));
    EXPECT(!modlane_options_set_random(options, draw, NULL));
    for (const uint8_t *end = input + fread(input, 1, sizeof input, stdin); next < end; expect_dit(false)) {
        uint8_t letter = *next++;
        (letter == 'm' ? multiply : letter == 'p' ? power : letter == 'r' ? rsa : oaep)(options);
    }
    modlane_options_free(options);

    static volatile uint8_t table[256];
    if (argc > 1 && !strcmp(argv[1], "address")) table[0] = table[result[0]];
    if (argc > 1 && !strcmp(argv[1], "branch") && result[0] & 1) fflush(stderr);
    return 0;
}
