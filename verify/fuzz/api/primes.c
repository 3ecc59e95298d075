#include "api.h"

enum { GMP_ROUNDS = 25 };

static bool is_prime(mpz_srcptr n) { return mpz_probab_prime_p(n, GMP_ROUNDS); }

/* The first product of primes (a k + 1), for each of the multiples a, from k on. With 1 and 2, many bases take it for
 * a prime; with 6, 12 and 18 it is a Carmichael number. */
static mpz_ptr deceiver(mpz_ptr k, const unsigned *multiples, size_t count) {
    mpz_ptr product = new_number(), factor = new_number();
    for (size_t found = 0; found < count; mpz_add_ui(k, k, 1)) {
        mpz_set_ui(product, 1);
        for (found = 0; found < count; found++) {
            mpz_mul_ui(factor, k, multiples[found]);
            mpz_add_ui(factor, factor, 1);
            if (!is_prime(factor)) break;
            mpz_mul(product, product, factor);
        }
    }
    return product;
}

void check_primality(void) {
    enum { ANY, PRIME, PAIR, CARMICHAEL, KINDS };
    size_t kind = take(KINDS), most_bits[] = {600, rarely(30) ? 600 : 100, 40, 24};
    mpz_ptr n = take_number(take(most_bits[kind]));
    if (kind == PRIME) mpz_nextprime(n, n);
    if (kind == PAIR) n = deceiver(n, (const unsigned[]){1, 2}, 2);
    if (kind == CARMICHAEL) n = deceiver(n, (const unsigned[]){6, 12, 18}, 3);
    operand bytes = operand_of(n);
    int32_t verdict = -1;
    CHECK(!modlane_prime_test(&verdict, bytes.data, bytes.len, options) && verdict == is_prime(n));
}

void check_new_prime(void) {
    bool is_safe = take(2);
    size_t bits = take(rarely(50) ? 140 : 40), size = (bits + 7) / 8;
    output out = take_output(size);
    modlane_status status =
        (is_safe ? modlane_prime_generate_safe : modlane_prime_generate)(out.data, out.len, bits, options);
    bool is_too_small = bits < 2U + is_safe;
    mpz_ptr p = number_of(out.data, out.len);
    check_output(status, out, is_too_small ? 0 : size, is_too_small ? MODLANE_ERR_PRIME_TOO_SMALL : 0, p);
    if (status) return;
    CHECK(bits_in(p) == bits && mpz_odd_p(p) && is_prime(p));
    mpz_fdiv_q_2exp(p, p, 1);
    CHECK(!is_safe || (mpz_odd_p(p) && is_prime(p)));
}
