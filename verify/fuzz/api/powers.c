#include "api.h"

enum { MOST_JOBS = 20, MOST_TERMS = 11 };

/* The output is the base or the exponent. */
static void check_power_in_place(const modulus *m, operand base, operand exp, mpz_srcptr expected) {
    operand *shared = take(2) ? &base : &exp;
    size_t len = shared->len > m->size ? shared->len : m->size;
    output out = {bytes_of(shared->value, len), len};
    *shared = (operand){shared->value, out.data, len};
    check_output(modlane_mod_pow(m->mod, out.data, len, base.data, base.len, exp.data, exp.len), out, m->size, 0,
                 expected);
}

void check_power(void) {
    enum { PREPARED, VARTIME, UNPREPARED, IN_PLACE, KINDS };
    size_t kind = take(KINDS);
    modulus m = take_modulus(take_bits());
    operand base = take_base(m.number.value), exp = take_operand(most_exponent_bits(m.bits));
    mpz_srcptr expected = power_of(base.value, exp.value, m.number.value);
    output out = take_output(m.size);
    if (kind == IN_PLACE && m.bits <= 4300) {
        check_power_in_place(&m, base, exp, expected);
    } else if (kind == UNPREPARED) {
        check_output(
            modlane_powmod(out.data, out.len, base.data, base.len, exp.data, exp.len, m.number.data, m.number.len), out,
            m.size, 0, expected);
    } else {
        check_output((kind == VARTIME ? modlane_mod_pow_vartime : modlane_mod_pow)(m.mod, out.data, out.len, base.data,
                                                                                   base.len, exp.data, exp.len),
                     out, m.size, 0, expected);
    }
    modlane_mod_free(m.mod);
}

/* Jobs share a kernel's call only if they are alike, so most take their sizes, or more, from the job before. */
void check_power_batch(void) {
    size_t bits = take_bits(), count = take(bits > 600 ? 10 : MOST_JOBS),
           exponent_bits = take(most_exponent_bits(bits));
    bool is_vartime = take(2), shares_modulus = take(2), shares_exponent = take(2), is_mixed = take(2);
    modlane_pow_job *jobs = borrow(count * sizeof *jobs);
    modulus moduli[MOST_JOBS], *m = NULL;
    mpz_srcptr expected[MOST_JOBS];
    operand exp = {0};
    for (size_t i = 0; i < count; i++) {
        bool differs = is_mixed && take(3) == 2;
        if (!m || !shares_modulus || differs)
            *(m = m ? m + 1 : moduli) = take_modulus(differs ? bits - take(256) % bits : bits);
        if (!i || !shares_exponent)
            exp = differs ? take_operand(exponent_bits) : operand_of(take_number(exponent_bits));
        operand base = take_base(m->number.value);
        output out = take_output(m->size);
        jobs[i] = (modlane_pow_job){m->mod, out.data, out.len, base.data, base.len, exp.data, exp.len, -1};
        expected[i] = power_of(base.value, exp.value, m->number.value);
    }
    modlane_status status = (is_vartime ? modlane_pow_batch_vartime : modlane_pow_batch)(jobs, count, NULL), first = 0;
    for (size_t i = 0; i < count; i++) {
        check_output(jobs[i].status, (output){jobs[i].out, jobs[i].out_len}, modlane_mod_size(jobs[i].mod), 0,
                     expected[i]);
        if (!first) first = jobs[i].status;
    }
    CHECK(status == first);
    for (modulus *made = moduli; m && made <= m; made++) modlane_mod_free(made->mod);
}

void check_power_product(void) {
    bool is_vartime = take(2);
    size_t count = take(MOST_TERMS);
    modulus m = take_modulus(take_bits());
    modlane_power *powers = borrow(count * sizeof *powers);
    mpz_ptr expected = new_number();
    mpz_set_ui(expected, m.bits > 1);
    for (size_t i = 0; i < count; i++) {
        operand base = take_base(m.number.value), exp = take_operand(most_exponent_bits(m.bits));
        powers[i] = (modlane_power){{base.data, base.len}, {exp.data, exp.len}};
        mpz_mul(expected, expected, power_of(base.value, exp.value, m.number.value));
        mpz_mod(expected, expected, m.number.value);
    }
    output out = take_output(m.size);
    check_output((is_vartime ? modlane_mod_pow_product_vartime : modlane_mod_pow_product)(m.mod, out.data, out.len,
                                                                                          powers, count),
                 out, m.size, 0, expected);
    modlane_mod_free(m.mod);
}

void check_fixed_base(void) {
    modulus m = take_modulus(take_bits());
    operand base = take_base(m.number.value);
    size_t max_len = take(most_exponent_bits(m.bits) / 8 + 1);
    modlane_fixed_base *fixed = NULL;
    CHECK(!modlane_fixed_base_new(&fixed, m.mod, base.data, base.len, max_len));
    for (size_t is_vartime = 0; is_vartime < 2; is_vartime++) {
        operand exp = take_operand(8 * max_len + (take(8) == 7));
        output out = take_output(m.size);
        check_output((is_vartime ? modlane_fixed_base_pow_vartime : modlane_fixed_base_pow)(fixed, out.data, out.len,
                                                                                            exp.data, exp.len),
                     out, m.size, bytes_in(exp.value) > max_len ? MODLANE_ERR_EXPONENT_PAST_TABLE : 0,
                     power_of(base.value, exp.value, m.number.value));
    }
    modlane_fixed_base_free(fixed);
    modlane_mod_free(m.mod);
}
