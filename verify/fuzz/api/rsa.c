#include "api.h"

enum { MOST_KEYS = 2, MOST_JOBS = 10 };

typedef struct {
    mpz_ptr n, e, d;
    bool is_private;
    modlane_rsa_key *key;
} key_pair;

static modlane_bytes part_of(mpz_srcptr value) {
    operand bytes = operand_of(value);
    return (modlane_bytes){bytes.data, bytes.len};
}

/* A prime of at least that size that is new to n, and suits e. It joins n and the order. */
static modlane_bytes add_prime(const key_pair *k, mpz_ptr order, size_t bits) {
    mpz_ptr p = take_number(bits), less = new_number(), common = new_number();
    mpz_setbit(p, bits - 1);
    do {
        mpz_nextprime(p, p);
        mpz_sub_ui(less, p, 1);
        mpz_gcd(common, less, k->e);
    } while (mpz_cmp_ui(common, 1) || mpz_divisible_p(k->n, p));
    mpz_mul(k->n, k->n, p);
    mpz_lcm(order, order, less);
    return part_of(p);
}

static key_pair take_key(void) {
    enum { EVERYTHING, PRIMES_ALONE, D_ALONE, PUBLIC, KINDS };
    size_t kind = take(KINDS), count = 2 + take(MODLANE_RSA_MAX_PRIMES - 1), is_even = take(2);
    size_t bits = MODLANE_RSA_MIN_BITS + take(rarely(20) ? 1700 : 130);
    key_pair k = {new_number(), take_number(take(2) ? 17 : take(MODLANE_RSA_MAX_EXPONENT_BITS + 1)), new_number(),
                  kind != PUBLIC, NULL};
    mpz_setbit(k.e, 0);
    if (bits_in(k.e) < 2) mpz_set_ui(k.e, 3);
    mpz_ptr order = new_number();
    mpz_set_ui(k.n, 1);
    mpz_set_ui(order, 1);
    modlane_bytes primes[MODLANE_RSA_MAX_PRIMES];
    for (size_t left = count; left; left--) {
        size_t room = bits + 1 - bits_in(k.n), share = room / left + 1;
        primes[left - 1] = add_prime(&k, order, is_even || left == 1 ? share : 64 + take(share - 63));
    }
    CHECK(mpz_invert(k.d, k.e, order));
    modlane_rsa_parts parts = {.n = part_of(k.n)};
    parts.e = part_of(k.e);
    if (kind == EVERYTHING || kind == D_ALONE) parts.d = part_of(k.d);
    if (kind <= PRIMES_ALONE) parts.primes = primes, parts.prime_count = count;
    CHECK(!modlane_rsa_key_new(&k.key, &parts, options) && !modlane_rsa_key_parts(k.key, &parts));
    CHECK(modlane_rsa_key_bits(k.key) == bits_in(k.n));
    CHECK(!k.is_private || !mpz_cmp(number_of(parts.d.data, parts.d.len), k.d));
    return k;
}

static key_pair new_key(void) {
    key_pair k = {.is_private = true};
    modlane_rsa_parts parts;
    size_t bits = MODLANE_RSA_MIN_NEW_BITS + 2 * take(40);
    modlane_options_set_kernel(options, NULL); /* some would take a minute */
    CHECK(!modlane_rsa_key_generate(&k.key, bits, NULL, 0, options) && !modlane_rsa_key_parts(k.key, &parts));
    k.n = number_of(parts.n.data, parts.n.len);
    k.e = number_of(parts.e.data, parts.e.len);
    k.d = number_of(parts.d.data, parts.d.len);
    mpz_ptr p = number_of(parts.primes[0].data, parts.primes[0].len), q = new_number();
    mpz_fdiv_q(q, k.n, p);
    CHECK(bits_in(k.n) == bits && mpz_divisible_p(k.n, p) && mpz_probab_prime_p(p, 1) && mpz_probab_prime_p(q, 1));
    return k;
}

static void check_job(const modlane_rsa_job *job, const key_pair *k, bool is_private) {
    mpz_srcptr in = number_of(job->in, job->in_len);
    output out = {job->out, job->out_len};
    if (is_private && !k->is_private) {
        check_output(job->status, out, 0, MODLANE_ERR_RSA_NOT_PRIVATE, NULL);
    } else {
        check_output(job->status, out, bytes_in(k->n), mpz_cmp(in, k->n) < 0 ? 0 : MODLANE_ERR_RSA_INPUT_RANGE,
                     power_of(in, is_private ? k->d : k->e, k->n));
    }
}

void check_rsa(void) {
    if (!rarely(4)) return;
    bool is_private = take(2);
    size_t key_count = 1 + take(MOST_KEYS), count = 1 + take(MOST_JOBS), owners[MOST_JOBS];
    key_pair keys[MOST_KEYS];
    for (size_t i = 0; i < key_count; i++) keys[i] = rarely(300) ? new_key() : take_key();
    modlane_rsa_job *jobs = borrow(count * sizeof *jobs);
    for (size_t i = 0; i < count; i++) {
        const key_pair *k = &keys[owners[i] = take(key_count)];
        operand in = take_base(k->n);
        output out = take_output(bytes_in(k->n));
        jobs[i] = (modlane_rsa_job){k->key, out.data, out.len, in.data, in.len, -1};
    }
    if (count == 1) {
        jobs->status = (is_private ? modlane_rsa_private : modlane_rsa_public)(jobs->key, jobs->out, jobs->out_len,
                                                                               jobs->in, jobs->in_len);
    } else {
        (is_private ? modlane_rsa_private_batch : modlane_rsa_public_batch)(jobs, count, NULL);
    }
    for (size_t i = 0; i < count; i++) check_job(&jobs[i], &keys[owners[i]], is_private);
    for (size_t i = 0; i < key_count; i++) modlane_rsa_key_free(keys[i].key);
}
