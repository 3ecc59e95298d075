/* The fields and the comment on a line of jobs. */
#ifndef CLI_FIELDS_H
#define CLI_FIELDS_H

#include "number.h"

/* Splits a line at blanks, commas and semicolons, and drops a comment and any double quotes around a field. Keeps
 * the first `most` fields and counts them all. Returns NULL, or what makes the line ambiguous. */
const char *split_fields(text line, text *fields, size_t most, size_t *count);

#endif
