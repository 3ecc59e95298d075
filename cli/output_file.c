#include "output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, NO_DESCRIPTOR = -1 };

typedef struct {
    const char *given;
    char path[PATH_MAX]; /* with no link as its last part */
    int descriptor;      /* if the path stands for one of ours */
    bool is_stream;
    mode_t mode; /* of the file that is there, or 0 */
} destination;

/* What a failure has to remove: each output's temporary file, and each new file. */
static char unfinished[2 * MOST_OUTPUTS][PATH_MAX + sizeof ".XXXXXX"];

static void remove_unfinished(void) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        if (*unfinished[i]) unlink(unfinished[i]);
    }
}

static _Noreturn void give_up(const destination *d) {
    int error = errno;
    remove_unfinished();
    fail("cannot write %s: %s", strcmp(d->given, "-") != 0 ? d->given : "the output", strerror(error));
}

static void end_on_signal(int signal_number) {
    remove_unfinished();
    raise(signal_number);
}

static void catch_signals(void) {
    static const int ENDING[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    signal(SIGXFSZ, SIG_IGN); /* so that a write past the limit is an error like any other */
    for (size_t i = 0; i < COUNT_OF(ENDING); i++) {
        struct sigaction before, ours = {.sa_handler = end_on_signal, .sa_flags = (int)SA_RESETHAND};
        if (!sigaction(ENDING[i], NULL, &before) && before.sa_handler != SIG_IGN) sigaction(ENDING[i], &ours, NULL);
    }
}

/* The links in /dev/fd lead to a file's name, but renaming there would lose what the descriptor has written. */
static int descriptor_named(const char *path, size_t folder_len) {
    char folder[PATH_MAX], *end = NULL;
    struct stat own, found;
    snprintf(folder, sizeof folder, "%.*s.", (int)folder_len, path);
    if (stat("/dev/fd", &own) || stat(folder, &found) || own.st_dev != found.st_dev || own.st_ino != found.st_ino)
        return NO_DESCRIPTOR;
    long number = strtol(path + folder_len, &end, 10);
    return end > path + folder_len && !*end && 0 <= number && number <= INT_MAX ? (int)number : NO_DESCRIPTOR;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static void follow_links(destination *d) {
    for (size_t links = 0;; links++) {
        const char *slash = strrchr(d->path, '/');
        size_t folder_len = slash ? (size_t)(slash + 1 - d->path) : 0;
        if ((d->descriptor = descriptor_named(d->path, folder_len)) != NO_DESCRIPTOR) return;
        char target[PATH_MAX];
        ssize_t len = readlink(d->path, target, sizeof target);
        if (len <= 0) return;
        if (*target == '/') folder_len = 0;
        errno = links == MOST_LINKS ? ELOOP : ENAMETOOLONG;
        if (links == MOST_LINKS || folder_len + (size_t)len >= sizeof d->path) give_up(d);
        memcpy(d->path + folder_len, target, (size_t)len);
        d->path[folder_len + (size_t)len] = 0;
    }
}

static void find_destination(destination *d, const char *path, unsigned flags) {
    *d = (destination){.given = path, .descriptor = STDOUT_FILENO, .is_stream = true};
    if (!strcmp(path, "-")) return;
    errno = *path ? ENAMETOOLONG : ENOENT;
    if (!*path || (size_t)snprintf(d->path, sizeof d->path, "%s", path) >= sizeof d->path) give_up(d);
    follow_links(d);
    if (d->descriptor != NO_DESCRIPTOR) return;
    /* The kernel may refuse to follow a stranger's link in a shared folder, and then so do we. */
    struct stat status;
    if (!stat(path, &status)) {
        d->mode = status.st_mode;
    } else if (errno != ENOENT) {
        give_up(d);
    }
    d->is_stream = S_ISFIFO(d->mode) || S_ISCHR(d->mode);
    if (d->is_stream) return;
    if (flags & OUTPUT_NEW && !lstat(path, &status))
        fail("%s exists already, and a new key never replaces a file", path);
    if (d->mode && !S_ISREG(d->mode)) fail("cannot write %s: it is not a plain file or a pipe", path);
}

static int open_beside(const destination *d, char *temporary) {
    snprintf(temporary, sizeof *unfinished, "%s.XXXXXX", d->path);
    int file = mkstemp(temporary);
    if (file >= 0) return file;
    *temporary = 0;
    give_up(d);
}

void require_writable(const char *path, unsigned flags) {
    static destination d;
    find_destination(&d, path, flags);
    if (!d.is_stream) {
        close(open_beside(&d, unfinished[0]));
        unlink(unfinished[0]);
        *unfinished[0] = 0;
    } else if (d.descriptor == NO_DESCRIPTOR ? access(path, W_OK) : fcntl(d.descriptor, F_GETFD) < 0) {
        give_up(&d);
    }
}

static bool write_all(int file, const char *content, size_t len) {
    for (ssize_t written = 0; len; content += written, len -= (size_t)written) {
        if ((written = write(file, content, len)) < 0) return false;
    }
    return true;
}

static void write_file(const destination *d, const output *o, char *temporary, char *new_file) {
    int file = open_beside(d, temporary);
    mode_t mask = umask(0);
    umask(mask);
    mode_t mode = o->flags & OUTPUT_SECRET ? 0600 : d->mode ? d->mode & 0777 : 0666 & ~mask;
    /* Unlike rename, link fails if the file has appeared meanwhile. */
    if (fchmod(file, mode) || !write_all(file, o->content, o->len) || fsync(file) || close(file) ||
        (o->flags & OUTPUT_NEW ? link : rename)(temporary, d->path)) {
        give_up(d);
    }
    if (!(o->flags & OUTPUT_NEW)) return;
    snprintf(new_file, sizeof *unfinished, "%s", d->path);
    unlink(temporary);
}

static void write_stream(const destination *d, const output *o) {
    int file = d->descriptor != NO_DESCRIPTOR ? d->descriptor : open(d->given, O_WRONLY | O_NOCTTY);
    struct stat before;
    if (file < 0 || fstat(file, &before)) give_up(d);
    if (write_all(file, o->content, o->len) && (d->descriptor != NO_DESCRIPTOR || !close(file))) return;
    int error = errno;
    if (S_ISREG(before.st_mode) && ftruncate(file, before.st_size)) warn("a part of the output is left");
    errno = error;
    give_up(d);
}

/* The streams come last, since they cannot be taken back. */
void write_outputs(const output *outputs, size_t count) {
    static destination destinations[MOST_OUTPUTS];
    for (size_t i = 0; i < count; i++) find_destination(&destinations[i], outputs[i].path, outputs[i].flags);
    catch_signals();
    for (size_t i = 0; i < count; i++) {
        if (!destinations[i].is_stream)
            write_file(&destinations[i], &outputs[i], unfinished[2 * i], unfinished[2 * i + 1]);
    }
    for (size_t i = 0; i < count; i++) {
        if (destinations[i].is_stream) write_stream(&destinations[i], &outputs[i]);
    }
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) *unfinished[i] = 0;
}
