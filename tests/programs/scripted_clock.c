/* Preloaded, this makes each call that `modlane leakage` times take the next number of nanoseconds in a file. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BILLION = 1000000000 };

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    static FILE *script;
    static long long nanoseconds, readings;
    if (clock_id == CLOCK_MONOTONIC_RAW && readings++ % 2) {
        const char *path = getenv("CLOCK_SCRIPT");
        char line[32];
        if (!script && path) script = fopen(path, "r");
        if (!script || !fgets(line, sizeof line, script)) abort();
        nanoseconds += strtoll(line, NULL, 10);
    }
    *tp = (struct timespec){(time_t)(nanoseconds / BILLION), (long)(nanoseconds % BILLION)};
    return 0;
}
