/* Key files. libcrypto's store reads them; this only picks a key, or says why there is none. */
#include <modlane/openssl.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/store.h>
#include <openssl/ui.h>
#include <stdbool.h>
#include <string.h>

#define PEM_START "-----BEGIN "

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
    {MARK(PEM_START), MODLANE_ERR_KEY_DAMAGED},
};

/* libcrypto takes about a millisecond for each. */
enum { MOST_ITEMS = 256 };

typedef struct {
    const char *password;
    size_t items;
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

static void consider(findings *f, EVP_PKEY *key, bool is_private) {
    if (!key) return;
    bool is_rsa = EVP_PKEY_is_a(key, "RSA") || EVP_PKEY_is_a(key, "RSA-PSS");
    EVP_PKEY **kept = is_private ? &f->private_key : &f->public_key;
    f->has_other_key |= !is_rsa;
    /* After a certificate with another kind of key come those of its issuers, which are not what the caller meant. */
    if (f->has_other_key && !is_private) return;
    if (is_rsa && !*kept && EVP_PKEY_up_ref(key)) *kept = key;
}

static void consider_item(findings *f, const OSSL_STORE_INFO *item) {
    int type = OSSL_STORE_INFO_get_type(item);
    if (type == OSSL_STORE_INFO_PKEY) consider(f, OSSL_STORE_INFO_get0_PKEY(item), true);
    if (type == OSSL_STORE_INFO_PUBKEY) consider(f, OSSL_STORE_INFO_get0_PUBKEY(item), false);
    if (type == OSSL_STORE_INFO_CERT) consider(f, X509_get0_pubkey(OSSL_STORE_INFO_get0_CERT(item)), false);
}

static bool goes_on(const findings *f) { return !f->private_key && f->items < MOST_ITEMS; }

/* Up to the first item that fails, since each failure reads all that is left. False for a lack of memory. */
static bool search_store(findings *f, const uint8_t *bytes, size_t len) {
    BIO *memory = BIO_new_mem_buf(bytes, (int)len);
    UI_METHOD *asker = UI_UTIL_wrap_read_pem_callback(give_password, 0);
    OSSL_STORE_CTX *store =
        memory && asker ? OSSL_STORE_attach(memory, "file", NULL, NULL, asker, f, NULL, NULL, NULL) : NULL;
    for (bool has_item = store; has_item && goes_on(f) && !OSSL_STORE_eof(store); f->items++) {
        OSSL_STORE_INFO *item = OSSL_STORE_load(store);
        if ((has_item = item)) consider_item(f, item);
        OSSL_STORE_INFO_free(item);
    }
    OSSL_STORE_close(store);
    UI_destroy_method(asker);
    BIO_free(memory);
    return store != NULL;
}

/* The next line that starts with `mark`, or the end. `start` counts as the start of a line. */
static const uint8_t *find_line(const uint8_t *start, const uint8_t *end, const char *mark) {
    for (const uint8_t *at = start; (at = memmem(at, (size_t)(end - at), mark, strlen(mark))) != NULL; at++) {
        if (at == start || at[-1] == '\n' || (at - start >= 3 && !memcmp(at - 3, "\xef\xbb\xbf", 3))) return at;
    }
    return end;
}

/* One block at a time, so that a bad one neither ends the search nor makes libcrypto read the rest again. */
static bool search_pem(findings *f, const uint8_t *block, const uint8_t *end) {
    for (const uint8_t *next = NULL; block < end && goes_on(f); block = next) {
        next = find_line(block + strlen(PEM_START), end, PEM_START);
        size_t len = (size_t)(next - block);
        bool may_matter = memmem(block, len, "PRIVATE KEY-----", 16) || !(f->public_key || f->has_other_key);
        if (may_matter && !search_store(f, block, len)) return false;
    }
    return true;
}

/* Only its MAC tells libcrypto whether a password fits a PKCS #12 file, so one that has none gets one here. */
static bool opens_without_mac(findings *f, PKCS12 *bundle, const char *password) {
    EVP_PKEY *key = NULL;
    X509 *certificate = NULL;
    STACK_OF(X509) *others = NULL;
    bool opens = PKCS12_set_mac(bundle, password, -1, NULL, 0, 1, EVP_sha256()) &&
                 PKCS12_parse(bundle, password, &key, &certificate, &others);
    X509 *first = certificate ? certificate : sk_X509_value(others, 0);
    consider(f, key, true);
    if (first) consider(f, X509_get0_pubkey(first), false);
    EVP_PKEY_free(key);
    X509_free(certificate);
    sk_X509_pop_free(others, X509_free);
    return opens;
}

static bool search_binary(findings *f, const uint8_t *file, size_t len) {
    PKCS12 *bundle = d2i_PKCS12(NULL, &(const uint8_t *){file}, (long)len);
    bool lacks_mac = bundle && !PKCS12_mac_present(bundle);
    if (lacks_mac && !opens_without_mac(f, bundle, "") && !opens_without_mac(f, bundle, NULL))
        f->was_asked = !(f->password && opens_without_mac(f, bundle, f->password));
    PKCS12_free(bundle);
    if (lacks_mac) return true;
    if (!search_store(f, file, len)) return false;
    /* The store takes a bare PKCS #1 public key for Diffie-Hellman parameters, which are two integers too. */
    if (!f->private_key && !f->public_key) f->public_key = d2i_PublicKey(EVP_PKEY_RSA, NULL, &file, (long)len);
    return true;
}

static bool search(findings *f, const uint8_t *file, size_t len) {
    const uint8_t *first_block = find_line(file, file + len, PEM_START);
    return first_block < file + len ? search_pem(f, first_block, file + len) : search_binary(f, file, len);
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
