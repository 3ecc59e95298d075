/* Reads lines from a file of any size, in bounded memory. */
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include "number.h"

/* Room for three numbers of the largest sizes in decimal. */
enum { MAX_LINE_BYTES = 1 << 20 };

typedef struct {
    int file;
    /* Optional. Called before a read that would block, so that whoever feeds the file can see the answers so far. */
    void (*before_waiting)(void *context);
    void *context;

    size_t line_number;
    const char *problem; /* why next_line stopped early */

    char *buffer;
    size_t start, end;
    bool at_end, after_cr;
} line_reader;

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* Returns NULL, or why the line is not UTF-8. */
const char *drop_byte_order_mark(text *line);

/* The next line without its ending or a byte-order mark; it lasts until the next call. Lines end in LF, CRLF or CR.
 * False at the end of the file or on a problem. */
bool next_line(line_reader *reader, text *line);

#endif
