/* The program's memory is a range of ours, so an access that it may not make ends both. */
#include <endian.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "leon.h"

static uint8_t *place(leon *cpu, uint32_t address, unsigned size) {
    if (address & (size - 1)) stop("an access of %u bytes at %#x is not aligned, at %#x", size, address, cpu->pc);
    trace(cpu, address);
    return cpu->memory + address;
}

uint64_t load(leon *cpu, uint32_t address, unsigned size) {
    const void *at = place(cpu, address, size);
    if (size == 4) return be32toh(*(const uint32_t *)at);
    uint64_t value = 0;
    memcpy(&value, at, size);
    return be64toh(value) >> (64 - 8 * size);
}

void store(leon *cpu, uint32_t address, unsigned size, uint64_t value) {
    void *at = place(cpu, address, size);
    if (size == 4) {
        *(uint32_t *)at = htobe32((uint32_t)value);
    } else {
        memcpy(at, &(uint64_t){htobe64(value << (64 - 8 * size))}, size);
    }
}

void map(leon *cpu, uint32_t start, uint32_t size, int access) {
    uint32_t offset = start % (uint32_t)getpagesize();
    if (mprotect(cpu->memory + start - offset, (size_t)size + offset, access)) stop("cannot map %u bytes", size);
}

/* Assumed: a call, and then a load and a store for each word, or a store alone. */
void run_built_in(leon *cpu, built_in which) {
    uint32_t to = (uint32_t)cpu->r[O0], from = (uint32_t)cpu->r[O0 + 1], size = (uint32_t)cpu->r[O0 + 2];
    trace(cpu, to);
    trace(cpu, size);
    if (which == MEMSET) {
        memset(cpu->memory + to, (int)from, size);
    } else {
        trace(cpu, from);
        memmove(cpu->memory + to, cpu->memory + from, size);
    }
    cpu->cycles += 10 + (which == MEMSET ? 2 : 3) * (((uint64_t)size + 3) / 4);
}
