/* GMP's numbers, which last until the run ends, and the fuzzer's choices of them. */
#ifndef FUZZ_NUMBERS_H
#define FUZZ_NUMBERS_H

#include <gmp.h>

#include "harness.h"

void set_up_numbers(void);
void forget_numbers(void);

/* Zero. */
mpz_ptr new_number(void);
mpz_ptr number_of(const uint8_t *bytes, size_t len);

/* Both are 0 for zero. */
size_t bits_in(mpz_srcptr value);
size_t bytes_in(mpz_srcptr value);

/* Left-padded to `len`, which must hold it. */
uint8_t *bytes_of(mpz_srcptr value, size_t len);
modlane_bytes shortest_bytes_of(mpz_srcptr value);

mpz_ptr power_of(mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus);

/* Below 2^bits, and mostly made of long runs of ones and zeros, which carries ripple through. */
mpz_ptr take_number(size_t bits);

#endif
