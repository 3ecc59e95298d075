#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fields.h"
#include "lines.h"
#include "progress.h"

enum { BASE, EXPONENT, MODULUS, FIELDS };
enum { BATCH_JOBS = 256, BATCH_BYTES = 1 << 20 };

static const struct {
    const char *name;
    size_t most_bytes;
    modlane_status too_large;
} FIELD[FIELDS] = {
    {"base", MODLANE_MAX_OPERAND_BYTES, MODLANE_ERR_BASE_TOO_LARGE},
    {"exponent", MODLANE_MAX_OPERAND_BYTES, MODLANE_ERR_EXPONENT_TOO_LARGE},
    {"modulus", MODLANE_MAX_MODULUS_BITS / 8, MODLANE_ERR_MODULUS_TOO_LARGE},
};

/* The jobs that have been read and not yet answered. */
typedef struct {
    bool hex;
    size_t count, bytes;
    number numbers[BATCH_JOBS][FIELDS];
    modlane_mod *owned[BATCH_JOBS]; /* NULL where a job shares an earlier one's */
    modlane_pow_job jobs[BATCH_JOBS];

    progress progress;
    char problem[200];
} queue;

static void answer_all(void *context) {
    queue *q = context;
    if (!q->count) return;
    modlane_status status = modlane_pow_batch(q->jobs, q->count, NULL);
    hide_progress(&q->progress);
    require(status);
    for (size_t i = 0; i < q->count; i++) {
        print_number(q->numbers[i][MODULUS], q->hex);
        for (size_t field = 0; field < FIELDS; field++) free(q->numbers[i][field].data);
        modlane_mod_free(q->owned[i]);
    }
    flush_output();
    advance_progress(&q->progress, q->count);
    q->count = q->bytes = 0;
}

static const modlane_mod *queued_modulus(const queue *q, number modulus) {
    for (size_t i = q->count; i--;) {
        number other = q->numbers[i][MODULUS];
        if (other.len == modulus.len && !memcmp(other.data, modulus.data, modulus.len)) return q->jobs[i].mod;
    }
    return NULL;
}

/* Returns NULL, or what is wrong with the job. */
static const char *add_job(queue *q, const text fields[FIELDS]) {
    number *n = q->numbers[q->count];
    for (size_t field = 0; field < FIELDS; field++) {
        number_status status = parse_number(&n[field], fields[field], FIELD[field].most_bytes);
        if (status == NUMBER_TOO_LARGE) return modlane_status_message(FIELD[field].too_large);
        if (status) return describe_bad_number(FIELD[field].name, fields[field], status);
        q->bytes += n[field].len;
    }
    modlane_mod **owned = &q->owned[q->count];
    const modlane_mod *mod = queued_modulus(q, n[MODULUS]);
    *owned = NULL;
    modlane_status status = mod ? MODLANE_OK : modlane_mod_new(owned, n[MODULUS].data, n[MODULUS].len, user_options);
    if (status) return modlane_status_message(status);
    /* The result takes the place of the modulus's bytes. */
    q->jobs[q->count++] = (modlane_pow_job){.mod = mod ? mod : *owned,
                                            .out = n[MODULUS].data,
                                            .out_len = n[MODULUS].len,
                                            .base = n[BASE].data,
                                            .base_len = n[BASE].len,
                                            .exp = n[EXPONENT].data,
                                            .exp_len = n[EXPONENT].len};
    if (q->count == BATCH_JOBS || q->bytes >= BATCH_BYTES) answer_all(q);
    return NULL;
}

static const char *add_line(queue *q, text line) {
    text fields[FIELDS];
    size_t count = 0;
    const char *problem = split_fields(line, fields, FIELDS, &count);
    if (problem || !count) return problem;
    if (count == FIELDS) return add_job(q, fields);
    snprintf(q->problem, sizeof q->problem, "expected 3 fields (base, exponent, modulus), found %zu", count);
    return q->problem;
}

static void run_file(queue *q, const char *path) {
    bool is_standard_input = !strcmp(path, "-");
    line_reader reader = {
        .file = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY), .before_waiting = answer_all, .context = q};
    if (reader.file < 0) fail("cannot open %s: %s", path, strerror(errno));
    q->progress = start_progress("powers");
    q->progress.is_wanted &= !isatty(reader.file);

    const char *problem = NULL;
    for (text line; !problem && next_line(&reader, &line);) problem = add_line(q, line);
    if (!problem) problem = reader.problem;
    answer_all(q);
    hide_progress(&q->progress);
    free(reader.buffer);
    if (problem) fail("%s, line %zu: %s", is_standard_input ? "standard input" : path, reader.line_number, problem);
}

static int run(int argc, char **argv) {
    static const struct option OPTIONS[] = {
        {"file", required_argument, NULL, 'f'}, {"hex", no_argument, NULL, 'x'}, {0}};
    static queue q;
    const char *path = NULL;
    for (int option; (option = next_option(argc, argv, OPTIONS, FIELDS)) != -1;) {
        if (option == 'f' && path) fail("--file can be given only once");
        if (option == 'f') path = optarg;
        if (option == 'x') q.hex = true;
    }
    if (argc - optind != (path ? 0 : FIELDS)) fail("powmod takes either BASE EXP MOD or --file F");
    if (path) {
        run_file(&q, path);
        return EXIT_SUCCESS;
    }
    text fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) fields[i] = (text){argv[optind + i], strlen(argv[optind + i])};
    const char *problem = add_job(&q, fields);
    if (problem) fail("%s", problem);
    answer_all(&q);
    return EXIT_SUCCESS;
}

const command POWMOD_COMMAND = {
    .name = "powmod",
    .summary = "Compute BASE^EXP mod MOD, once or for each line of a file",
    .help = "Usage: modlane powmod [--hex] BASE EXP MOD\n"
            "       modlane powmod [--hex] --file F\n\n"
            "Computes BASE^EXP mod MOD. Numbers are decimal or 0x hexadecimal. MOD has up to 32768 bits, and\n"
            "BASE and EXP up to 131072 bytes.\n\n"
            "  --file F  One job on each line of F, or of standard input if F is -. Fields are split by spaces,\n"
            "            tabs, commas or semicolons; blank lines and # comments are skipped. Results come in\n"
            "            order. A bad line is reported with its number, after the results before it, and ends\n"
            "            the run.\n"
            "  --hex     Print results in 0x hexadecimal\n\n"
            "The arithmetic is constant-time, but reading and printing digits is not.\n",
    .run = run,
};
