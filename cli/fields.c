#include "fields.h"

#include <ctype.h>
#include <string.h>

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

/* A spreadsheet writes an error as # and a word in its own language: #VALUE!, #NV, #Fehler, or ### in a narrow column.
 * Such a cell would pass for a comment, and its row would go missing. These tell the two apart by shape. */
enum { JOB_FIELDS = 3 };

/* Neither a bare comment mark nor the start of a job that has been commented out. */
static bool may_be_error(text cell) {
    size_t hashes = 0;
    while (hashes < cell.len && cell.start[hashes] == '#') hashes++;
    return hashes == cell.len ? hashes > 2 : hashes == 1 && !is_one_of(cell.start[1], "0123456789+-\"");
}

static bool has_lower_case(text cell) {
    for (size_t i = 0; i < cell.len; i++) {
        if (islower((unsigned char)cell.start[i])) return true;
    }
    return false;
}

static bool is_exclaimed(text cell) { return is_one_of(cell.start[cell.len - 1], "!?"); }
static bool looks_like_error(text cell) { return may_be_error(cell) && (is_exclaimed(cell) || !has_lower_case(cell)); }

static bool looks_like_value(text cell) {
    size_t len = 0;
    while (len < cell.len && (isxdigit((unsigned char)cell.start[len]) || is_one_of(cell.start[len], "xX+."))) len++;
    return (len == cell.len && is_one_of(*cell.start, "0123456789+")) || looks_like_error(cell);
}

/* `rest` starts at a line's first hash. French puts a space before its mark. */
static text cell_at(text rest) {
    size_t len = 0;
    while (len < rest.len && !is_one_of(rest.start[len], " \t,;")) len++;
    if (len > 1 && len + 1 < rest.len && rest.start[len] == ' ' && is_one_of(rest.start[len + 1], "!?")) len += 2;
    return (text){rest.start, len};
}

static bool starts_a_row_of_cells(text rest) {
    text first = cell_at(rest), others[JOB_FIELDS];
    if (!may_be_error(first) || first.len == rest.len) return false;
    bool is_delimited = is_one_of(rest.start[first.len], "\t,;");
    if (is_delimited && is_exclaimed(first) && !has_lower_case(first)) return true;
    if (!is_delimited && (!looks_like_error(first) || first.start[1] == '#')) return false;
    size_t count = 0;
    split_without_comment((text){rest.start + first.len + 1, rest.len - first.len - 1}, others, JOB_FIELDS, &count);
    bool has_two = count == JOB_FIELDS - 1 || (count >= JOB_FIELDS && *others[JOB_FIELDS - 1].start == '#');
    return has_two && looks_like_value(others[0]) && looks_like_value(others[1]);
}

const char *split_fields(text line, text *fields, size_t most, size_t *count) {
    const char *hash = memchr(line.start, '#', line.len);
    text kept = {line.start, hash ? (size_t)(hash - line.start) : line.len}, rest = {hash, line.len - kept.len};
    const char *problem = split_without_comment(kept, fields, most, count);
    if (problem || !hash || *count >= JOB_FIELDS) return problem;
    bool is_first_cell = !*count && !memchr(kept.start, ',', kept.len) && !memchr(kept.start, ';', kept.len);
    return (is_first_cell ? starts_a_row_of_cells(rest) : looks_like_error(cell_at(rest)))
               ? "a cell holds a spreadsheet error; if this is a comment, put a space after its #"
               : NULL;
}
