/* The command's readers of lines, fields and numbers, against regular expressions and GMP. The input is a few
 * settings, and then a file of jobs. */
#include <fcntl.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fields.h"
#include "lines.h"
#include "numbers.h"

enum { FIELDS = 3, PIPE_BYTES = 4096, LONGEST_TO_SPLIT = 4096 };
enum { SHEET_ERROR, SURE_COMMENT, EMPTY_FIELD, GROUPING, OTHER_SEPARATOR, DECIMAL, HEX, BARE_HEX, PATTERNS };

static regex_t patterns[PATTERNS];

void set_up_fuzzer(void) {
    static const char *const SOURCES[PATTERNS] = {
        [SHEET_ERROR] = "^#[A-Za-z][^ \t,;]*([\t,;][0-9]+){2}$",
        [SURE_COMMENT] = "^[^#]*($|#($|[ \t0-9]))",
        [EMPTY_FIELD] = "(^|[,;])[ \t]*[,;][ \t]*[^ \t,;]|(^|[ \t,;])\"\"($|[ \t,;])",
        [GROUPING] = "[0-9],[0-9]{3}($|[^0-9])",
        [OTHER_SEPARATOR] = "[^ \t,;]([ \t;]|,[ \t,;])[ \t,;]*[^ \t,;]",
        [DECIMAL] = "^[+]?[0-9]+$",
        [HEX] = "^[+]?0[xX][0-9a-fA-F]+$",
        [BARE_HEX] = "^[+]?[0-9a-fA-F]+$",
    };
    for (size_t i = 0; i < PATTERNS; i++) CHECK(!regcomp(&patterns[i], SOURCES[i], REG_EXTENDED | REG_NOSUB));
}

static bool matches(size_t pattern, const char *string) { return !regexec(&patterns[pattern], string, 0, NULL, 0); }

static char *string_of(text t) {
    char *string = memcpy(borrow(t.len + 1), t.start, t.len);
    string[t.len] = 0;
    return string;
}

/* In a block of its own, so that reading past either end is an error. */
static text isolated(text t) { return (text){memcpy(borrow(t.len), t.start, t.len), t.len}; }

static bool are_equal(text a, text b) { return a.len == b.len && !memcmp(a.start, b.start, a.len); }

static void check_printing(number value, mpz_srcptr expected, bool hex) {
    size_t room = 3 * value.len + 8;
    char *printed = borrow(room), *wanted = borrow(room);
    FILE *usual = stdout;
    stdout = fmemopen(printed, room, "w");
    print_number(value, hex);
    fclose(stdout);
    stdout = usual;
    gmp_snprintf(wanted, room, hex ? "0x%Zx\n" : "%Zd\n", expected);
    CHECK(!strcmp(printed, wanted));
}

static void check_number(text field, size_t most_bytes) {
    const char *string = string_of(field);
    number value;
    number_status status = parse_number(&value, isolated(field), most_bytes);
    bool hex = matches(HEX, string);
    if (!hex && !matches(DECIMAL, string)) {
        CHECK(status == (*string == '-'              ? NUMBER_NEGATIVE
                         : matches(BARE_HEX, string) ? NUMBER_LACKS_0X
                                                     : NUMBER_MALFORMED));
        for (const char *c = describe_bad_number("base", isolated(field), status); *c; c++)
            CHECK(' ' <= *c && *c <= '~');
        return;
    }
    mpz_ptr expected = new_number();
    CHECK(!mpz_set_str(expected, string + (*string == '+'), hex ? 0 : 10));
    CHECK(status == (bytes_in(expected) > most_bytes ? NUMBER_TOO_LARGE : NUMBER_OK));
    if (status) return;
    CHECK(value.len == bytes_in(expected) && !mpz_cmp(number_of(value.data, value.len), expected));
    check_printing(value, expected, false);
    check_printing((number){bytes_of(expected, value.len + most_bytes % 5), value.len + most_bytes % 5}, expected,
                   true);
    free(value.data);
}

static void check_fields(text line, size_t most_bytes) {
    text fields[FIELDS];
    size_t count = 0, found = 0;
    const char *problem = split_fields(isolated(line), fields, FIELDS, &count);
    bool is_refused = problem, has_error = problem && strstr(problem, "spreadsheet");
    char *string = string_of(line), *place = NULL;
    CHECK(!matches(has_error ? SURE_COMMENT : SHEET_ERROR, string));
    string[strcspn(string, "#")] = 0;
    CHECK(is_refused == (has_error || matches(EMPTY_FIELD, string) ||
                         (matches(GROUPING, string) && matches(OTHER_SEPARATOR, string))));
    if (is_refused) return;
    for (char *word; (word = strtok_r(found ? NULL : string, " \t,;", &place)); found++) {
        size_t len = strlen(word), quotes = len > 1 && word[0] == '"' && word[len - 1] == '"';
        if (found >= FIELDS) continue;
        CHECK(found < count && are_equal(fields[found], (text){word + quotes, len - 2 * quotes}));
        check_number(fields[found], most_bytes);
    }
    CHECK(found == count);
}

/* Takes a line off the file, and tells whether it is one that the reader should accept. */
static bool expect_line(text *line, text *file) {
    size_t len = strcspn(file->start, "\r\n");
    if (len > MAX_LINE_BYTES || (len < file->len && !file->start[len])) return false;
    size_t ending = len == file->len ? 0 : strncmp(file->start + len, "\r\n", 2) ? 1 : 2;
    size_t mark = strncmp(file->start, "\xef\xbb\xbf", 3) ? 0 : 3;
    *line = (text){file->start + mark, len - mark};
    *file = (text){file->start + len + ending, file->len - len - ending};
    return strncmp(line->start, "\xff\xfe", 2) != 0 && strncmp(line->start, "\xfe\xff", 2) != 0;
}

/* The reader gets the file through a pipe, a piece each time that it would wait. */
typedef struct {
    int pipe;
    text rest;
    size_t piece_len;
} feeder;

static void feed(void *context) {
    feeder *f = context;
    size_t len = f->rest.len > PIPE_BYTES ? PIPE_BYTES : f->rest.len > f->piece_len ? f->piece_len : f->rest.len;
    CHECK(write(f->pipe, f->rest.start, len) == (ssize_t)len);
    f->rest = (text){f->rest.start + len, f->rest.len - len};
    if (!f->rest.len) close(f->pipe);
}

/* Now and then, a line of blanks comes first, with about the greatest length. */
static text take_file(void) {
    size_t excess = take(3), blanks = rarely(2000) ? MAX_LINE_BYTES - 1 + excess : 0, start = blanks + (blanks > 0);
    modlane_bytes given = take_rest();
    char *file = memset(borrow(start + given.len + 1), ' ', blanks);
    file[blanks] = '\r';
    memcpy(file + start, given.data, given.len);
    file[start + given.len] = 0;
    return (text){file, start + given.len};
}

void run_fuzzer(void) {
    static char *buffer; /* kept, since a new one takes longer than the rest of a run */
    int ends[2];
    CHECK(!pipe2(ends, O_NONBLOCK));
    size_t most_bytes = take(256), piece_len = 1 + take(256);
    text file = take_file(), line, expected;
    feeder f = {ends[1], file, piece_len};
    line_reader reader = {.file = ends[0], .before_waiting = feed, .context = &f, .buffer = buffer};
    feed(&f);
    for (size_t line_number = 1;; line_number++) {
        bool is_at_end = !file.len, is_good = !is_at_end && expect_line(&expected, &file);
        CHECK(next_line(&reader, &line) == is_good && reader.line_number == line_number);
        CHECK(!reader.problem == (is_good || is_at_end));
        if (!is_good) break;
        CHECK(are_equal(line, expected));
        if (line.len <= LONGEST_TO_SPLIT) check_fields(line, most_bytes);
    }
    buffer = reader.buffer;
    if (f.rest.len) close(f.pipe);
    close(reader.file);
}
