/* Files that appear whole or not at all. "-" is standard output. These fail in place of returning a failure. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include "cli.h"

/* Flags: the file must not exist yet; only its owner may read it. */
enum { OUTPUT_NEW = 1, OUTPUT_SECRET = 2 };

/* For before long work, which a mistyped path would waste. */
void require_writable(const char *path, unsigned flags);

void write_output(const char *path, const void *content, size_t len, unsigned flags);

#endif
