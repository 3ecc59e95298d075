/* Loads OpenSSL's configuration as a program would, signs, and says who did. */
#include <dlfcn.h>
#include <modlane/openssl.h>
#include <openssl/conf.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"

#define PREFERENCES "?modlane.signature=yes,?modlane.keys=no"

__attribute__((format(printf, 1, 2))) static int say_no(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("modlane will not sign: ", stdout);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    const char *detail = NULL;
    for (unsigned long error; (error = ERR_get_error_all(NULL, NULL, NULL, &detail, NULL));) {
        const char *reason = ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
        printf("  OpenSSL says: %s%s%s\n", reason ? reason : "error", *detail ? ": " : "", detail);
    }
    return EXIT_NEGATIVE;
}

static const char *name_of(const OSSL_PROVIDER *provider) {
    return provider ? OSSL_PROVIDER_get0_name(provider) : NULL;
}

static const char *chosen_signer(void) {
    ERR_set_mark();
    EVP_SIGNATURE *signature = EVP_SIGNATURE_fetch(NULL, "RSA", NULL);
    ERR_pop_to_mark();
    const char *name = signature ? name_of(EVP_SIGNATURE_get0_provider(signature)) : NULL;
    EVP_SIGNATURE_free(signature);
    return name;
}

static bool is_named(const char *name, const char *wanted) { return name && !strcmp(name, wanted); }

static bool signs_with_modlane(void) {
    enum { BITS = 2048 };
    modlane_rsa_key *sample_key = make_sample_key(BITS, user_options);
    EVP_PKEY *key = NULL;
    unsigned char digest[32] = {0}, signature[BITS / 8];
    EVP_PKEY_CTX *context = modlane_openssl_key_export(&key, sample_key) ? NULL : EVP_PKEY_CTX_new(key, NULL);
    bool signs = context && EVP_PKEY_sign_init(context) > 0 &&
                 EVP_PKEY_sign(context, signature, &(size_t){sizeof signature}, digest, sizeof digest) > 0 &&
                 is_named(name_of(EVP_PKEY_CTX_get0_provider(context)), "modlane");
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
    modlane_rsa_key_free(sample_key);
    return signs;
}

/* OpenSSL gives a key that it loads by name to the first key manager that takes its public half. */
static void warn_if_passed_over(EVP_KEYMGMT *manager, void *first) {
    const char *name = name_of(EVP_KEYMGMT_get0_provider(manager));
    if (!EVP_KEYMGMT_is_a(manager, "RSA") || is_named(name, "modlane") || is_named(name, "default") ||
        is_named(name, "fips") || is_named(name, name_of(EVP_KEYMGMT_get0_provider(first))))
        return;
    warn(
        "warning: RSA keys go to the %s provider before %s, so keys that %s holds may not sign; list modlane first, or "
        "add ?provider=%s to default_properties",
        name_of(EVP_KEYMGMT_get0_provider(first)), name, name, name);
}

static int say_yes(void) {
    EVP_KEYMGMT *first = EVP_KEYMGMT_fetch(NULL, "RSA", NULL);
    if (first) EVP_KEYMGMT_do_all_provided(NULL, warn_if_passed_over, first);
    EVP_KEYMGMT_free(first);
    puts("modlane will sign");
    return EXIT_SUCCESS;
}

/* OpenSSL keeps no error for a module that it could not load. */
static int explain_absence(const CONF *config, const char *variable, const char *start) {
    const char *module = NCONF_get_string(config, "modlane_sect", "module");
    ERR_clear_error();
    if (module && !dlopen(module, RTLD_NOW)) return say_no("the module does not load: %s", dlerror());
    return say_no("%s names the section [%s], which does not activate it; %s", variable, start,
                  module ? "give that section the lines that [openssl_init] has"
                         : "point OPENSSL_CONF at share/modlane/openssl.cnf");
}

static int judge(CONF *config, const char *path, const char *variable) {
    if (NCONF_load(config, path, NULL) <= 0) return say_no("OpenSSL cannot read the configuration");
    const char *start = NCONF_get_string(config, NULL, variable);
    ERR_clear_error();
    if (!start)
        return say_no("the configuration sets no %s; point OPENSSL_CONF at share/modlane/openssl.cnf", variable);
    if (CONF_modules_load(config, variable, 0) <= 0) return say_no("OpenSSL cannot apply the section [%s]", start);

    /* Before any question about a provider, since that sorts them. */
    const char *signer = chosen_signer();
    if (is_named(signer, "modlane")) return signs_with_modlane() ? say_yes() : say_no("a trial signature failed");
    if (!OSSL_PROVIDER_available(NULL, "modlane")) return explain_absence(config, variable, start);
    if (!OSSL_PROVIDER_available(NULL, "default")) return say_no("it needs the default provider, which is not active");
    if (EVP_default_properties_is_fips_enabled(NULL))
        return say_no("the configuration demands fips=yes, and modlane is not a FIPS module");
    if (!signer) return say_no("default_properties rule out every provider of RSA");
    return say_no(
        "default_properties choose the %s provider; add " PREFERENCES " to them, unless that is their purpose", signer);
}

static int run(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"node", no_argument, NULL, 'n'}, {0}};
    const char *variable = "openssl_conf";
    while (next_option(argc, argv, OPTIONS, 0) != -1) variable = "nodejs_conf";
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    char *path = CONF_get1_default_config_file();
    CONF *config = NCONF_new(NULL);
    if (!path || !config) require(MODLANE_ERR_NO_MEMORY);
    printf("%s, with the configuration %s\n", OpenSSL_version(OPENSSL_VERSION), path);
    int status = judge(config, path, variable);
    NCONF_free(config);
    OPENSSL_free(path);
    return status;
}

const command PROVIDER_COMMAND = {
    .name = "provider",
    .summary = "Say whether OpenSSL will sign with modlane, and if not, why",
    .help = "Usage: modlane provider [--node]\n\n"
            "Loads the configuration that OPENSSL_CONF names, or else the system's, and makes an RSA signature.\n"
            "Exits with 0 if modlane's provider made it, and otherwise gives the cause and exits with 1. Run it in\n"
            "the environment of your program. It uses the libcrypto that this command was built with.\n\n"
            "  --node  Read the configuration as Node does, from nodejs_conf\n",
    .run = run,
};
