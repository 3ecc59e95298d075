#include "output_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void give_up(const char *path, const char *temporary) {
    int error = errno;
    if (temporary) unlink(temporary);
    fail("cannot write %s: %s", path, strerror(error));
}

/* Renaming would put a plain file in the place of a device, a pipe or a folder. */
static int open_beside(const char *path, char **temporary) {
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode)) fail("cannot write %s: it is not a plain file", path);
    if (asprintf(temporary, "%s.XXXXXX", path) < 0) require(MODLANE_ERR_NO_MEMORY);
    int file = mkstemp(*temporary);
    if (file < 0) give_up(path, NULL);
    return file;
}

void require_writable(const char *path, unsigned flags) {
    if (!strcmp(path, "-")) return;
    struct stat status;
    if (flags & OUTPUT_NEW && !lstat(path, &status))
        fail("%s exists already, and a new key never replaces a file", path);
    char *temporary = NULL;
    close(open_beside(path, &temporary));
    unlink(temporary);
    free(temporary);
}

static bool write_all(int file, const char *content, size_t len) {
    for (ssize_t written = 0; len; content += written, len -= (size_t)written) {
        if ((written = write(file, content, len)) < 0) return false;
    }
    return true;
}

void write_output(const char *path, const void *content, size_t len, unsigned flags) {
    if (!strcmp(path, "-")) {
        if (!write_all(STDOUT_FILENO, content, len)) give_up("the output", NULL);
        return;
    }
    char *temporary = NULL;
    int file = open_beside(path, &temporary);
    mode_t mask = umask(0);
    umask(mask);
    /* Unlike rename, link fails if the file has appeared meanwhile. */
    if (fchmod(file, flags & OUTPUT_SECRET ? 0600 : 0666 & ~mask) || !write_all(file, content, len) || fsync(file) ||
        close(file) || (flags & OUTPUT_NEW ? link : rename)(temporary, path)) {
        give_up(path, temporary);
    }
    if (flags & OUTPUT_NEW) unlink(temporary);
    free(temporary);
}
