/* What `modlane rsa` does with a key. */
#include <stdio.h>
#include <stdlib.h>

#include "output_file.h"
#include "request.h"

typedef struct {
    const request *request;
    modlane_rsa_key *key;
    size_t size;
    chosen_padding chosen;
    uint8_t *result; /* of `size` bytes */
} work;

static int sign(const work *w) {
    uint8_t digest[MODLANE_MAX_HASH_BYTES];
    hash_file(digest, w->request->settings[IN], w->chosen.hash_name);
    require(modlane_rsa_sign(w->key, w->result, w->size, digest, w->chosen.hash->size, &w->chosen.padding));
    write_output(w->request->settings[OUT], w->result, w->size, 0);
    return EXIT_SUCCESS;
}

/* Lengths are public, so this tells an attacker nothing. */
static void explain_length(const work *w, const char *path, size_t len) {
    if (len == w->size) return;
    warn("%s has %s %zu bytes that this key makes; it must be raw binary, not base64 or hexadecimal",
         is_standard(path) ? "standard input" : path, len < w->size ? "fewer than the" : "more than the", w->size);
}

static int verify(const work *w) {
    uint8_t digest[MODLANE_MAX_HASH_BYTES];
    number signature = read_some(w->request->settings[SIGNATURE], w->size);
    hash_file(digest, w->request->settings[IN], w->chosen.hash_name);
    modlane_status status =
        modlane_rsa_verify(w->key, signature.data, signature.len, digest, w->chosen.hash->size, &w->chosen.padding);
    if (status != MODLANE_ERR_RSA_BAD_SIGNATURE) require(status);
    explain_length(w, w->request->settings[SIGNATURE], signature.len);
    discard(signature);
    puts(status ? "invalid signature" : "valid signature");
    return status ? EXIT_NEGATIVE : EXIT_SUCCESS;
}

static size_t longest_message(const work *w) {
    return w->size - (w->chosen.padding.scheme == MODLANE_RSA_OAEP ? 2 * w->chosen.hash->size + 2 : 11);
}

static int encrypt_message(const work *w) {
    number message = read_some(w->request->settings[IN], w->size);
    modlane_status status =
        modlane_rsa_encrypt(w->key, w->result, w->size, message.data, message.len, &w->chosen.padding);
    discard(message);
    if (status == MODLANE_ERR_RSA_MESSAGE_TOO_LONG) {
        fail("%s, which take at most %zu bytes; encrypt it with a symmetric cipher, and that cipher's key with RSA",
             modlane_status_message(status), longest_message(w));
    }
    require(status);
    write_output(w->request->settings[OUT], w->result, w->size, 0);
    return EXIT_SUCCESS;
}

static int decrypt_message(const work *w) {
    number in = read_some(w->request->settings[IN], w->size);
    size_t len = 0;
    modlane_status status = modlane_rsa_decrypt(w->key, w->result, w->size, &len, in.data, in.len, &w->chosen.padding);
    explain_length(w, w->request->settings[IN], in.len);
    discard(in);
    if (status == MODLANE_ERR_RSA_DECRYPTION) {
        fail("%s: the ciphertext is damaged, or was made with another key, --padding or --hash",
             modlane_status_message(status));
    }
    require(status);
    write_output(w->request->settings[OUT], w->result, len, OUTPUT_SECRET);
    return EXIT_SUCCESS;
}

int use_key(const request *r) {
    static int (*const RUN[ACTIONS])(const work *) = {
        [SIGN] = sign, [VERIFY] = verify, [ENCRYPT] = encrypt_message, [DECRYPT] = decrypt_message};
    if (r->action != VERIFY) require_writable(r->settings[OUT], 0);
    modlane_key_limits limits;
    work w = {.request = r, .key = load_key(r, &limits)};
    w.size = modlane_rsa_key_size(w.key);
    w.chosen = choose_padding(r, &limits);
    w.result = allocate(w.size);
    int status = RUN[r->action](&w);
    discard((number){w.result, w.size});
    modlane_openssl_hash_free(w.chosen.hash);
    modlane_openssl_hash_free(w.chosen.mask_hash);
    modlane_rsa_key_free(w.key);
    return status;
}
