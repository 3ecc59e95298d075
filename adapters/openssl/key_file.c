/* Key files. libcrypto's store reads them; this only picks a key, or says why there is none. */
#include <modlane/openssl.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/store.h>
#include <openssl/ui.h>
#include <stdbool.h>
#include <string.h>

/* What a file that libcrypto cannot read may be. The first that occurs in it decides. */
static const struct {
    modlane_bytes mark;
    modlane_status status;
} FORMATS[] = {
#define MARK(text) {(const uint8_t *)(text), sizeof(text) - 1}
    {MARK("BEGIN OPENSSH PRIVATE KEY"), MODLANE_ERR_KEY_OPENSSH},
    {MARK("BEGIN SSH2 "), MODLANE_ERR_KEY_OPENSSH},
    {MARK("PuTTY-User-Key-File"), MODLANE_ERR_KEY_PUTTY},
    {MARK("ssh-rsa "), MODLANE_ERR_KEY_OPENSSH},
    {MARK("ssh-ed25519 "), MODLANE_ERR_KEY_NOT_RSA},
    {MARK("ecdsa-sha2-"), MODLANE_ERR_KEY_NOT_RSA},
    {MARK("\"kty\""), MODLANE_ERR_KEY_JWK},
    {MARK("B\0E\0G\0I\0N"), MODLANE_ERR_KEY_UTF16},
    {MARK("-----BEGIN "), MODLANE_ERR_KEY_DAMAGED},
};

typedef struct {
    const char *password;
    bool was_asked, has_other_key;
    EVP_PKEY *private_key, *public_key;
} findings;

static int give_password(char *out, int size, int writes, void *context) {
    (void)writes;
    findings *f = context;
    f->was_asked = true;
    return f->password && strlen(f->password) < (size_t)size ? (int)OPENSSL_strlcpy(out, f->password, (size_t)size)
                                                             : -1;
}

static void consider(findings *f, const OSSL_STORE_INFO *item) {
    int type = OSSL_STORE_INFO_get_type(item);
    EVP_PKEY *key = type == OSSL_STORE_INFO_PKEY     ? OSSL_STORE_INFO_get0_PKEY(item)
                    : type == OSSL_STORE_INFO_PUBKEY ? OSSL_STORE_INFO_get0_PUBKEY(item)
                    : type == OSSL_STORE_INFO_CERT   ? X509_get0_pubkey(OSSL_STORE_INFO_get0_CERT(item))
                                                     : NULL;
    if (!key) return;
    bool is_rsa = EVP_PKEY_is_a(key, "RSA") || EVP_PKEY_is_a(key, "RSA-PSS");
    EVP_PKEY **kept = type == OSSL_STORE_INFO_PKEY ? &f->private_key : &f->public_key;
    f->has_other_key |= !is_rsa;
    /* After a certificate with another kind of key come those of its issuers, which are not what the caller meant. */
    if (f->has_other_key && kept == &f->public_key) return;
    if (is_rsa && !*kept && EVP_PKEY_up_ref(key)) *kept = key;
}

static bool search(findings *f, const uint8_t *file, size_t len) {
    BIO *memory = BIO_new_mem_buf(file, (int)len);
    UI_METHOD *asker = UI_UTIL_wrap_read_pem_callback(give_password, 0);
    OSSL_STORE_CTX *store =
        memory && asker ? OSSL_STORE_attach(memory, "file", NULL, NULL, asker, f, NULL, NULL, NULL) : NULL;
    /* An item that fails may leave the store where it was. */
    for (size_t left = len / 16 + 1; store && left && !f->private_key && !OSSL_STORE_eof(store); left--) {
        OSSL_STORE_INFO *item = OSSL_STORE_load(store);
        if (item) consider(f, item);
        OSSL_STORE_INFO_free(item);
    }
    /* The store takes a bare PKCS #1 public key for Diffie-Hellman parameters, which are two integers too. */
    if (!f->private_key && !f->public_key) f->public_key = d2i_PublicKey(EVP_PKEY_RSA, NULL, &file, (long)len);
    OSSL_STORE_close(store);
    UI_destroy_method(asker);
    BIO_free(memory);
    return store != NULL;
}

static modlane_status explain(const findings *f, const uint8_t *file, size_t len) {
    if (f->has_other_key) return MODLANE_ERR_KEY_NOT_RSA;
    if (f->was_asked) return f->password ? MODLANE_ERR_KEY_WRONG_PASSWORD : MODLANE_ERR_KEY_NEEDS_PASSWORD;
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        if (memmem(file, len, FORMATS[i].mark.data, FORMATS[i].mark.len)) return FORMATS[i].status;
    }
    return MODLANE_ERR_KEY_UNREADABLE;
}

modlane_status modlane_openssl_key_read(modlane_rsa_key **out, modlane_key_limits *limits, const uint8_t *file,
                                        size_t file_len, const char *password, const modlane_options *options) {
    if (!out || (!file && file_len)) return MODLANE_ERR_NULL;
    if (file_len > MODLANE_MAX_KEY_FILE_BYTES) return MODLANE_ERR_KEY_FILE_TOO_LARGE;
    if (!file_len) return MODLANE_ERR_KEY_UNREADABLE;
    ERR_set_mark();
    findings f = {.password = password};
    modlane_status status = MODLANE_ERR_NO_MEMORY;
    if (search(&f, file, file_len)) {
        /* A certificate is no stand-in for the private key beside it that a wrong password has kept shut. */
        const EVP_PKEY *key = f.private_key ? f.private_key : f.was_asked && password ? NULL : f.public_key;
        status = key ? modlane_openssl_key_import(out, limits, key, options) : explain(&f, file, file_len);
    }
    EVP_PKEY_free(f.private_key);
    EVP_PKEY_free(f.public_key);
    ERR_pop_to_mark();
    return status;
}
