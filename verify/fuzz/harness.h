/* What the fuzzers share: choices read from the input, and memory that lasts for one run. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <modlane.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)

/* Each fuzzer defines these. The first runs once. */
void set_up_fuzzer(void);
void run_fuzzer(void);

_Noreturn void report_failure(const char *condition, const char *file, int line);
static inline void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) report_failure(condition, file, line);
}

/* A choice below `bound`, which is at most 65536. Past its end, the input reads as zeros. */
size_t take(size_t bound);
uint8_t *take_bytes(size_t len);
modlane_bytes take_rest(void);

/* True for one input in `count`, by a hash of all of it. Slow cases hide behind this, where the fuzzer cannot breed
 * them: nearly every mutation of a slow input is fast. */
bool rarely(unsigned count);

/* Constant-time code takes one path for every value, and assembly reports no path at all. So the fuzzers say which
 * cases they have reached, and libFuzzer keeps an input for each. */
#define REACH(...) reach((const size_t[4]){__LINE__, __VA_ARGS__})
void reach(const size_t facts[4]);

enum { UNTOUCHED = 0xa5 };

/* Exactly that many bytes, all UNTOUCHED, until the run ends. */
void *borrow(size_t size);
bool is_untouched(const uint8_t *bytes, size_t len);

/* A modlane_random_fn that starts afresh with each run, so that a failure repeats. */
int repeatable_random(void *context, uint8_t *out, size_t len);

#endif
