#include "api.h"

enum { REGISTERS = 3, MOST_STEPS = 24, MOST_INVERSES = 12, MANY_INVERSES = 600 };
enum { ADD, SUB, MUL, SQR, SQR_CHAIN, SELECT, COMPARE, INVERT, POW, POW_VARTIME, ENTER, OPERATIONS };

typedef struct {
    modlane_residue *ours;
    mpz_ptr theirs;
} residue;

static void enter(modlane_ring *ring, const modulus *m, const residue *out) {
    operand in = take_base(m->number.value);
    CHECK(!modlane_ring_enter(ring, out->ours, in.data, in.len));
    mpz_mod(out->theirs, in.value, m->number.value);
}

static void step(modlane_ring *ring, const modulus *m, residue out, residue a, residue b) {
    size_t operation = take(OPERATIONS), count = take(6);
    mpz_srcptr n = m->number.value;
    int32_t order = 2;
    switch (operation) {
    case ADD:
        CHECK(!modlane_ring_add(ring, out.ours, a.ours, b.ours));
        mpz_add(out.theirs, a.theirs, b.theirs);
        break;
    case SUB:
        CHECK(!modlane_ring_sub(ring, out.ours, a.ours, b.ours));
        mpz_sub(out.theirs, a.theirs, b.theirs);
        break;
    case MUL:
        CHECK(!modlane_ring_mul(ring, out.ours, a.ours, b.ours));
        mpz_mul(out.theirs, a.theirs, b.theirs);
        break;
    case SQR:
        CHECK(!modlane_ring_sqr(ring, out.ours, a.ours));
        mpz_mul(out.theirs, a.theirs, a.theirs);
        break;
    case SQR_CHAIN:
        CHECK(!modlane_ring_sqr_chain(ring, out.ours, a.ours, count));
        mpz_powm_ui(out.theirs, a.theirs, 1UL << count, n);
        break;
    case SELECT:
        CHECK(!modlane_ring_select(ring, out.ours, (uint32_t)(count << take(30)), a.ours, b.ours));
        mpz_set(out.theirs, count ? a.theirs : b.theirs);
        break;
    case COMPARE:
        CHECK(!modlane_ring_compare(ring, &order, a.ours, b.ours));
        CHECK(order == (mpz_cmp(a.theirs, b.theirs) > 0) - (mpz_cmp(a.theirs, b.theirs) < 0));
        break;
    case INVERT: {
        mpz_ptr inverse = new_number();
        bool has_inverse = mpz_invert(inverse, a.theirs, n);
        CHECK(modlane_ring_invert(ring, out.ours, a.ours) == (has_inverse ? MODLANE_OK : MODLANE_ERR_NO_INVERSE));
        if (has_inverse) mpz_set(out.theirs, inverse);
        break;
    }
    case ENTER: enter(ring, m, &out); break;
    default: {
        operand exp = take_operand(most_exponent_bits(m->bits) / 2);
        CHECK(!(operation == POW ? modlane_ring_pow : modlane_ring_pow_vartime)(ring, out.ours, a.ours, exp.data,
                                                                                exp.len));
        mpz_powm(out.theirs, a.theirs, exp.value, n);
    }
    }
    mpz_mod(out.theirs, out.theirs, n);
}

/* A short program, so that each operation meets the others' unreduced results, and every overlap. */
void check_ring(void) {
    size_t steps = take(MOST_STEPS);
    modulus m = take_modulus(take_bits());
    modlane_ring *ring = NULL;
    residue registers[REGISTERS];
    CHECK(!modlane_ring_new(&ring, m.mod));
    for (size_t i = 0; i < REGISTERS; i++) {
        CHECK(!modlane_residue_new(&registers[i].ours, m.mod));
        registers[i].theirs = new_number();
        if (i) enter(ring, &m, &registers[i]);
    }
    while (steps--) {
        residue out = registers[take(REGISTERS)], a = registers[take(REGISTERS)], b = registers[take(REGISTERS)];
        step(ring, &m, out, a, b);
        output bytes = take_output(m.size);
        check_output(modlane_ring_leave(ring, bytes.data, bytes.len, out.ours), bytes, m.size, 0, out.theirs);
    }
    for (size_t i = 0; i < REGISTERS; i++) modlane_residue_free(registers[i].ours);
    modlane_ring_free(ring);
    modlane_mod_free(m.mod);
}

void check_inverses(void) {
    modulus m = take_modulus(take_bits());
    size_t count = take(m.bits <= 600 && rarely(50) ? MANY_INVERSES : MOST_INVERSES);
    modlane_invert_job *jobs = borrow(count * sizeof *jobs);
    for (size_t i = 0; i < count; i++) {
        modlane_invert_job like = i < MOST_INVERSES ? (modlane_invert_job){0} : jobs[i % MOST_INVERSES];
        operand in = i < MOST_INVERSES ? take_base(m.number.value) : (operand){NULL, like.in, like.in_len};
        output out = take_output(m.size);
        jobs[i] = (modlane_invert_job){out.data, out.len, in.data, in.len, -1};
    }
    modlane_status status = modlane_mod_invert_batch(m.mod, jobs, count), first = 0;
    for (size_t i = 0; i < count; i++) {
        mpz_ptr inverse = number_of(jobs[i].in, jobs[i].in_len);
        modlane_status refusal = mpz_invert(inverse, inverse, m.number.value) ? MODLANE_OK : MODLANE_ERR_NO_INVERSE;
        check_output(jobs[i].status, (output){jobs[i].out, jobs[i].out_len}, m.size, refusal, inverse);
        if (!first) first = jobs[i].status;
    }
    CHECK(status == first);
    modlane_mod_free(m.mod);
}
