#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

#ifndef HAS_LIBCRYPTO
#define NO_LIBCRYPTO "needs libcrypto, which this build lacks; install OpenSSL 3's headers and build again"
static int refuse(int argc, char **argv) { (void)argc, fail("%s " NO_LIBCRYPTO, argv[0]); }
const command RSA_COMMAND = {"rsa", "Not in this build", "rsa " NO_LIBCRYPTO ".\n", refuse};
const command PROVIDER_COMMAND = {"provider", "Not in this build", "provider " NO_LIBCRYPTO ".\n", refuse};
#endif

static const command *const COMMANDS[] = {&POWMOD_COMMAND,   &PRIME_COMMAND,    &RSA_COMMAND,
                                          &PROVIDER_COMMAND, &KERNELS_COMMAND,  &BENCH_COMMAND,
                                          &TUNE_COMMAND,     &SELFTEST_COMMAND, &LEAKAGE_COMMAND};

static void print_help(FILE *stream) {
    fputs("Usage: modlane COMMAND [ARGUMENTS]\n\nConstant-time modular arithmetic, primes and RSA.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-10s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n'modlane COMMAND --help' explains a command, and 'modlane --version' prints the version.\n"
          "\nEnvironment:\n"
          "  MODLANE_KERNEL=NAME    Prefer that kernel for the sizes that it serves\n"
          "  MODLANE_HIDE_CPU=LIST  Choose as on a CPU without these: ifma, avx512, avxifma, avx2, adx, bmi2, sse2,\n"
          "                         neon, cis\n"
          "  MODLANE_TUNING=FILE    Choose as this file from 'modlane tune' says\n"
          "\nExit status: 0, 1 for a negative answer, 2 for an error.\n",
          stream);
}

static bool asks_for_help(const char *argument) { return !strcmp(argument, "--help") || !strcmp(argument, "-h"); }

/* The library skips such a name in silence. */
static void warn_of_skipped_kernel(void) {
    const char *name = getenv("MODLANE_KERNEL");
    if (!name || !*name) return;
    modlane_options *options = options_preferring(NULL);
    modlane_status status = modlane_options_set_kernel(options, name);
    if (status) warn("warning: ignoring MODLANE_KERNEL=%s: %s", name, modlane_status_message(status));
    modlane_options_free(options);
}

static void load_tuning(void) {
    static modlane_tuning *tuning;
    const char *path = getenv("MODLANE_TUNING");
    if (!path || !*path) return;
    char detail[400];
    modlane_status status = modlane_tuning_load(&tuning, path, detail, sizeof detail);
    if (status) fail("MODLANE_TUNING=%s: %s: %s", path, modlane_status_message(status), detail);
    if (*detail)
        warn("warning: MODLANE_TUNING=%s: skipping kernels that are unknown or cannot run here: %s", path, detail);
    require(modlane_options_set_tuning(user_options, tuning));
}

static int run(const command *c, int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (asks_for_help(argv[i])) return fputs(c->help, stdout) < 0 ? EXIT_ERROR : EXIT_SUCCESS;
    }
    warn_of_skipped_kernel();
    user_options = options_preferring(NULL);
    if (c != &TUNE_COMMAND) load_tuning(); /* which must be able to replace a bad file */
    return c->run(argc, argv);
}

static const command *command_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (!strcmp(name, COMMANDS[i]->name)) return COMMANDS[i];
    }
    fail("unknown command '%s'; see 'modlane --help'", name);
}

int main(int argc, char **argv) {
    int status = EXIT_SUCCESS;
    if (argc < 2) {
        print_help(stderr);
        status = EXIT_ERROR;
    } else if (asks_for_help(argv[1])) {
        print_help(stdout);
    } else if (!strcmp(argv[1], "--version")) {
        printf("modlane %s\n", modlane_version());
    } else {
        status = run(command_named(argv[1]), argc - 1, argv + 1);
    }
    flush_output();
    return status;
}
