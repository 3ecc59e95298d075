#include "lines.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

static void read_more(line_reader *r) {
    if (!r->buffer) r->buffer = allocate(MAX_LINE_BYTES + READ_BYTES);
    memmove(r->buffer, r->buffer + r->start, r->end - r->start);
    r->end -= r->start;
    r->start = 0;
    if (r->before_waiting && !poll(&(struct pollfd){.fd = r->file, .events = POLLIN}, 1, 0))
        r->before_waiting(r->context);
    ssize_t got = read(r->file, r->buffer + r->end, READ_BYTES);
    if (got < 0 && errno != EINTR) r->problem = strerror(errno);
    if (got > 0) r->end += (size_t)got;
    r->at_end = got == 0;
}

/* The length of the next line, once all of it is in the buffer. */
static size_t buffer_line(line_reader *r) {
    size_t len = 0;
    for (;;) {
        if (r->after_cr && r->start < r->end) {
            r->start += r->buffer[r->start] == '\n';
            r->after_cr = false;
        }
        while (r->start + len < r->end && r->buffer[r->start + len] != '\n' && r->buffer[r->start + len] != '\r') len++;
        if (len > MAX_LINE_BYTES) r->problem = "the line is longer than 1 MiB";
        if (r->start + len < r->end || r->at_end || r->problem) return len;
        read_more(r);
    }
}

bool next_line(line_reader *r, text *line) {
    r->line_number++;
    size_t len = buffer_line(r);
    if (r->problem || r->start == r->end) return false;
    *line = (text){r->buffer + r->start, len};
    r->start += len;
    if (r->start < r->end) r->after_cr = r->buffer[r->start++] == '\r';

    /* On any line, since files get concatenated. */
    skip_prefix(line, "\xef\xbb\xbf");
    if (skip_prefix(line, "\xff\xfe") || skip_prefix(line, "\xfe\xff") || memchr(line->start, 0, line->len)) {
        r->problem = "the file is UTF-16 or binary; save it as UTF-8";
    }
    return !r->problem;
}

static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }

/* Spreadsheets group digits with commas, so a comma before exactly three digits may be no separator. */
static bool may_group_digits(text line, size_t comma) {
    size_t digits = 0;
    while (comma + 1 + digits < line.len && isdigit((unsigned char)line.start[comma + 1 + digits])) digits++;
    return line.start[comma] == ',' && digits == 3 && comma && isdigit((unsigned char)line.start[comma - 1]);
}

static text unquoted(text field) {
    bool is_quoted = field.len >= 2 && field.start[0] == '"' && field.start[field.len - 1] == '"';
    return is_quoted ? (text){field.start + 1, field.len - 2} : field;
}

/* These would pass for comments, and their lines would go missing. */
static bool is_spreadsheet_error(text comment) {
    static const char *const ERRORS[] = {"#N/A",  "#DIV/0!", "#NAME?",  "#NULL!", "#NUM!",
                                         "#REF!", "#SPILL!", "#VALUE!", "#ERROR!"};
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++) {
        if (skip_prefix(&comment, ERRORS[i])) return true;
    }
    return false;
}

static const char *split_without_comment(text line, text *fields, size_t most, size_t *count) {
    bool has_grouping = false, has_other_separator = false;
    *count = 0;
    for (size_t i = 0;;) {
        size_t marks = 0, gap = i;
        for (; i < line.len && is_one_of(line.start[i], " \t,;"); i++) marks += is_one_of(line.start[i], ",;");
        if (i == line.len) break;
        size_t first = i;
        while (i < line.len && !is_one_of(line.start[i], " \t,;")) i++;
        text field = unquoted((text){line.start + first, i - first});
        if (marks > (*count > 0) || !field.len) return "a field is empty";
        if (*count) {
            has_grouping |= may_group_digits(line, first - 1);
            has_other_separator |= first - gap > 1 || line.start[gap] != ',';
        }
        if (*count < most) fields[*count] = field;
        ++*count;
    }
    return has_grouping && has_other_separator
               ? "a comma may group digits or separate fields; write numbers without commas"
               : NULL;
}

const char *split_fields(text line, text *fields, size_t most, size_t *count) {
    const char *comment = memchr(line.start, '#', line.len);
    size_t kept = comment ? (size_t)(comment - line.start) : line.len;
    if (is_spreadsheet_error((text){line.start + kept, line.len - kept})) return "a cell holds a spreadsheet error";
    return split_without_comment((text){line.start, kept}, fields, most, count);
}
