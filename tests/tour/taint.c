/* taint PLANT STOP... < keys
 * Takes a tour with its secrets marked undefined, so that valgrind reports any branch or address that depends on one,
 * and prints each call. PLANT is none, or branch or address for such a leak on the last result. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "base/limb.h"
#include "tour.h"

/* Linked with --wrap, so that the library's objects are the ones that ship. */
limb __wrap_mlane_declassify(limb value) { // NOLINT(bugprone-reserved-identifier)
    (void)VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
    return value;
}

void mark(modlane_bytes bytes, bool is_secret) {
    if (is_secret) (void)VALGRIND_MAKE_MEM_UNDEFINED(bytes.data, bytes.len);
    if (!is_secret) (void)VALGRIND_MAKE_MEM_DEFINED(bytes.data, bytes.len);
}

bool has_randomness(void) { return true; }

word make_call(const call *c) {
    puts(c->name);
    return invoke(c);
}

int main(int argc, char **argv) {
    static volatile uint8_t table[256];
    EXPECT(RUNNING_ON_VALGRIND && argc > 2);
    take_tour(argv + 2, 0);
    if (!strcmp(argv[1], "address")) table[0] = table[out.rows[0][16]];
    if (!strcmp(argv[1], "branch") && out.rows[0][16] & 1) table[0] = 1;
    return 0;
}
