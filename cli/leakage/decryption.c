/* Both decryptions, with one key. */
#include <stdlib.h>
#include <string.h>

#include "experiments.h"
#include "sample.h"

enum { DIGEST_BYTES = 32, PKCS1_OVERHEAD = 11 };

/* Stands in for SHA-256, which a build for a board lacks, and whose timing is not this library's. It only mixes its
 * input into SHA-256's digest of nothing, by which the library recognises that hash. */
static int mix(void *context, uint8_t *out, const modlane_bytes *pieces, size_t count) {
    (void)context;
    static const uint8_t OF_NOTHING[DIGEST_BYTES] = {0xe3, 0xb0, 0xc4, 0x42, 0x98, 0xfc, 0x1c, 0x14, 0x9a, 0xfb, 0xf4,
                                                     0xc8, 0x99, 0x6f, 0xb9, 0x24, 0x27, 0xae, 0x41, 0xe4, 0x64, 0x9b,
                                                     0x93, 0x4c, 0xa4, 0x95, 0x99, 0x1b, 0x78, 0x52, 0xb8, 0x55};
    uint32_t state = 0;
    for (const modlane_bytes *piece = pieces; piece < pieces + count; piece++) {
        for (size_t i = 0; i < piece->len; i++) state = (state << 5 | state >> 27) + piece->data[i] + 1;
    }
    for (size_t i = 0; i < DIGEST_BYTES; i++) out[i] = OF_NOTHING[i] ^ (uint8_t)((state *= 0x9e3779b1) >> 24);
    return 0;
}

static const modlane_hash STAND_IN = {.size = DIGEST_BYTES, .digest = mix};

static uint8_t fixed_ciphertext[MOST_LEAKAGE_BYTES];

static size_t longest_message(const workbench *w) {
    return w->size - (w->padding.scheme == MODLANE_RSA_OAEP ? 2 * DIGEST_BYTES + 2 : PKCS1_OVERHEAD);
}

static void start(workbench *w, int32_t scheme) {
    w->key = make_sample_key(w->bits, user_options);
    w->padding = (modlane_rsa_padding){scheme, .hash = &STAND_IN};
    require(modlane_rsa_encrypt(w->key, fixed_ciphertext, w->size, NULL, 0, &w->padding));
}

static void start_oaep(workbench *w) { start(w, MODLANE_RSA_OAEP); }
static void start_pkcs1(workbench *w) { start(w, MODLANE_RSA_PKCS1); }

static void encrypt_random_message(workbench *w, uint8_t *out) {
    size_t len = 1 + (size_t)nrand48(w->seed) % longest_message(w);
    draw_number(w, out, 8 * w->size);
    require(modlane_rsa_encrypt(w->key, out, w->size, out, len, &w->padding));
}

/* With no padding. */
static void encrypt_random_number(workbench *w, uint8_t *out, bool starts_with_zero) {
    draw_number(w, out, starts_with_zero ? 8 * (w->size - 1) : w->bits - 1);
    require(modlane_rsa_public(w->key, out, w->size, out, w->size));
}

/* The empty message, against random ones of random lengths. */
static void prepare_messages(workbench *w, unsigned group) {
    uint8_t random[MOST_LEAKAGE_BYTES];
    encrypt_random_message(w, random);
    pick(w->input, group, fixed_ciphertext, random, w->size);
}

static void prepare_paddings(workbench *w, unsigned group) {
    uint8_t valid[MOST_LEAKAGE_BYTES], invalid[MOST_LEAKAGE_BYTES];
    encrypt_random_message(w, valid);
    encrypt_random_number(w, invalid, nrand48(w->seed) >> 30);
    pick(w->input, group, valid, invalid, w->size);
}

/* Two failures, which Manger's attack needs to tell apart: the first byte is zero, or it is random. */
static void prepare_failures(workbench *w, unsigned group) {
    uint8_t small[MOST_LEAKAGE_BYTES], large[MOST_LEAKAGE_BYTES];
    encrypt_random_number(w, small, true);
    encrypt_random_number(w, large, false);
    pick(w->input, group, small, large, w->size);
}

static modlane_status decrypt(workbench *w) {
    size_t len = 0;
    return modlane_rsa_decrypt(w->key, w->output, w->size, &len, w->input, w->size, &w->padding);
}

/* A careless caller, who stops at the first byte that is not zero. That is a few hundred cycles. */
static modlane_status decrypt_and_scan(workbench *w) {
    modlane_status status = decrypt(w);
    const volatile uint8_t *byte = w->output, *end = byte + longest_message(w);
    while (byte < end && !*byte) byte++;
    return status;
}

const experiment OAEP_MESSAGE_EXPERIMENT = {"oaep-message", start_oaep, prepare_messages, .call = decrypt};
const experiment OAEP_PADDING_EXPERIMENT = {"oaep-padding", start_oaep, prepare_paddings, decrypt,
                                            .statuses = {MODLANE_OK, MODLANE_ERR_RSA_DECRYPTION}};
const experiment OAEP_FAILURE_EXPERIMENT = {"oaep-failure", start_oaep, prepare_failures, decrypt,
                                            .statuses = {MODLANE_ERR_RSA_DECRYPTION, MODLANE_ERR_RSA_DECRYPTION}};
const experiment PKCS1_MESSAGE_EXPERIMENT = {"pkcs1-message", start_pkcs1, prepare_messages, .call = decrypt};
const experiment PKCS1_PADDING_EXPERIMENT = {"pkcs1-padding", start_pkcs1, prepare_paddings, .call = decrypt};
const experiment SCAN_EXPERIMENT = {"planted-scan", start_pkcs1, prepare_messages, decrypt_and_scan,
                                    .is_planted = true};
