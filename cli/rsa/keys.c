/* Making and loading key files. */
#include <openssl/pem.h>
#include <stdlib.h>
#include <string.h>

#include "output_file.h"
#include "progress.h"
#include "request.h"

enum { DEFAULT_BITS = 2048 };

static output encode(BIO *memory, const char *path, const EVP_PKEY *key, bool is_private, number password) {
    const EVP_CIPHER *cipher = password.data ? EVP_aes_256_cbc() : NULL;
    if (!memory || !(is_private ? PEM_write_bio_PKCS8PrivateKey(memory, key, cipher, (char *)password.data,
                                                                (int)password.len, NULL, NULL)
                                : PEM_write_bio_PUBKEY(memory, key))) {
        fail("libcrypto cannot encode the key");
    }
    char *pem = NULL;
    size_t len = (size_t)BIO_get_mem_data(memory, &pem);
    return (output){path, pem, len, is_private ? OUTPUT_NEW | OUTPUT_SECRET : OUTPUT_NEW};
}

static void write_key(const request *r, const EVP_PKEY *key, number password) {
    BIO *private_half = BIO_new(BIO_s_secmem()), *public_half = BIO_new(BIO_s_mem());
    output halves[] = {encode(private_half, r->settings[OUT], key, true, password),
                       encode(public_half, r->settings[PUBLIC_OUT], key, false, password)};
    write_outputs(halves, r->settings[PUBLIC_OUT] ? 2 : 1);
    BIO_free(private_half);
    BIO_free(public_half);
}

int make_key(const request *r) {
    const char *path = r->settings[OUT], *public_path = r->settings[PUBLIC_OUT], *digits = r->settings[BITS];
    char *end = NULL;
    size_t bits = digits ? strtoul(digits, &end, 10) : DEFAULT_BITS;
    if (digits && *end) fail("--bits takes a number, not '%s'", digits);
    require_writable(path, OUTPUT_NEW);
    if (public_path) require_writable(public_path, OUTPUT_NEW);
    if (public_path && !is_standard(path) && !strcmp(path, public_path))
        fail("--out and --public-out name the same file");
    number line = read_password_line(r), password = password_in(line, r);
    discard(line);
    if (password.data && !password.len)
        fail("%s: the first line, which is the password, is empty", r->settings[PASSWORD_FILE]);

    progress p;
    modlane_rsa_key *key = NULL;
    EVP_PKEY *exported = NULL;
    modlane_status status = modlane_rsa_key_generate(&key, bits, NULL, 0, options_with_progress(&p));
    hide_progress(&p);
    require(status);
    require(modlane_openssl_key_export(&exported, key));
    write_key(r, exported, password);
    EVP_PKEY_free(exported);
    modlane_rsa_key_free(key);
    discard(password);
    return EXIT_SUCCESS;
}

modlane_rsa_key *load_key(const request *r, modlane_key_limits *limits) {
    const char *path = r->settings[KEY];
    number file = read_some(path, MODLANE_MAX_KEY_FILE_BYTES), line = read_password_line(r),
           password = password_in(line, r);
    modlane_rsa_key *key = NULL;
    modlane_rsa_parts parts = {0};
    modlane_status status =
        modlane_openssl_key_read(&key, limits, file.data, file.len, (const char *)password.data, user_options);
    /* openssl counts a carriage return and a byte-order mark as parts of the password. */
    if (status == MODLANE_ERR_KEY_WRONG_PASSWORD && line.len != password.len)
        status = modlane_openssl_key_read(&key, limits, file.data, file.len, (const char *)line.data, user_options);
    if (!status) status = modlane_rsa_key_parts(key, &parts);
    if (!status && !parts.d.len && (r->action == SIGN || r->action == DECRYPT)) {
        /* A certificate may stand before a key that is locked. */
        bool is_locked = !password.data && memmem(file.data, file.len, "ENCRYPTED", strlen("ENCRYPTED"));
        status = is_locked ? MODLANE_ERR_KEY_NEEDS_PASSWORD : MODLANE_ERR_RSA_NOT_PRIVATE;
    }
    discard(file);
    discard(line);
    discard(password);
    const char *way_out = status == MODLANE_ERR_KEY_NEEDS_PASSWORD ? "; give it with --password-file F" : "";
    if (status) fail("%s: %s%s", path, modlane_status_message(status), way_out);
    return key;
}
