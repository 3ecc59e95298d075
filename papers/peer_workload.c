/* peer_workload OPERATION BITS SECONDS
 * The same operations with GMP, or RSA with OpenSSL. GMP's power takes variable time, and its RSA has no blinding. */
#include <stdlib.h>
#include <string.h>

#include "measure.h"

#ifdef WITH_OPENSSL
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/rsa.h>

static RSA *key;
static unsigned char in[2048] = {0, 1, 2, 3}, out[2048];

static void rsa_private(void) {
    if (RSA_private_decrypt(RSA_size(key), in, out, key, RSA_NO_PADDING) < 0) abort();
}

static void rsa_public(void) {
    if (RSA_public_encrypt(RSA_size(key), in, out, key, RSA_NO_PADDING) < 0) abort();
}

static void (*prepare(const char *operation, unsigned long bits))(void) {
    key = RSA_generate_key((int)bits, RSA_F4, NULL, NULL);
    return strcmp(operation, "rsa-private") ? rsa_public : rsa_private;
}
#else
#include <gmp.h>

static mpz_t a, b, m, r, p, q, dp, dq, half, e;
static mp_limb_t product[1 << 11];

static void multiply(void) { mpn_mul_n(product, mpz_limbs_read(a), mpz_limbs_read(b), (mp_size_t)mpz_size(a)); }
static void square(void) { mpn_sqr(product, mpz_limbs_read(a), (mp_size_t)mpz_size(a)); }
static void power(void) { mpz_powm(r, a, b, m); }
static void rsa_public(void) { mpz_powm(r, a, e, m); }

/* The time does not depend on the factors' being prime, so random numbers stand for the key's parts. */
static void rsa_private(void) {
    mpz_powm(r, a, dp, p);
    mpz_powm(half, a, dq, q);
    mpz_sub(r, r, half);
    mpz_mul(r, r, dq);
    mpz_mod(r, r, p);
    mpz_addmul(half, r, q);
}

static void draw(mpz_t x, gmp_randstate_t random, unsigned long bits) {
    mpz_init(x);
    mpz_urandomb(x, random, bits);
    mpz_setbit(x, bits - 1);
    mpz_setbit(x, 0);
}

static void (*prepare(const char *operation, unsigned long bits))(void) {
    gmp_randstate_t random;
    gmp_randinit_lc_2exp_size(random, 128);
    for (mpz_ptr *x = (mpz_ptr[]){a, b, m, r, NULL}; *x; x++) draw(*x, random, bits);
    for (mpz_ptr *x = (mpz_ptr[]){p, q, dp, dq, half, NULL}; *x; x++) draw(*x, random, bits / 2);
    mpz_init_set_ui(e, 65537);
    return !strcmp(operation, "multiply")      ? multiply
           : !strcmp(operation, "square")      ? square
           : !strcmp(operation, "power")       ? power
           : !strcmp(operation, "rsa-private") ? rsa_private
                                               : rsa_public;
}
#endif

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    measure(prepare(argv[1], strtoul(argv[2], NULL, 10)), strtod(argv[3], NULL));
    return 0;
}
