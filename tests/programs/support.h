/* What the test programs share. Each exits on failure. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <modlane.h>
#include <stdbool.h>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
void expect(bool holds, const char *what, const char *file, int line);

/* The next number on standard input, in an even count of hex digits. Its bytes are from malloc. */
modlane_bytes read_number(void);

/* No hash at all, but every byte of its result depends on every byte of its input, and nothing else does. It passes for
 * SHA-256. The context is its own modlane_hash, of up to 32 bytes. */
int stir(void *context, uint8_t *digest, const modlane_bytes *pieces, size_t count);

/* Memory that ends at an inaccessible page, or starts at one, as `guard_the_end` says. It is full of junk. */
extern bool guard_the_end;
void *guarded(size_t size);
void make_read_only(const void *memory);
void make_writable(const void *memory);
void release_guarded(void);

#endif
