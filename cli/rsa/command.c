/* The arguments of `modlane rsa`. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "request.h"

#define TAKES(setting) (1U << (setting))
#define WITH_KEY (TAKES(KEY) | TAKES(IN) | TAKES(PASSWORD_FILE) | TAKES(HASH) | TAKES(MASK_HASH) | TAKES(PADDING))

static const struct {
    const char *name;
    unsigned settings;
} ACTION[ACTIONS] = {
    [KEYGEN] = {"keygen", TAKES(BITS) | TAKES(OUT) | TAKES(PUBLIC_OUT) | TAKES(PASSWORD_FILE)},
    [SIGN] = {"sign", WITH_KEY | TAKES(SALT_LENGTH) | TAKES(SIGNATURE) | TAKES(OUT)},
    [VERIFY] = {"verify", WITH_KEY | TAKES(SALT_LENGTH) | TAKES(SIGNATURE)},
    [ENCRYPT] = {"encrypt", WITH_KEY | TAKES(OUT)},
    [DECRYPT] = {"decrypt", WITH_KEY | TAKES(OUT)},
};

/* getopt_long reports the settings as letters. */
#define OPTION(setting, name) [setting] = {name, required_argument, NULL, 'a' + (setting)}
static const struct option OPTIONS[SETTINGS + 1] = {
    OPTION(KEY, "key"),
    OPTION(IN, "in"),
    OPTION(OUT, "out"),
    OPTION(SIGNATURE, "signature"),
    OPTION(PASSWORD_FILE, "password-file"),
    OPTION(PUBLIC_OUT, "public-out"),
    OPTION(BITS, "bits"),
    OPTION(HASH, "hash"),
    OPTION(MASK_HASH, "mask-hash"),
    OPTION(PADDING, "padding"),
    OPTION(SALT_LENGTH, "salt-length"),
};

static request parse(int argc, char **argv) {
    request r = {0};
    for (int option; (option = next_option(argc, argv, OPTIONS, 1)) != -1;) {
        if (r.settings[option - 'a']) fail("--%s can be given only once", OPTIONS[option - 'a'].name);
        r.settings[option - 'a'] = optarg;
    }
    while (r.action < ACTIONS && (optind == argc || strcmp(argv[optind], ACTION[r.action].name) != 0)) r.action++;
    if (r.action == ACTIONS)
        fail("rsa takes one of keygen, sign, verify, encrypt and decrypt; see 'modlane rsa --help'");
    for (setting s = 0; s < SETTINGS; s++) {
        if (r.settings[s] && !(ACTION[r.action].settings & TAKES(s)))
            fail("rsa %s takes no --%s", ACTION[r.action].name, OPTIONS[s].name);
    }
    return r;
}

static void complete(request *r) {
    const char **settings = r->settings;
    if (r->action == SIGN && settings[SIGNATURE]) {
        if (settings[OUT]) fail("give the signature's file with either --out or --signature");
        settings[OUT] = settings[SIGNATURE];
        settings[SIGNATURE] = NULL;
    }
    if (r->action != KEYGEN && !settings[KEY]) fail("rsa %s needs --key F", ACTION[r->action].name);
    if (r->action == VERIFY && !settings[SIGNATURE]) fail("rsa verify needs --signature F");
    if (r->action != KEYGEN && !settings[IN]) settings[IN] = "-";
    if (!settings[OUT] && (r->action == SIGN || r->action == ENCRYPT) && isatty(STDOUT_FILENO)) {
        fail("the result is binary; give --out F, or redirect standard output");
    }
    if (!settings[OUT]) settings[OUT] = "-";
}

static bool is_plain_file(struct stat *status, const char *path, int standard) {
    return !(is_standard(path) ? fstat(standard, status) : stat(path, status)) && S_ISREG(status->st_mode);
}

static bool are_one_file(const char *input, const char *output) {
    struct stat first, second;
    return is_plain_file(&first, input, STDIN_FILENO) && is_plain_file(&second, output, STDOUT_FILENO) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void check_files(const request *r) {
    static const setting INPUTS[] = {KEY, PASSWORD_FILE, SIGNATURE, IN}, OUTPUTS[] = {OUT, PUBLIC_OUT};
    const char *reader = NULL;
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++) {
        const char *path = r->settings[INPUTS[i]], *name = OPTIONS[INPUTS[i]].name;
        if (!path) continue;
        for (size_t j = 0; j < COUNT_OF(OUTPUTS); j++) {
            if (r->action != VERIFY && r->settings[OUTPUTS[j]] && are_one_file(path, r->settings[OUTPUTS[j]]))
                fail("the output would replace %s, the file of --%s", is_standard(path) ? "standard input" : path,
                     name);
        }
        if (is_standard(path) && reader) fail("--%s and --%s cannot both be standard input", reader, name);
        if (is_standard(path)) reader = name;
    }
}

static int run(int argc, char **argv) {
    request r = parse(argc, argv);
    complete(&r);
    check_files(&r);
    return r.action == KEYGEN ? make_key(&r) : use_key(&r);
}

const command RSA_COMMAND = {
    .name = "rsa",
    .summary = "Make an RSA key, or sign, verify, encrypt or decrypt with one",
    .help = "Usage: modlane rsa keygen  [--bits N] [--out F] [--public-out F] [--password-file F]\n"
            "       modlane rsa sign    --key F [--in F] [--out F] [OPTIONS]\n"
            "       modlane rsa verify  --key F [--in F] --signature F [OPTIONS]\n"
            "       modlane rsa encrypt --key F [--in F] [--out F] [OPTIONS]\n"
            "       modlane rsa decrypt --key F [--in F] [--out F] [OPTIONS]\n\n"
            "Signatures and ciphertexts are raw binary, as openssl writes them. A file of - is standard input or\n"
            "output, the default for --in and --out. verify exits with 1 if the signature is not valid.\n\n"
            "  --key F            PEM, DER or PKCS #12: a private key, a public key or a certificate\n"
            "  --password-file F  Its first line is the password of the key, or encrypts a new one\n"
            "  --padding NAME     pkcs1 (the default) or pss to sign; oaep (the default) or pkcs1 to encrypt\n"
            "  --hash NAME        sha256 by default. openssl's own default for OAEP is sha1\n"
            "  --mask-hash NAME   For pss and oaep; by default the same as --hash\n"
            "  --salt-length N    For pss, in bytes. By default sign takes the hash's length, and verify any\n"
            "  --bits N           Of a new key: even, from 2048 (the default) to 16384\n"
            "  --public-out F     Also write the new key's public half\n\n"
            "A key of type RSA-PSS sets the defaults, and refuses what it does not allow. A new key is PKCS #8 PEM,\n"
            "gets mode 0600, and never replaces a file. Decrypting with pkcs1 reports no bad padding: a damaged\n"
            "ciphertext or a wrong key gives random bytes.\n",
    .run = run,
};
