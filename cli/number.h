/* Numbers as text. Unlike the library, this takes a time that depends on the digits. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include "cli.h"

typedef struct {
    const char *start;
    size_t len;
} text;

/* Whether the text started with `prefix`, which it has then lost. */
bool skip_prefix(text *t, const char *prefix);

/* Big-endian, from malloc. */
typedef struct {
    uint8_t *data;
    size_t len;
} number;

typedef enum { NUMBER_OK, NUMBER_MALFORMED, NUMBER_LACKS_0X, NUMBER_NEGATIVE, NUMBER_TOO_LARGE } number_status;

/* Reads decimal or 0x hexadecimal into at most `most_bytes`, with no leading zeros. */
number_status parse_number(number *out, text digits, size_t most_bytes);

/* What is wrong with digits that are not too large, until the next call. `name` says what they stand for. */
const char *describe_bad_number(const char *name, text digits, number_status status);

/* Writes one line to standard output. */
void print_number(number value, bool hex);

#endif
