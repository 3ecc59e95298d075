/* PKCS #1 v1.5 and OAEP encryption: RFC 8017, section 7.
 *
 * v1.5: 0, 2, at least eight random bytes that are not zero, 0, the message.
 * OAEP: 0, a masked seed, and a masked block of the label's digest, zeros, 1 and the message. */
#include <string.h>

#include "base/bits.h"
#include "base/bytes.h"
#include "rsa/hash.h"
#include "rsa/rejection.h"

enum { V15_OVERHEAD = 11 };
/* Zero this often in a row is a broken source. */
enum { MOST_REDRAWS = 16 };

static size_t overhead(const modlane_rsa_padding *padding) {
    return padding->scheme == MODLANE_RSA_OAEP ? 2 * padding->hash->size + 2 : V15_OVERHEAD;
}

static modlane_status find_longest(size_t *longest, const modlane_rsa_padding *padding, const modlane_rsa_key *key) {
    modlane_status status = mlane_check_padding(padding, MODLANE_RSA_OAEP);
    if (status) return status;
    if (modlane_rsa_key_size(key) < overhead(padding)) return MODLANE_ERR_RSA_KEY_TOO_SHORT;
    *longest = modlane_rsa_key_size(key) - overhead(padding);
    return MODLANE_OK;
}

/* The two halves of OAEP's Feistel network. */
static bool mask_block(const mlane_rsa_slot *slot, const modlane_rsa_padding *padding) {
    size_t seed_len = padding->hash->size;
    return mlane_apply_mask(padding, slot->bytes + 1 + seed_len, slot->size - 1 - seed_len,
                            (modlane_bytes){slot->bytes + 1, seed_len});
}

static bool mask_seed(const mlane_rsa_slot *slot, const modlane_rsa_padding *padding) {
    size_t seed_len = padding->hash->size;
    return mlane_apply_mask(padding, slot->bytes + 1, seed_len,
                            (modlane_bytes){slot->bytes + 1 + seed_len, slot->size - 1 - seed_len});
}

/* These two fill in what precedes the message, which starts at `start`, over zeros. */
static modlane_status pad_v15(const mlane_rsa_slot *slot, size_t start) {
    uint8_t *encoded = slot->bytes;
    encoded[1] = 2;
    if (!mlane_random_bytes(encoded + 2, start - 3, &slot->random)) return MODLANE_ERR_NO_RANDOMNESS;
    for (uint8_t *byte = encoded + 2; byte < encoded + start - 1; byte++) {
        for (size_t redraws = 0; mlane_declassify(mask_if_zero(*byte)); redraws++) {
            if (redraws == MOST_REDRAWS || !mlane_random_bytes(byte, 1, &slot->random))
                return MODLANE_ERR_NO_RANDOMNESS;
        }
    }
    return MODLANE_OK;
}

static modlane_status pad_oaep(const mlane_rsa_slot *slot, size_t start, const modlane_rsa_padding *padding) {
    uint8_t *seed = slot->bytes + 1, *block = seed + padding->hash->size;
    slot->bytes[start - 1] = 1;
    if (!mlane_random_bytes(seed, padding->hash->size, &slot->random)) return MODLANE_ERR_NO_RANDOMNESS;
    bool has_hashed =
        mlane_hash(padding->hash, block, &padding->label, 1) && mask_block(slot, padding) && mask_seed(slot, padding);
    return has_hashed ? MODLANE_OK : MODLANE_ERR_HASH_FAILED;
}

static modlane_status check_to_encrypt(const mlane_rsa_operation *operation, const modlane_rsa_job *job, size_t index) {
    (void)index;
    size_t longest = 0;
    modlane_status status = mlane_check_output(job->out, job->out_len, job->key->n->bits);
    if (!status) status = find_longest(&longest, operation->padding, job->key);
    return !status && job->in_len > longest ? MODLANE_ERR_RSA_MESSAGE_TOO_LONG : status;
}

static modlane_status read_message(const mlane_rsa_operation *operation, mlane_rsa_slot *slot) {
    size_t start = slot->size - slot->job->in_len;
    memset(slot->bytes, 0, start);
    if (slot->job->in_len) memcpy(slot->bytes + start, slot->job->in, slot->job->in_len);
    modlane_status status = operation->padding->scheme == MODLANE_RSA_OAEP ? pad_oaep(slot, start, operation->padding)
                                                                           : pad_v15(slot, start);
    mlane_from_bytes(slot->input, slot->limbs, slot->bytes, slot->size);
    return status;
}

static modlane_status check_to_decrypt(const mlane_rsa_operation *operation, const modlane_rsa_job *job, size_t index) {
    (void)index;
    const modlane_rsa_padding *padding = operation->padding;
    size_t longest = 0;
    modlane_status status = operation->message_lens ? find_longest(&longest, padding, job->key) : MODLANE_ERR_NULL;
    if (!status) status = mlane_check_output(job->out, job->out_len, 8 * longest);
    if (status || padding->scheme == MODLANE_RSA_OAEP) return status;
    return mlane_check_sha256(padding->hash);
}

/* A ciphertext that cannot be right gets the same work as any other, on zero. With v1.5 one may lack its leading
 * zeros, as OpenSSL allows. */
static modlane_status read_ciphertext(const mlane_rsa_operation *operation, mlane_rsa_slot *slot) {
    size_t len = slot->job->in_len;
    bool has_right_len = operation->padding->scheme == MODLANE_RSA_OAEP ? len == slot->size : len && len <= slot->size;
    slot->is_valid &= mask_from_bit(has_right_len) & mlane_rsa_read_number(slot, min_size(len, slot->size));
    return MODLANE_OK;
}

/* These two leave the message as the last *len bytes of the encoding. */
static bool unpad_v15(mlane_rsa_slot *slot, limb *len, const modlane_rsa_padding *padding) {
    uint8_t *encoded = slot->bytes, *synthetic = encoded + slot->size;
    size_t longest = slot->size - V15_OVERHEAD;
    limb real_len = (limb)slot->size; /* too long, unless there is a zero */
    for (size_t i = slot->size; i-- > 2;)
        real_len = choose(mask_if_zero(encoded[i]), (limb)(slot->size - 1 - i), real_len);
    limb is_padded = mask_if_zero((limb)(encoded[0] | (encoded[1] ^ 2))) & ~mask_if_below((limb)longest, real_len);

    if (!mlane_synthesise_message(synthetic, len, longest, slot, padding->hash)) return false;
    for (size_t i = 0; i < slot->size; i++) encoded[i] = (uint8_t)choose(is_padded, encoded[i], synthetic[i]);
    *len = choose(is_padded, real_len, *len);
    return true;
}

static bool unpad_oaep(mlane_rsa_slot *slot, limb *len, const modlane_rsa_padding *padding) {
    size_t digest_len = padding->hash->size;
    uint8_t *encoded = slot->bytes, *label_digest = encoded + slot->size;
    if (!mask_seed(slot, padding) || !mask_block(slot, padding) ||
        !mlane_hash(padding->hash, label_digest, &padding->label, 1))
        return false;
    limb separator = 0; /* the first byte after the digest that is not zero */
    for (size_t i = slot->size; i-- > 1 + 2 * digest_len;) {
        limb is_zero = mask_if_zero(encoded[i]);
        separator = choose(is_zero, separator, encoded[i]);
        *len = choose(is_zero, *len, (limb)(slot->size - 1 - i));
    }
    slot->is_valid &= mask_if_zero(encoded[0] | (separator ^ 1)) &
                      mlane_bytes_equal(encoded + 1 + digest_len, label_digest, digest_len);
    return true;
}

static modlane_status write_message(const mlane_rsa_operation *operation, mlane_rsa_slot *slot) {
    const modlane_rsa_padding *padding = operation->padding;
    size_t longest = slot->size - overhead(padding);
    limb len = 0;
    mlane_to_bytes(slot->bytes, slot->size, slot->result, slot->limbs);
    if (!(padding->scheme == MODLANE_RSA_OAEP ? unpad_oaep : unpad_v15)(slot, &len, padding))
        return MODLANE_ERR_HASH_FAILED;
    /* The message moves up to the top of the last `longest` bytes. */
    mlane_from_bytes(slot->result, slot->limbs, slot->bytes, slot->size);
    mlane_shift_left_secret(slot->result, slot->limbs, 8 * ((limb)longest - len), 8 * longest, slot->input);
    mlane_to_bytes(slot->bytes, longest, slot->result, slot->limbs);
    /* The status is public, but a caller may hide it, so it decides no branch here: a failure writes back what was
     * there. With two masks, a memory checker sees that an output which starts undefined ends defined. */
    limb takes = mlane_declassify(slot->is_valid), keeps = barrier(~takes);
    uint8_t *out = slot->job->out;
    for (size_t i = 0; i < longest; i++) out[i] = (uint8_t)((slot->bytes[i] & takes) | (out[i] & keeps));
    size_t *out_len = &operation->message_lens[slot->index], keeps_len = 0 - (size_t)(keeps & 1);
    *out_len = (size_t)(len & takes) | (*out_len & keeps_len);
    return (modlane_status)(keeps & MODLANE_ERR_RSA_DECRYPTION);
}

modlane_status modlane_rsa_encrypt_batch(modlane_rsa_job *jobs, size_t count, const modlane_rsa_padding *padding,
                                         const modlane_options *options) {
    static const mlane_rsa_steps STEPS = {MLANE_RSA_PUBLIC, check_to_encrypt, read_message, mlane_rsa_write_number};
    return mlane_rsa_run(&(mlane_rsa_operation){&STEPS, options, padding, NULL, NULL}, jobs, count);
}

modlane_status modlane_rsa_decrypt_batch(modlane_rsa_job *jobs, size_t *message_lens, size_t count,
                                         const modlane_rsa_padding *padding, const modlane_options *options) {
    static const mlane_rsa_steps STEPS = {MLANE_RSA_PRIVATE, check_to_decrypt, read_ciphertext, write_message};
    return mlane_rsa_run(&(mlane_rsa_operation){&STEPS, options, padding, NULL, message_lens}, jobs, count);
}

modlane_status modlane_rsa_encrypt(const modlane_rsa_key *key, uint8_t *out, size_t out_len, const uint8_t *message,
                                   size_t message_len, const modlane_rsa_padding *padding) {
    return modlane_rsa_encrypt_batch(&(modlane_rsa_job){key, out, out_len, message, message_len, MODLANE_OK}, 1,
                                     padding, NULL);
}

modlane_status modlane_rsa_decrypt(const modlane_rsa_key *key, uint8_t *out, size_t out_len, size_t *message_len,
                                   const uint8_t *ciphertext, size_t ciphertext_len,
                                   const modlane_rsa_padding *padding) {
    modlane_rsa_job job = {key, out, out_len, ciphertext, ciphertext_len, MODLANE_OK};
    return modlane_rsa_decrypt_batch(&job, message_len, 1, padding, NULL);
}
