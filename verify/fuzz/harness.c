#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "numbers.h"

enum { MOST_BLOCKS = 4096 };

static struct {
    modlane_bytes rest;
    uint64_t hash, random;
    size_t block_count;
} run;
static void *blocks[MOST_BLOCKS];

void report_failure(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
    abort();
}

static uint8_t take_byte(void) {
    if (!run.rest.len) return 0;
    run.rest.len--;
    return *run.rest.data++;
}

size_t take(size_t bound) {
    size_t value = take_byte();
    if (bound > 256) value |= (size_t)take_byte() << 8;
    return value % bound;
}

uint8_t *take_bytes(size_t len) {
    uint8_t *bytes = borrow(len);
    for (size_t i = 0; i < len; i++) bytes[i] = take_byte();
    return bytes;
}

modlane_bytes take_rest(void) {
    size_t len = run.rest.len;
    return (modlane_bytes){take_bytes(len), len};
}

/* Steps a linear congruential generator, and returns its best bits. */
static uint32_t advance(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1;
    return (uint32_t)(*state >> 32);
}

static void mix(uint64_t *hash, size_t value) {
    uint32_t best_bits = advance(hash);
    *hash ^= best_bits + value;
}

bool rarely(unsigned count) { return advance(&run.hash) % count == count - 1; }

void reach(const size_t facts[4]) {
    __attribute__((section("__libfuzzer_extra_counters"), used)) static uint8_t counters[1 << 13];
    uint64_t hash = 0;
    for (size_t i = 0; i < 4; i++) mix(&hash, facts[i]);
    counters[advance(&hash) % sizeof counters] = 1;
}

void *borrow(size_t size) {
    CHECK(run.block_count < MOST_BLOCKS);
    /* AddressSanitizer would give an empty block one byte. */
    uint8_t *block = blocks[run.block_count++] = malloc(size ? size : 1);
    CHECK(block);
    return memset(block + !size, UNTOUCHED, size);
}

bool is_untouched(const uint8_t *bytes, size_t len) {
    return !len || (bytes[0] == UNTOUCHED && !memcmp(bytes, bytes + 1, len - 1));
}

int repeatable_random(void *context, uint8_t *out, size_t len) {
    (void)context;
    for (size_t i = 0; i < len; i++) out[i] = (uint8_t)(advance(&run.random) >> 24);
    return 0;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { /* NOLINT(readability-non-const-parameter): libFuzzer's type */
    (void)argc, (void)argv;
    set_up_numbers();
    set_up_fuzzer();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    run.rest = (modlane_bytes){data, len};
    run.hash = len;
    for (size_t i = 0; i < len; i++) mix(&run.hash, data[i]);
    run.random = run.hash;
    run_fuzzer();
    forget_numbers();
    while (run.block_count) free(blocks[--run.block_count]);
    return 0;
}
