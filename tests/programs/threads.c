/* threads [race] < n e p q
 * Eight threads share one key, modulus, fixed base and group, for ThreadSanitizer to watch. With an argument they
 * share a ring too, which is not allowed. */
#include <pthread.h>
#include <string.h>

#include "support.h"

enum { THREADS = 8, ROUNDS = 40, JOBS = 3, MOST_BYTES = 192 }; /* more rounds than a blinding pair lasts */

static modlane_rsa_key *key;
static modlane_mod *mod;
static modlane_fixed_base *base;
static modlane_dh_group *group;
static modlane_ring *shared_ring;
static pthread_barrier_t start;
static const uint8_t THREE[] = {3};

static void use_key(const uint8_t x[2]) {
    uint8_t rows[JOBS][MOST_BYTES];
    modlane_rsa_job jobs[JOBS];
    size_t len = modlane_rsa_key_size(key);
    for (size_t i = 0; i < JOBS; i++) jobs[i] = (modlane_rsa_job){key, rows[i], len, x, 2, MODLANE_OK};
    EXPECT(!modlane_rsa_private_batch(jobs, JOBS, NULL) && !modlane_rsa_public(key, rows[0], len, rows[0], len));
    EXPECT(!memcmp(rows[0] + len - 2, x, 2));
    modlane_rsa_padding padding = {.scheme = MODLANE_RSA_PKCS1};
    EXPECT(!modlane_rsa_sign(key, rows[0], len, x, 2, &padding));
    EXPECT(!modlane_rsa_verify(key, rows[0], len, x, 2, &padding));
}

static void use_modulus(const uint8_t x[2]) {
    uint8_t plain[MOST_BYTES], fixed[MOST_BYTES], residue[MOST_BYTES];
    modlane_ring *own = NULL;
    modlane_residue *y = NULL;
    size_t len = modlane_mod_size(mod);
    EXPECT(!modlane_ring_new(&own, mod) && !modlane_residue_new(&y, mod));
    modlane_ring *ring = shared_ring ? shared_ring : own;
    EXPECT(!modlane_mod_pow(mod, plain, len, THREE, 1, x, 2) && !modlane_fixed_base_pow(base, fixed, len, x, 2));
    EXPECT(!modlane_ring_enter(ring, y, THREE, 1) && !modlane_ring_pow(ring, y, y, x, 2));
    EXPECT(!modlane_ring_leave(ring, residue, len, y));
    EXPECT(shared_ring || (!memcmp(plain, fixed, len) && !memcmp(plain, residue, len)));
    modlane_residue_free(y);
    modlane_ring_free(own);
}

static void use_group(void) {
    uint8_t private_key[MOST_BYTES], value[MOST_BYTES], again[MOST_BYTES];
    size_t len = modlane_dh_group_size(group), key_len = modlane_dh_private_size(group);
    EXPECT(!modlane_dh_generate(group, private_key, key_len));
    EXPECT(!modlane_dh_public(group, value, len, private_key, key_len));
    EXPECT(!modlane_dh_derive(group, again, len, private_key, key_len, (uint8_t[]){2}, 1));
    EXPECT(!memcmp(value, again, len));
}

static void *work(void *number) {
    pthread_barrier_wait(&start);
    for (size_t round = 0; round < ROUNDS; round++) {
        uint8_t x[] = {*(uint8_t *)number, (uint8_t)round};
        use_modulus(x);
        use_key(x);
    }
    use_group();
    return NULL;
}

int main(int argc, char **argv) {
    (void)argv;
    modlane_bytes n = read_number(), e = read_number(), primes[2];
    for (size_t i = 0; i < 2; i++) primes[i] = read_number();
    EXPECT(!modlane_rsa_key_new(&key, &(modlane_rsa_parts){.n = n, .e = e, .primes = primes, .prime_count = 2}, NULL));
    EXPECT(!modlane_mod_new(&mod, n.data, n.len, NULL) && !modlane_fixed_base_new(&base, mod, THREE, 1, 2));
    EXPECT(!modlane_dh_group_named(&group, "modp_1536", NULL) && (argc == 1 || !modlane_ring_new(&shared_ring, mod)));

    pthread_t threads[THREADS];
    uint8_t numbers[THREADS];
    EXPECT(!pthread_barrier_init(&start, NULL, THREADS));
    for (size_t i = 0; i < THREADS; i++) {
        numbers[i] = (uint8_t)i;
        EXPECT(!pthread_create(&threads[i], NULL, work, &numbers[i]));
    }
    for (size_t i = 0; i < THREADS; i++) EXPECT(!pthread_join(threads[i], NULL));
    return 0;
}
