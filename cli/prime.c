#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "number.h"
#include "progress.h"

static int test(const char *argument) {
    number n;
    text digits = {argument, strlen(argument)};
    number_status parsed = parse_number(&n, digits, MODLANE_MAX_MODULUS_BITS / 8);
    if (parsed == NUMBER_TOO_LARGE) require(MODLANE_ERR_PRIME_TOO_LARGE);
    if (parsed) fail("%s", describe_bad_number("number", digits, parsed));
    progress p;
    int32_t is_prime = 0;
    modlane_status status = modlane_prime_test(&is_prime, n.data, n.len, options_with_progress(&p));
    hide_progress(&p);
    require(status);
    free(n.data);
    puts(is_prime ? "prime" : "not prime");
    return is_prime ? EXIT_SUCCESS : EXIT_NEGATIVE;
}

static int generate(size_t bits, bool is_safe, bool hex) {
    uint8_t bytes[MODLANE_MAX_MODULUS_BITS / 8];
    number prime = {bytes, (bits + 7) / 8};
    progress p;
    modlane_status status = (is_safe ? modlane_prime_generate_safe
                                     : modlane_prime_generate)(prime.data, prime.len, bits, options_with_progress(&p));
    hide_progress(&p);
    require(status);
    print_number(prime, hex);
    return EXIT_SUCCESS;
}

static int run(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"generate", required_argument, NULL, 'g'},
                                            {"safe", no_argument, NULL, 's'},
                                            {"hex", no_argument, NULL, 'x'},
                                            {0}};
    size_t bits = 0;
    bool is_safe = false, hex = false;
    for (int option; (option = next_option(argc, argv, OPTIONS, 1)) != -1;) {
        if (option == 'g') bits = parse_count("--generate", optarg, MODLANE_MAX_MODULUS_BITS);
        is_safe |= option == 's';
        hex |= option == 'x';
    }
    if (argc - optind != !bits) fail("prime takes either N or --generate BITS");
    if (is_safe && !bits) fail("--safe goes with --generate; to test a safe prime, test N and then (N - 1)/2");
    return bits ? generate(bits, is_safe, hex) : test(argv[optind]);
}

const command PRIME_COMMAND = {
    .name = "prime",
    .summary = "Test whether a number is prime, or make a random prime",
    .help = "Usage: modlane prime N\n"
            "       modlane prime --generate BITS [--safe] [--hex]\n\n"
            "N is decimal or 0x hexadecimal, of up to 32768 bits. Prints 'prime', or 'not prime' and exits with 1.\n"
            "However N was chosen, a composite passes with a probability below 2^-128.\n\n"
            "  --generate BITS  Print a random prime of exactly that many bits\n"
            "  --safe           One for which (p - 1)/2 is prime too\n"
            "  --hex            Print it in 0x hexadecimal\n\n"
            "The arithmetic on a prime is constant-time, but reading and printing digits is not.\n",
    .run = run,
};
