#include "experiments.h"

#include <stdlib.h>
#include <string.h>

void draw_number(workbench *w, uint8_t *out, size_t bits) {
    size_t zeros = w->size - (bits + 7) / 8;
    memset(out, 0, zeros);
    for (size_t i = zeros; i < w->size; i++) out[i] = (uint8_t)(nrand48(w->seed) >> 23);
    if (bits % 8) out[zeros] &= (uint8_t)((1U << bits % 8) - 1);
}

void pick(uint8_t *out, unsigned group, const uint8_t *first, const uint8_t *second, size_t len) {
    volatile uint8_t hidden = (uint8_t)-group; /* from the compiler, which would make two loops */
    uint8_t mask = hidden;
    for (size_t i = 0; i < len; i++) out[i] = first[i] ^ (mask & (first[i] ^ second[i]));
}
