#include "numbers.h"

#include <string.h>

enum { MOST_NUMBERS = 4096, MOST_LITERAL_BYTES = 40 };

static mpz_t numbers[MOST_NUMBERS];
static size_t used;
static gmp_randstate_t generator;

void set_up_numbers(void) { CHECK(gmp_randinit_lc_2exp_size(generator, 64)); }

void forget_numbers(void) {
    while (used) mpz_clear(numbers[--used]);
}

mpz_ptr new_number(void) {
    CHECK(used < MOST_NUMBERS);
    mpz_init(numbers[used]);
    return numbers[used++];
}

mpz_ptr number_of(const uint8_t *bytes, size_t len) {
    mpz_ptr value = new_number();
    mpz_import(value, len, 1, 1, 1, 0, bytes);
    return value;
}

size_t bits_in(mpz_srcptr value) { return mpz_sgn(value) ? mpz_sizeinbase(value, 2) : 0; }

size_t bytes_in(mpz_srcptr value) { return (bits_in(value) + 7) / 8; }

uint8_t *bytes_of(mpz_srcptr value, size_t len) {
    CHECK(bytes_in(value) <= len);
    uint8_t *bytes = memset(borrow(len), 0, len);
    mpz_export(bytes + len - bytes_in(value), NULL, 1, 1, 1, 0, value);
    return bytes;
}

modlane_bytes shortest_bytes_of(mpz_srcptr value) {
    return (modlane_bytes){bytes_of(value, bytes_in(value)), bytes_in(value)};
}

mpz_ptr power_of(mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus) {
    mpz_ptr power = new_number();
    mpz_powm(power, base, exponent, modulus);
    return power;
}

/* Each term flips all the bits below some place. */
static void take_runs(mpz_ptr value, size_t bits) {
    mpz_ptr ones = new_number();
    for (size_t runs = take(6); runs--;) {
        mpz_ui_pow_ui(ones, 2, bits - take(65536) % (bits + 1));
        mpz_sub_ui(ones, ones, 1);
        mpz_xor(value, value, ones);
    }
}

/* One digit over and over, at a width that some kernel may have. */
static void take_digits(mpz_ptr value, size_t bits) {
    size_t width = 24 + take(41);
    take_runs(value, width);
    for (mpz_ptr shifted = new_number(); width < bits; width *= 2) {
        mpz_mul_2exp(shifted, value, width);
        mpz_ior(value, value, shifted);
    }
}

mpz_ptr take_number(size_t bits) {
    enum { UNIFORM, RANDOM_RUNS, CHOSEN_RUNS, DIGITS, NEAR_AN_END, LITERAL, KINDS };
    size_t kind = take(KINDS);
    mpz_ptr value = new_number();
    if (kind <= RANDOM_RUNS) {
        gmp_randseed_ui(generator, 0x9e3779b97f4a7c15U * (1 + take(65536)));
        (kind == UNIFORM ? mpz_urandomb : mpz_rrandomb)(value, generator, bits);
    } else if (kind <= DIGITS) {
        (kind == DIGITS ? take_digits : take_runs)(value, bits);
    } else if (kind == NEAR_AN_END) {
        mpz_set_si(value, (long)take(8) - 4);
    } else {
        size_t len = take(MOST_LITERAL_BYTES);
        value = number_of(take_bytes(len), len);
    }
    mpz_fdiv_r_2exp(value, value, bits);
    return value;
}
