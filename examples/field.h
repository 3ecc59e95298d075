/* One prime field for a short program, on modlane's residues. Every function exits on failure. */
#ifndef EXAMPLES_FIELD_H
#define EXAMPLES_FIELD_H

#include <modlane.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 66, MOST_ELEMENTS = 32 };

typedef modlane_residue *element;

static struct {
    modlane_mod *mod;
    modlane_ring *ring;
    size_t size, element_count;
    element elements[MOST_ELEMENTS];
} field;

static inline void require(int holds, const char *problem) {
    if (holds) return;
    fprintf(stderr, "%s\n", problem);
    exit(2);
}

static inline void check(modlane_status status) { require(status == MODLANE_OK, modlane_status_message(status)); }

/* Reading and printing digits is not constant-time. */
static inline void read_hex(uint8_t *out, size_t len, const char *digits) {
    require(strlen(digits) == 2 * len && strspn(digits, "0123456789abcdefABCDEF") == 2 * len,
            "a number must be hexadecimal, with two digits for each byte of the field");
    for (size_t i = 0; i < len; i++) out[i] = (uint8_t)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
}

static inline void print_hex(const uint8_t *bytes) {
    for (size_t i = 0; i < field.size; i++) printf("%02x", bytes[i]);
    putchar('\n');
}

static inline void open_field(const char *prime) {
    uint8_t bytes[MOST_BYTES];
    field.size = strlen(prime) / 2;
    read_hex(bytes, field.size, prime);
    check(modlane_mod_new(&field.mod, bytes, field.size, NULL));
    check(modlane_ring_new(&field.ring, field.mod));
    fprintf(stderr, "kernel: %s\n", modlane_mod_kernel(field.mod));
}

/* Wipes every element. */
static inline void close_field(void) {
    while (field.element_count) modlane_residue_free(field.elements[--field.element_count]);
    modlane_ring_free(field.ring);
    modlane_mod_free(field.mod);
}

static inline element from_bytes(const uint8_t *bytes, size_t len) {
    require(field.element_count < MOST_ELEMENTS, "too many elements");
    element *made = &field.elements[field.element_count++];
    check(modlane_residue_new(made, field.mod));
    check(modlane_ring_enter(field.ring, *made, bytes, len));
    return *made;
}

static inline element small(uint8_t value) { return from_bytes(&value, 1); }

static inline void add(element r, element a, element b) { check(modlane_ring_add(field.ring, r, a, b)); }
static inline void sub(element r, element a, element b) { check(modlane_ring_sub(field.ring, r, a, b)); }
static inline void mul(element r, element a, element b) { check(modlane_ring_mul(field.ring, r, a, b)); }

/* r = bit ? a : b, for a secret bit. */
static inline void pick(element r, uint32_t bit, element a, element b) {
    check(modlane_ring_select(field.ring, r, bit, a, b));
}

/* out = a / b, which destroys b. A b of zero stands for the point at infinity. */
static inline void write_ratio(uint8_t *out, element a, element b) {
    modlane_status status = modlane_ring_invert(field.ring, b, b);
    require(status != MODLANE_ERR_NO_INVERSE, "the result is the point at infinity");
    check(status);
    mul(b, a, b);
    check(modlane_ring_leave(field.ring, out, field.size, b));
}

#endif
