#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "leon.h"

static const char HELP[] =
    "Usage: leon [--latency N] [--trace] PROGRAM [ARGUMENTS]\n\n"
    "Runs a static 32-bit SPARC Linux program as a LEON-2 with umac, umac2 and shacr would, with a warm cache.\n"
    "The program's clock counts one nanosecond for each cycle.\n\n"
    "  --latency N  The cycles that a multiplication takes, from 1 to 35 (2)\n"
    "  --trace      At the end, print the count of instructions and a hash of their and their data's addresses\n";

void stop(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("leon: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(125);
}

int main(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"latency", required_argument, NULL, 'l'},
                                            {"trace", no_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    static leon cpu;
    cpu.multiplier_latency = 2;
    for (int option; (option = getopt_long(argc, argv, "+", OPTIONS, NULL)) != -1;) {
        if (option == 'h') return fputs(HELP, stdout) < 0;
        if (option == '?') stop("see 'leon --help'");
        if (option == 't') cpu.traces = true;
        if (option == 'l') {
            char *end = NULL;
            unsigned long latency = strtoul(optarg, &end, 10);
            if (*end || latency < 1 || latency > 35) stop("--latency takes 1 to 35, not '%s'", optarg);
            cpu.multiplier_latency = (unsigned)latency;
        }
    }
    if (optind == argc) stop("there is no program to run; see 'leon --help'");
    load_program(&cpu, argv + optind);
    run(&cpu);
}
