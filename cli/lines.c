#include "lines.h"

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

const char *drop_byte_order_mark(text *line) {
    skip_prefix(line, BYTE_ORDER_MARK);
    bool is_utf16 = skip_prefix(line, "\xff\xfe") || skip_prefix(line, "\xfe\xff");
    return is_utf16 || memchr(line->start, 0, line->len) ? "the file is UTF-16 or binary; save it as UTF-8" : NULL;
}

bool next_line(line_reader *r, text *line) {
    r->line_number++;
    size_t len = buffer_line(r);
    if (r->problem || r->start == r->end) return false;
    *line = (text){r->buffer + r->start, len};
    r->start += len;
    if (r->start < r->end) r->after_cr = r->buffer[r->start++] == '\r';

    /* On any line, since files get concatenated. */
    r->problem = drop_byte_order_mark(line);
    return !r->problem;
}
