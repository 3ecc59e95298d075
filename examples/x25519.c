/* x25519 SCALAR U: the function of RFC 7748 on modlane's residues, in little-endian hexadecimal. U is 9 for a public
 * key. A U of low order, whose result would be zero, is refused. */
#include "field.h"

enum { BYTES = 32 };

typedef struct {
    element x, z;
} point;

static void reverse(uint8_t *bytes) {
    for (size_t i = 0; i < BYTES / 2; i++) {
        uint8_t first = bytes[i];
        bytes[i] = bytes[BYTES - 1 - i];
        bytes[BYTES - 1 - i] = first;
    }
}

static void swap_if(uint32_t bit, element a, element b, element spare) {
    pick(spare, bit, b, a);
    pick(b, bit, a, b);
    pick(a, 1, spare, spare);
}

/* Montgomery's step: p, q = 2p, p + q, where q - p has the coordinate u. */
static void step(point p, point q, element u, element a24, const element t[4]) {
    element p_sum = t[0], p_difference = t[1], first = t[2], second = t[3];
    add(p_sum, p.x, p.z);
    sub(p_difference, p.x, p.z);
    sub(first, q.x, q.z);
    mul(first, first, p_sum);
    add(second, q.x, q.z);
    mul(second, second, p_difference);
    add(q.x, first, second);
    mul(q.x, q.x, q.x);
    sub(q.z, first, second);
    mul(q.z, q.z, q.z);
    mul(q.z, q.z, u);

    mul(first, p_sum, p_sum);
    mul(second, p_difference, p_difference);
    mul(p.x, first, second);
    sub(second, first, second);
    mul(p.z, second, a24);
    add(p.z, p.z, first);
    mul(p.z, p.z, second);
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: x25519 SCALAR U");
    open_field("7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed");
    uint8_t scalar[BYTES], bytes[BYTES];
    read_hex(scalar, BYTES, argv[1]);
    scalar[0] &= 0xf8;
    scalar[BYTES - 1] |= 0x40;
    read_hex(bytes, BYTES, argv[2]);
    reverse(bytes);
    bytes[0] &= 0x7f;

    element u = from_bytes(bytes, BYTES), a24 = from_bytes((const uint8_t[]){0x01, 0xdb, 0x41}, 3); /* 121665 */
    element t[] = {small(0), small(0), small(0), small(0)};
    point p = {small(1), small(0)}, q = {from_bytes(bytes, BYTES), small(1)};
    uint32_t is_swapped = 0; /* and so again at the end, since the low bit is clear */
    for (size_t i = 255; i--;) {
        uint32_t bit = scalar[i / 8] >> i % 8 & 1;
        swap_if(bit ^ is_swapped, p.x, q.x, t[0]);
        swap_if(bit ^ is_swapped, p.z, q.z, t[0]);
        is_swapped = bit;
        step(p, q, u, a24, t);
    }
    write_ratio(bytes, p.x, p.z);
    reverse(bytes);
    print_hex(bytes);
    close_field();
    return 0;
}
