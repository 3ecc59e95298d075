/* provider_driver threads|fork|reuse|keys|fault KEY
 * Uses libcrypto as a server would, with whatever OPENSSL_CONF loads. Signatures are checked in a library context
 * that has the default provider alone. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/provider.h>
#include <openssl/rsa.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

enum { THREADS = 8, ROUNDS = 128, SIZE = 256 };
static const unsigned char MESSAGE[] = "a message";

static EVP_PKEY *key, *stock_key;
static OSSL_LIB_CTX *stock;
static unsigned char *heap_start;

static EVP_PKEY *read_key(const char *path, OSSL_LIB_CTX *library) {
    BIO *file = BIO_new_file(path, "r");
    EVP_PKEY *read = PEM_read_bio_PrivateKey_ex(file, NULL, NULL, NULL, library, NULL);
    BIO_free(file);
    EXPECT(read);
    return read;
}

static EVP_MD_CTX *start(int padding) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *settings = NULL;
    EXPECT(EVP_DigestSignInit_ex(context, &settings, "SHA256", NULL, NULL, key, NULL) > 0);
    EXPECT(EVP_PKEY_CTX_set_rsa_padding(settings, padding) > 0);
    return context;
}

static void finish(EVP_MD_CTX *context, int padding, size_t message_len) {
    unsigned char signature[SIZE];
    size_t len = 0;
    EXPECT(EVP_DigestSignFinal(context, NULL, &len) > 0 && len == SIZE &&
           EVP_DigestSignFinal(context, signature, &len) > 0);
    EVP_MD_CTX *check = EVP_MD_CTX_new();
    EVP_PKEY_CTX *settings = NULL;
    EXPECT(EVP_DigestVerifyInit_ex(check, &settings, "SHA256", stock, NULL, stock_key, NULL) > 0);
    EXPECT(EVP_PKEY_CTX_set_rsa_padding(settings, padding) > 0 &&
           EVP_DigestVerify(check, signature, len, MESSAGE, message_len) == 1);
    EVP_MD_CTX_free(check);
    EXPECT(!ERR_peek_error());
}

static void *sign_many(void *unused) {
    for (size_t i = 0; i < ROUNDS; i++) {
        int padding = i % 2 ? RSA_PKCS1_PADDING : RSA_PKCS1_PSS_PADDING;
        EVP_MD_CTX *context = start(padding);
        EXPECT(EVP_DigestSignUpdate(context, MESSAGE, i % sizeof MESSAGE) > 0);
        finish(context, padding, i % sizeof MESSAGE);
        EVP_MD_CTX_free(context);
    }
    return unused;
}

static void use_threads(void) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) EXPECT(!pthread_create(&threads[i], NULL, sign_many, NULL));
    for (size_t i = 0; i < THREADS; i++) EXPECT(!pthread_join(threads[i], NULL));
}

static void use_fork(void) {
    sign_many(NULL);
    int status = 0;
    pid_t child = fork();
    sign_many(NULL);
    EXPECT(!child || (waitpid(child, &status, 0) == child && !status));
}

/* Copies, changes of mind and a second start. */
static void reuse_contexts(void) {
    EVP_MD_CTX *first = start(RSA_PKCS1_PADDING), *second = EVP_MD_CTX_new();
    EXPECT(EVP_DigestSignUpdate(first, MESSAGE, 2) > 0 && EVP_MD_CTX_copy_ex(second, first));
    finish(first, RSA_PKCS1_PADDING, 2);
    EXPECT(EVP_DigestSignUpdate(second, MESSAGE + 2, 3) > 0);
    /* The default provider of OpenSSL 4.0 does not refuse another digest in mid-message. */
    EXPECT(!OSSL_PROVIDER_available(NULL, "modlane") ||
           (EVP_PKEY_CTX_set_signature_md(EVP_MD_CTX_get_pkey_ctx(second), EVP_sha3_256()) <= 0 && ERR_get_error()));
    ERR_clear_error();
    EXPECT(EVP_PKEY_CTX_set_rsa_padding(EVP_MD_CTX_get_pkey_ctx(second), RSA_X931_PADDING) > 0);
    finish(second, RSA_X931_PADDING, 5);
    EXPECT(EVP_DigestSignInit_ex(second, NULL, NULL, NULL, NULL, NULL, NULL) > 0);
    finish(second, RSA_PKCS1_PADDING, 0);
    EVP_MD_CTX_free(first);
    EVP_MD_CTX_free(second);

    unsigned char digest[32] = {1}, plain[SIZE], salted[SIZE];
    size_t len = SIZE - 1;
    EVP_PKEY_CTX *signer = EVP_PKEY_CTX_new(key, NULL);
    EXPECT(EVP_PKEY_sign_init(signer) > 0 && EVP_PKEY_sign(signer, plain, &len, digest, sizeof digest) <= 0);
    len = SIZE;
    EXPECT(EVP_PKEY_CTX_set_signature_md(signer, EVP_sha256()) > 0 &&
           EVP_PKEY_sign(signer, plain, &len, digest, sizeof digest) > 0);
    EXPECT(EVP_PKEY_CTX_set_rsa_padding(signer, RSA_PKCS1_PSS_PADDING) > 0 &&
           EVP_PKEY_sign(signer, salted, &len, digest, sizeof digest) > 0);
    EXPECT(memcmp(plain, salted, SIZE) != 0);
    EVP_PKEY_CTX_free(signer);
}

static int count_progress(EVP_PKEY_CTX *maker) { return ++*(int *)EVP_PKEY_CTX_get_app_data(maker); }

static EVP_PKEY *public_part(EVP_PKEY_CTX *maker, const EVP_PKEY *pair) {
    OSSL_PARAM *parts = NULL;
    EVP_PKEY *public = NULL;
    EXPECT(EVP_PKEY_todata(pair, EVP_PKEY_PUBLIC_KEY, &parts) && EVP_PKEY_fromdata_init(maker) > 0 &&
           EVP_PKEY_fromdata(maker, &public, EVP_PKEY_KEYPAIR, parts) > 0);
    OSSL_PARAM_free(parts);
    return public;
}

static void use_pair(EVP_PKEY *pair, EVP_PKEY *public) {
    unsigned char sealed[SIZE], opened[SIZE];
    size_t len = SIZE, opened_len = SIZE;
    EVP_PKEY_CTX *owner = EVP_PKEY_CTX_new(pair, NULL), *other = EVP_PKEY_CTX_new(public, NULL);
    EXPECT(EVP_PKEY_check(owner) > 0 && EVP_PKEY_public_check(other) > 0 && EVP_PKEY_private_check(other) <= 0);
    EXPECT(EVP_PKEY_encrypt_init(other) > 0 && EVP_PKEY_encrypt(other, sealed, &len, MESSAGE, 5) > 0);
    EXPECT(EVP_PKEY_decrypt_init(owner) > 0 && EVP_PKEY_decrypt(owner, opened, &opened_len, sealed, len) > 0);
    EXPECT(opened_len == 5 && !memcmp(opened, MESSAGE, 5));
    EXPECT(EVP_PKEY_sign_init(owner) > 0 && EVP_PKEY_sign(owner, sealed, &len, MESSAGE, 5) > 0);
    EXPECT(EVP_PKEY_verify_init(other) > 0 && EVP_PKEY_verify(other, sealed, len, MESSAGE, 5) > 0 &&
           EVP_PKEY_verify(other, sealed, len, MESSAGE, 4) <= 0);
    EVP_PKEY_CTX_free(owner);
    EVP_PKEY_CTX_free(other);
}

/* After a signature, OpenSSL's cache hands out the signer's key management for the name "RSA". */
static void make_keys_after_signing(void) {
    EVP_MD_CTX_free(start(RSA_PKCS1_PADDING));
    int steps = 0;
    EVP_PKEY *pair = NULL;
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
    EXPECT(EVP_PKEY_keygen_init(maker) > 0 && EVP_PKEY_CTX_set_rsa_keygen_bits(maker, 512) > 0);
    EVP_PKEY_CTX_set_app_data(maker, &steps);
    EVP_PKEY_CTX_set_cb(maker, count_progress);
    EXPECT(EVP_PKEY_generate(maker, &pair) > 0 && steps && EVP_PKEY_get_bits(pair) == 512);
    EVP_PKEY *public = public_part(maker, pair), *copy = EVP_PKEY_dup(pair);
    EXPECT(EVP_PKEY_eq(copy, public) == 1 && EVP_PKEY_eq(key, public) == 0);
    use_pair(copy, public);
    printf("%s\n", OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(public)));
    EXPECT(PEM_write_PrivateKey(stdout, pair, NULL, NULL, 0, NULL, NULL) && PEM_write_PUBKEY(stdout, public));
    EVP_PKEY_free(copy);
    EVP_PKEY_free(public);
    EVP_PKEY_free(pair);
    EVP_PKEY_CTX_free(maker);
}

/* modlane alone keeps d mod (p - 1) as big-endian bytes, so this finds its copy on our own heap. */
static void flip_a_bit_of_the_exponent(void) {
    static unsigned char exponent[SIZE / 2];
    BIGNUM *number = NULL;
    EXPECT(EVP_PKEY_get_bn_param(stock_key, OSSL_PKEY_PARAM_RSA_EXPONENT1, &number) &&
           BN_bn2binpad(number, exponent, sizeof exponent) > 0);
    BN_clear_free(number);
    unsigned char *end = sbrk(0);
    for (unsigned char *at = heap_start; (at = memmem(at, (size_t)(end - at), exponent, sizeof exponent)) != NULL;)
        at[9] ^= 1;
}

static void suffer_a_fault(void) {
    sign_many(NULL);
    flip_a_bit_of_the_exponent();
    unsigned char signature[SIZE] = {0}, zeros[SIZE] = {0};
    size_t len = SIZE;
    EVP_MD_CTX *context = start(RSA_PKCS1_PADDING);
    EXPECT(EVP_DigestSignFinal(context, signature, &len) <= 0 && !memcmp(signature, zeros, SIZE));
    ERR_print_errors_fp(stdout);
    EVP_MD_CTX_free(context);
}

int main(int argc, char **argv) {
    heap_start = sbrk(0);
    EXPECT(argc == 3);
    stock = OSSL_LIB_CTX_new();
    key = read_key(argv[2], NULL);
    stock_key = read_key(argv[2], stock);
    if (!strcmp(argv[1], "threads")) use_threads();
    if (!strcmp(argv[1], "fork")) use_fork();
    if (!strcmp(argv[1], "reuse")) reuse_contexts();
    if (!strcmp(argv[1], "keys")) make_keys_after_signing();
    if (!strcmp(argv[1], "fault")) suffer_a_fault();
    EVP_PKEY_free(key);
    EVP_PKEY_free(stock_key);
    OSSL_LIB_CTX_free(stock);
    return 0;
}
