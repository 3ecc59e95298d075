/* The reader of tuning files. A table that it accepts, or that the fuzzer makes up, must come back unchanged through
 * the command's writer. The input is two settings, and then a file or the choices for a table. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"
#include "kernel/choice/options.h"
#include "kernel/registry.h"
#include "tuning_file.h"

enum { MOST_FILE_BYTES = 1 << 17, FULL_DETAIL = 4096 };

static const char RETIRED[] = "retired";

typedef tuning_table table;

static FILE *file;
static char path[32];

/* The same on every machine, so that a corpus is good on all of them. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,misc-use-internal-linkage) */
const char *__wrap_modlane_cpu_name(void) { return "a fuzzed cpu"; }

void set_up_fuzzer(void) {
    CHECK(file = fdopen(memfd_create("tuning", 0), "w"));
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
}

static FILE *emptied_file(void) {
    CHECK(!fseek(file, 0, SEEK_SET) && !ftruncate(fileno(file), 0));
    return file;
}

static const char *name_of(const mlane_kernel *kernel) {
    return kernel && mlane_kernel_is_usable(kernel) ? mlane_full_name(kernel) : RETIRED;
}

static void copy_rows(table *t, const modlane_tuning *tuning) {
    modlane_options options = {0};
    CHECK(!modlane_options_set_tuning(&options, tuning));
    size_t bits = 0;
    for (const mlane_choice_row *row = options.preferred.tuned->rows; row->max_bits; bits = row++->max_bits) {
        CHECK(t->row_count < MOST_ROWS && row->max_bits > bits);
        t->rows[t->row_count].max_bits = row->max_bits;
        for (size_t i = 0; i <= MOST_WAITING; i++) {
            const mlane_kernel *kernel = i ? row->by_waiting[i - 1] : row->product;
            CHECK(!kernel || (mlane_kernel_is_usable(kernel) && !kernel->product == (i > 0)));
            t->rows[t->row_count].kernels[i] = name_of(kernel);
        }
        t->row_count++;
    }
    CHECK(bits == MODLANE_MAX_MODULUS_BITS);
    for (const mlane_method_row *row = options.preferred.tuned->methods; row->max_bits; row++) {
        CHECK(t->method_count < MOST_METHOD_ROWS && row->min_bits <= row->max_bits &&
              (!row->method || row->method->owner));
        t->methods[t->method_count++] = (method_row){row->min_bits, row->max_bits, name_of(row->method)};
    }
}

/* A failure leaves the table empty. */
static modlane_status load(table *t, char *detail, size_t detail_len) {
    modlane_tuning *tuning = NULL;
    CHECK(!fflush(file));
    modlane_status status = modlane_tuning_load(&tuning, path, detail, detail_len);
    CHECK(!status == (tuning != NULL));
    CHECK(!status || (MODLANE_ERR_TUNING_DAMAGED <= status && status <= MODLANE_ERR_TUNING_CPU));
    CHECK(!detail_len || strnlen(detail, detail_len) < detail_len);
    for (size_t i = 0; detail_len && detail[i]; i++) CHECK(' ' <= detail[i] && detail[i] <= '~');
    t->row_count = t->method_count = 0;
    if (tuning) copy_rows(t, tuning);
    modlane_tuning_free(tuning);
    return status;
}

/* Each name has one address. */
static bool are_equal(const table *a, const table *b) {
    return a->row_count == b->row_count && !memcmp(a->rows, b->rows, a->row_count * sizeof *a->rows) &&
           a->method_count == b->method_count && !memcmp(a->methods, b->methods, a->method_count * sizeof *a->methods);
}

static void check_round_trip(const table *saved) {
    table *loaded = borrow(sizeof *loaded);
    char detail[FULL_DETAIL];
    write_tuning(emptied_file(), saved);
    modlane_status status = load(loaded, detail, sizeof detail);
    CHECK(saved->row_count > MOST_ROWS ? status == MODLANE_ERR_TUNING_DAMAGED : are_equal(saved, loaded));
    if (status) return;
    bool skips = false;
    for (size_t row = 0; row < saved->row_count; row++) {
        for (size_t i = 0; i <= MOST_WAITING; i++) skips |= saved->rows[row].kernels[i] == RETIRED;
    }
    for (size_t row = 0; row < saved->method_count; row++) skips |= saved->methods[row].name == RETIRED;
    CHECK(!strcmp(detail, skips ? RETIRED : ""));
}

static const char *take_kernel(bool is_product) {
    const mlane_kernel *kernel = mlane_kernel_at(take(modlane_kernel_count() + 1));
    if (kernel && !kernel->product == is_product)
        kernel = mlane_kernel_named(is_product ? "portable-scanning" : "portable-cios");
    return name_of(kernel);
}

static void check_lost_line(const table *t, size_t lost) {
    char *text = borrow(MOST_FILE_BYTES), *place = NULL;
    FILE *memory = fmemopen(text, MOST_FILE_BYTES, "w");
    write_tuning(memory, t);
    fclose(memory);
    emptied_file();
    for (char *line = strtok_r(text, "\n", &place); line; line = strtok_r(NULL, "\n", &place)) {
        if (*line == '#' || lost--) fprintf(file, "%s\n", line);
    }
    CHECK(load(borrow(sizeof *t), NULL, 0) == MODLANE_ERR_TUNING_DAMAGED);
}

static void check_wrong_kind(table *t, size_t row, size_t column) {
    t->rows[row].kernels[column] = column ? "portable-scanning" : "portable-cios";
    write_tuning(emptied_file(), t);
    CHECK(load(t, NULL, 0) == MODLANE_ERR_TUNING_DAMAGED);
}

static void check_made_up_table(void) {
    table *t = borrow(sizeof *t);
    size_t wanted = rarely(50) ? MOST_ROWS + 1 - take(4) : 1 + take(8), bits = 0;
    size_t lost_line = take(wanted + 3); /* with the version, the CPU and the end */
    size_t wrong_row = take(wanted), wrong_column = take(1 + MOST_WAITING);
    for (t->row_count = 0; t->row_count < wanted; t->row_count++) {
        size_t later_rows = wanted - 1 - t->row_count, room = MODLANE_MAX_MODULUS_BITS - bits - later_rows;
        t->rows[t->row_count].max_bits = bits += later_rows ? 1 + take(room) : room;
        for (size_t i = 0; i <= MOST_WAITING; i++) t->rows[t->row_count].kernels[i] = take_kernel(!i);
    }
    for (t->method_count = 0; t->method_count < 3 && take(2); t->method_count++) {
        const mlane_kernel *kernel = mlane_kernel_at(take(modlane_kernel_count()));
        size_t from = 1 + take(MODLANE_MAX_MODULUS_BITS);
        t->methods[t->method_count] =
            (method_row){from, from + take(MODLANE_MAX_MODULUS_BITS),
                         name_of(kernel->methods ? kernel->methods[take(kernel->method_count)] : NULL)};
    }
    check_round_trip(t);
    t->method_count = 0; /* a file is whole without them */
    check_lost_line(t, lost_line);
    check_wrong_kind(t, wrong_row, wrong_column);
}

/* With a byte-order mark and CRLF, a file has the same meaning and the same line numbers. */
static void write_as_on_windows(modlane_bytes text) {
    fputs(text.len && text.data[0] == 0xef ? "" : "\xef\xbb\xbf", emptied_file());
    for (size_t i = 0; i < text.len; i++) {
        if (text.data[i] == '\n' && (!i || text.data[i - 1] != '\r')) fputc('\r', file);
        fputc(text.data[i], file);
    }
}

static void check_file(size_t short_len, modlane_bytes text) {
    table *first = borrow(sizeof *first), *second = borrow(sizeof *second);
    char detail[FULL_DETAIL], *short_detail = borrow(short_len);
    fwrite(text.data, 1, text.len, emptied_file());
    modlane_status status = load(first, detail, sizeof detail);
    CHECK(!status || *detail);

    if (rarely(200)) {
        size_t size = MOST_FILE_BYTES + short_len % 2;
        fprintf(file, "%*s", (int)(size - text.len), "");
        CHECK(load(second, NULL, 0) == (size > MOST_FILE_BYTES ? MODLANE_ERR_TUNING_DAMAGED : status));
    }
    write_as_on_windows(text);
    CHECK(load(second, short_detail, short_len) == status && are_equal(first, second));
    CHECK(!short_len || !strncmp(short_detail, detail, short_len - 1));
    if (!status) check_round_trip(first);
}

void run_fuzzer(void) {
    size_t makes_up = take(256) == 1, short_len = take(64);
    if (makes_up) {
        check_made_up_table();
    } else {
        check_file(short_len, take_rest());
    }
}
