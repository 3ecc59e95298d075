/* The system calls that modlane's programs make. Any other fails, as one that Linux lacks would. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "leon.h"

enum {
    EXIT = 1,
    READ = 3,
    WRITE = 4,
    CLOSE = 6,
    UNLINK = 10,
    BRK = 17,
    GETPID = 20,
    MMAP2 = 56,
    READLINK = 58,
    UMASK = 60,
    MUNMAP = 73,
    MPROTECT = 74,
    FSYNC = 95,
    FCHMOD = 124,
    RENAME = 128,
    FUTEX = 142,
    POLL = 153,
    EXIT_GROUP = 188,
    UNAME = 189,
    LLSEEK = 236,
    OPENAT = 284,
    GETRANDOM = 347,
    STATX = 360,
    CLOCK_GETTIME64 = 403,
    SPARC_ENOSYS = 90,
};

static long failure(int error) {
    errno = error;
    return -1;
}

static int open_flags(uint32_t sparc) {
    return (int)(sparc & O_ACCMODE) | (sparc & 0x8 ? O_APPEND : 0) | (sparc & 0x200 ? O_CREAT : 0) |
           (sparc & 0x400 ? O_TRUNC : 0) | (sparc & 0x800 ? O_EXCL : 0);
}

static long move_heap_end(leon *cpu, uint32_t end) {
    if (end > cpu->heap_end && end < cpu->mappings_start) {
        map(cpu, cpu->heap_end, end - cpu->heap_end, PROT_READ | PROT_WRITE);
        cpu->heap_end = end;
    }
    return cpu->heap_end;
}

/* Anonymous only. Addresses are used again once nothing is mapped. */
static long add_mapping(leon *cpu, uint32_t size, int access) {
    uint32_t start = cpu->mappings_end, page = (uint32_t)getpagesize();
    if ((uint64_t)start + size > 2 * (uint64_t)cpu->mappings_start) return failure(ENOMEM);
    map(cpu, start, size, access);
    cpu->mappings_end += (size + page - 1) / page * page;
    cpu->live_mappings++;
    return start;
}

static long remove_mapping(leon *cpu, uint32_t start, uint32_t size) {
    map(cpu, start, size, PROT_NONE);
    if (!--cpu->live_mappings) cpu->mappings_end = cpu->mappings_start;
    return madvise(cpu->memory + start, size, MADV_DONTNEED);
}

static long poll_one(leon *cpu, uint32_t request, int milliseconds) {
    struct pollfd ours = {(int)load(cpu, request, 4), (short)load(cpu, request + 4, 2), 0};
    int ready = poll(&ours, 1, milliseconds);
    store(cpu, request + 6, 2, (uint16_t)ours.revents);
    return ready;
}

static long describe_system(char (*fields)[65]) {
    static const char FIELDS[6][65] = {"Linux", "leon", "6.1.0", "", "sparc", ""};
    memcpy(fields, FIELDS, sizeof FIELDS);
    return 0;
}

/* Only a file's kind, size and identity are filled in. The record has one layout on every CPU. */
static long describe_file(leon *cpu, int folder, const char *path, int flags, uint32_t record) {
    struct statx found;
    if (statx(folder, path, flags, STATX_BASIC_STATS, &found)) return -1;
    memset(cpu->memory + record, 0, sizeof found);
#define COPY(field) store(cpu, record + offsetof(struct statx, field), sizeof found.field, found.field)
    COPY(stx_mode);
    COPY(stx_size);
    COPY(stx_ino);
    COPY(stx_dev_major);
    COPY(stx_dev_minor);
#undef COPY
    return 0;
}

static long serve(leon *cpu, uint32_t number, const uint32_t *a) {
    void *first = cpu->memory + a[0], *second = cpu->memory + a[1];
    switch (number) {
    case EXIT:
    case EXIT_GROUP:
        if (cpu->traces) fprintf(stderr, "trace %" PRIu64 " %016" PRIx64 "\n", cpu->instructions, cpu->trace_hash);
        exit((int)a[0]);
    case READ: return read((int)a[0], second, a[2]);
    case WRITE: return write((int)a[0], second, a[2]);
    case OPENAT: return openat((int)a[0], second, open_flags(a[2]), a[3]);
    case CLOSE: return close((int)a[0]);
    case LLSEEK: return failure(ESPIPE); /* every file is a stream */
    case STATX: return describe_file(cpu, (int)a[0], second, (int)a[2], a[4]);
    case READLINK: return readlink(first, second, a[2]);
    case UNLINK: return unlink(first);
    case RENAME: return rename(first, second);
    case FSYNC: return fsync((int)a[0]);
    case UMASK: return umask(a[0]);
    case FCHMOD: return fchmod((int)a[0], a[1]);
    case POLL: return a[1] == 1 ? poll_one(cpu, a[0], (int)a[2]) : failure(EINVAL);
    case BRK: return move_heap_end(cpu, a[0]);
    case MMAP2: return (int32_t)a[4] == -1 ? add_mapping(cpu, a[1], (int)a[2]) : failure(ENODEV);
    case MUNMAP: return remove_mapping(cpu, a[0], a[1]);
    case MPROTECT: return mprotect(first, a[1], (int)a[2]);
    case GETPID: return getpid();
    case GETRANDOM: return getrandom(first, a[1], 0);
    case UNAME: return describe_system(first);
    case FUTEX: return 0; /* there is one thread */
    case CLOCK_GETTIME64:
        store(cpu, a[1], 8, cpu->cycles / 1000000000);
        store(cpu, a[1] + 8, 8, cpu->cycles % 1000000000);
        return 0;
    default: return failure(SPARC_ENOSYS);
    }
}

/* The carry flag tells of a failure. SPARC numbers the common errors as other CPUs do. */
void system_call(leon *cpu) {
    uint32_t arguments[6];
    for (size_t i = 0; i < 6; i++) arguments[i] = (uint32_t)cpu->r[O0 + i];
    long result = serve(cpu, (uint32_t)cpu->r[G1], arguments);
    cpu->r[O0] = (uint64_t)(result < 0 ? errno : result);
    cpu->icc = cpu->xcc = result < 0 ? CARRY : 0;
}
