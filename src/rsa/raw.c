/* The two operations with no padding. */
#include "rsa/raw.h"

#include "base/bytes.h"
#include "rsa/batch.h"

static modlane_status check(const mlane_rsa_operation *operation, const modlane_rsa_job *job, size_t index) {
    (void)operation, (void)index;
    modlane_status status = mlane_check_operand(job->in, job->in_len, MODLANE_ERR_OPERAND_TOO_LARGE);
    return status ? status : mlane_check_output(job->out, job->out_len, job->key->n->bits);
}

static modlane_status read_input(const mlane_rsa_operation *operation, mlane_rsa_slot *slot) {
    (void)operation;
    return mlane_declassify(mlane_rsa_read_number(slot, slot->job->in_len)) ? MODLANE_OK : MODLANE_ERR_RSA_INPUT_RANGE;
}

modlane_status modlane_rsa_public_batch(modlane_rsa_job *jobs, size_t count, const modlane_options *options) {
    static const mlane_rsa_steps STEPS = {MLANE_RSA_PUBLIC, check, read_input, mlane_rsa_write_number};
    return mlane_rsa_run(&(mlane_rsa_operation){.steps = &STEPS, .options = options}, jobs, count);
}

modlane_status modlane_rsa_private_batch(modlane_rsa_job *jobs, size_t count, const modlane_options *options) {
    static const mlane_rsa_steps STEPS = {MLANE_RSA_PRIVATE, check, read_input, mlane_rsa_write_number};
    return mlane_rsa_run(&(mlane_rsa_operation){.steps = &STEPS, .options = options}, jobs, count);
}

modlane_status modlane_rsa_public(const modlane_rsa_key *key, uint8_t *out, size_t out_len, const uint8_t *in,
                                  size_t in_len) {
    return modlane_rsa_public_batch(&(modlane_rsa_job){key, out, out_len, in, in_len, MODLANE_OK}, 1, NULL);
}

modlane_status modlane_rsa_private(const modlane_rsa_key *key, uint8_t *out, size_t out_len, const uint8_t *in,
                                   size_t in_len) {
    return modlane_rsa_private_batch(&(modlane_rsa_job){key, out, out_len, in, in_len, MODLANE_OK}, 1, NULL);
}

static modlane_status accept_job(const mlane_rsa_operation *operation, const modlane_rsa_job *job, size_t index) {
    (void)operation, (void)job, (void)index;
    return MODLANE_OK;
}

static modlane_status keep_verdict(const mlane_rsa_operation *operation, mlane_rsa_slot *slot) {
    (void)operation;
    return slot->is_valid ? MODLANE_OK : MODLANE_ERR_RSA_CHECK_FAILED;
}

/* With the primes, d has been checked exactly, and the trial is for a "prime" that is none. Without them,
 * the inputs on which a wrong d works are a subgroup: at most half. */
modlane_status mlane_rsa_try_key(const modlane_rsa_key *key) {
    static const mlane_rsa_steps STEPS = {MLANE_RSA_UNBLINDED, accept_job, read_input, keep_verdict};
    enum { MOST_TRIALS = 32, INPUT_BYTES = 8 };
    /* Each input is a stretch of this. */
    static const uint8_t DIGITS_OF_PHI[MOST_TRIALS + INPUT_BYTES] = {
        0x9e, 0x37, 0x79, 0xb9, 0x7f, 0x4a, 0x7c, 0x15, 0xf3, 0x9c, 0xc0, 0x60, 0x5c, 0xed,
        0xc8, 0x34, 0x10, 0x82, 0x27, 0x6b, 0xf3, 0xa2, 0x72, 0x51, 0xf8, 0x6c, 0x6a, 0x11,
        0xd0, 0xc1, 0x8e, 0x95, 0x27, 0x67, 0xf0, 0xb1, 0x53, 0xd2, 0x7b, 0x7f};
    modlane_rsa_job jobs[MOST_TRIALS];
    size_t count = key->parts.prime_count ? 1 : MOST_TRIALS;
    for (size_t i = 0; i < count; i++) jobs[i] = (modlane_rsa_job){key, .in = DIGITS_OF_PHI + i, .in_len = INPUT_BYTES};
    return mlane_rsa_run(&(mlane_rsa_operation){.steps = &STEPS}, jobs, count);
}
