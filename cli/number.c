#include "number.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Conversion runs on 32-bit words, least significant first, and as many digits at a time as fit one. */
enum { DECIMAL_DIGITS = 9, BILLION = 1000000000 };

bool skip_prefix(text *t, const char *prefix) {
    size_t len = strlen(prefix);
    if (t->len < len || memcmp(t->start, prefix, len) != 0) return false;
    *t = (text){t->start + len, t->len - len};
    return true;
}

static bool consists_of(text t, int (*is_allowed)(int)) {
    for (size_t i = 0; i < t.len; i++) {
        if (!is_allowed((unsigned char)t.start[i])) return false;
    }
    return t.len > 0;
}

static uint32_t digit_value(char digit) { return (uint32_t)(digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10); }

static void read_hex(uint32_t *words, text digits) {
    for (size_t i = 0; i < digits.len; i++) words[i / 8] |= digit_value(digits.start[digits.len - 1 - i]) << i % 8 * 4;
}

static void read_decimal(uint32_t *words, text digits) {
    size_t used = 0;
    for (size_t i = 0; i < digits.len;) {
        uint64_t carry = 0, scale = 1;
        for (; i < digits.len && scale < BILLION; i++, scale *= 10) carry = 10 * carry + digit_value(digits.start[i]);
        for (size_t j = 0; j < used; j++, carry >>= 32) words[j] = (uint32_t)(carry += words[j] * scale);
        if (carry) words[used++] = (uint32_t)carry;
    }
}

static uint8_t byte_of(const uint32_t *words, size_t i) { return (uint8_t)(words[i / 4] >> i % 4 * 8); }

static number convert(text digits, bool hex) {
    size_t len = 4 * (digits.len / 8 + 1);
    uint32_t *words = allocate(len);
    (hex ? read_hex : read_decimal)(words, digits);
    while (len && !byte_of(words, len - 1)) len--;
    number value = {allocate(len), len};
    for (size_t i = 0; i < len; i++) value.data[i] = byte_of(words, len - 1 - i);
    free(words);
    return value;
}

number_status parse_number(number *out, text digits, size_t most_bytes) {
    if (skip_prefix(&digits, "-")) return NUMBER_NEGATIVE;
    skip_prefix(&digits, "+");
    bool hex = skip_prefix(&digits, "0x") || skip_prefix(&digits, "0X");
    if (!consists_of(digits, hex ? isxdigit : isdigit)) {
        return consists_of(digits, isxdigit) ? NUMBER_LACKS_0X : NUMBER_MALFORMED;
    }
    while (digits.len && digits.start[0] == '0') digits = (text){digits.start + 1, digits.len - 1};
    /* A byte is worth under 2.41 decimal digits. */
    if (digits.len > (hex ? 2 * most_bytes : most_bytes * 241 / 100 + 1)) return NUMBER_TOO_LARGE;
    *out = convert(digits, hex);
    if (out->len <= most_bytes) return NUMBER_OK;
    free(out->data);
    return NUMBER_TOO_LARGE;
}

const char *describe_bad_number(const char *name, text digits, number_status status) {
    enum { SHOWN = 24 };
    static char problem[200];
    char shown[SHOWN + 1] = "";
    for (size_t i = 0; i < digits.len && i < SHOWN; i++)
        shown[i] = isprint((unsigned char)digits.start[i]) ? digits.start[i] : '?';
    snprintf(problem, sizeof problem, "the %s '%s%s' %s", name, shown, digits.len > SHOWN ? "..." : "",
             status == NUMBER_NEGATIVE   ? "is negative"
             : status == NUMBER_LACKS_0X ? "is not a decimal number; hexadecimal needs 0x in front"
                                         : "is not a whole number in decimal or 0x hexadecimal");
    return problem;
}

/* These two write digits backwards from `end`, maybe with leading zeros, and return the first. */
static char *write_hex(char *end, number value) {
    for (size_t i = 0; i < 2 * value.len; i++)
        *--end = "0123456789abcdef"[value.data[value.len - 1 - i / 2] >> i % 2 * 4 & 15];
    return end;
}

static char *write_decimal(char *end, number value) {
    size_t used = (value.len + 3) / 4;
    uint32_t *words = allocate(4 * used);
    for (size_t i = 0; i < value.len; i++) words[i / 4] |= (uint32_t)value.data[value.len - 1 - i] << i % 4 * 8;
    while (used) {
        uint64_t rest = 0;
        for (size_t i = used; i--; rest %= BILLION) words[i] = (uint32_t)((rest = rest << 32 | words[i]) / BILLION);
        for (int i = 0; i < DECIMAL_DIGITS; i++, rest /= 10) *--end = (char)('0' + rest % 10);
        while (used && !words[used - 1]) used--;
    }
    free(words);
    return end;
}

void print_number(number value, bool hex) {
    size_t room = 3 * value.len + DECIMAL_DIGITS;
    char *buffer = allocate(room + 1), *digits = (hex ? write_hex : write_decimal)(buffer + room, value);
    digits += strspn(digits, "0");
    printf("%s%s\n", hex ? "0x" : "", *digits ? digits : "0");
    free(buffer);
}
