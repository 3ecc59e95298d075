/* Files that appear whole or not at all. A symbolic link is followed. "-" is standard output; that, another descriptor,
 * a pipe or a terminal is a stream, and is written as it is. These fail in place of returning a failure. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include "cli.h"

/* Flags: a file must not exist yet; only its owner may read it. */
enum { OUTPUT_NEW = 1, OUTPUT_SECRET = 2 };
enum { MOST_OUTPUTS = 2 };

typedef struct {
    const char *path;
    const void *content;
    size_t len;
    unsigned flags;
} output;

/* For before long work, which a mistyped path would waste. */
void require_writable(const char *path, unsigned flags);

/* After a failure or a signal, none of the new files is left. */
void write_outputs(const output *outputs, size_t count);

static inline void write_output(const char *path, const void *content, size_t len, unsigned flags) {
    write_outputs(&(output){path, content, len, flags}, 1);
}

#endif
