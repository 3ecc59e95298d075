/* ecdh CURVE PRIVATE [PEER_X PEER_Y]: Diffie-Hellman on a NIST curve, on modlane's residues, in hexadecimal. Prints
 * the shared x, or with no peer the public key's x and y. */
#include "field.h"

/* y^2 = x^3 - 3x + b mod p, with the base point (x, y). */
static const struct {
    const char *name, *p, *b, *x, *y;
} CURVES[] = {
    {"P-224", "ffffffffffffffffffffffffffffffff000000000000000000000001",
     "b4050a850c04b3abf54132565044b0b7d7bfd8ba270b39432355ffb4",
     "b70e0cbd6bb4bf7f321390b94a03c1d356c21122343280d6115c1d21",
     "bd376388b5f723fb4c22dfe6cd4375a05a07476444d5819985007e34"},
    {"P-256", "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
     "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
     "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
     "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"},
    {"P-384", "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffff",
     "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
     "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7",
     "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f"},
    {"P-521",
     "01ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"
     "ffffffffffffffffffffffffffffffffffff",
     "0051953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e156193951ec7e937b1652c0bd3bb1"
     "bf073573df883d2c34f1ef451fd46b503f00",
     "00c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dbaa14b5e77efe75928fe1dc127a2ff"
     "a8de3348b3c1856a429bf97e7e31c2e5bd66",
     "011839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e662c97ee72995ef42640c550b9013fad"
     "0761353c7086a272c24088be94769fd16650"},
};

/* Stands for (x/z, y/z). */
typedef struct {
    element x, y, z;
} point;

static element a, three, three_b, spare, t[10];

/* r = w x + y z */
static void dot(element r, element w, element x, element y, element z) {
    mul(spare, y, z);
    mul(r, w, x);
    add(r, r, spare);
}

/* The complete formulas of Renes, Costello and Batina, "Complete addition formulas for prime order elliptic curves":
 * they double too, and take the point at infinity, so nothing branches. r may be p or q. */
static void add_points(point r, point p, point q) {
    element xx = t[0], yy = t[1], zz = t[2], xy = t[3], yz = t[4], xz = t[5], above = t[6], below = t[7], u = t[8],
            v = t[9];
    mul(xx, p.x, q.x);
    mul(yy, p.y, q.y);
    mul(zz, p.z, q.z);
    dot(xy, p.x, q.y, p.y, q.x);
    dot(yz, p.y, q.z, p.z, q.y);
    dot(xz, p.x, q.z, p.z, q.x);

    dot(above, a, xz, three_b, zz);
    sub(below, yy, above);
    add(above, yy, above);
    dot(u, three, xx, a, zz);
    mul(v, a, zz);
    sub(v, xx, v);
    dot(v, a, v, three_b, xz);

    mul(r.x, xy, below);
    mul(spare, yz, v);
    sub(r.x, r.x, spare);
    dot(r.y, u, v, above, below);
    dot(r.z, yz, above, xy, u);
}

static element coordinate(const char *digits) {
    uint8_t given[MOST_BYTES], reduced[MOST_BYTES];
    read_hex(given, field.size, digits);
    element value = from_bytes(given, field.size);
    check(modlane_ring_leave(field.ring, reduced, field.size, value));
    require(!memcmp(given, reduced, field.size), "a coordinate is not below the field's prime");
    return value;
}

/* A point of another curve would give the private key away. */
static void require_on_curve(point p, element b) {
    int32_t order = 0;
    dot(t[0], p.x, p.x, a, p.z);
    dot(t[0], t[0], p.x, b, p.z);
    mul(t[1], p.y, p.y);
    check(modlane_ring_compare(field.ring, &order, t[0], t[1]));
    require(order == 0, "the peer's point is not on the curve");
}

static point multiply(const uint8_t *scalar, point p) {
    point total = {small(0), small(1), small(0)}, more = {small(0), small(0), small(0)};
    for (size_t i = 0; i < 8 * field.size; i++) {
        uint32_t bit = scalar[i / 8] >> (7 - i % 8) & 1;
        add_points(total, total, total);
        add_points(more, total, p);
        pick(total.x, bit, more.x, total.x);
        pick(total.y, bit, more.y, total.y);
        pick(total.z, bit, more.z, total.z);
    }
    return total;
}

int main(int argc, char **argv) {
    require(argc == 3 || argc == 5, "usage: ecdh CURVE PRIVATE [PEER_X PEER_Y]");
    size_t curve = 0;
    while (strcmp(argv[1], CURVES[curve].name) != 0) {
        require(++curve < sizeof CURVES / sizeof *CURVES, "the curves are P-224, P-256, P-384 and P-521");
    }
    open_field(CURVES[curve].p);
    for (size_t i = 0; i < sizeof t / sizeof(element); i++) t[i] = small(0);
    element b = coordinate(CURVES[curve].b);
    a = small(0), three = small(3), three_b = small(0), spare = small(0);
    sub(a, a, three);
    mul(three_b, three, b);

    int has_peer = argc == 5;
    point p = {coordinate(has_peer ? argv[3] : CURVES[curve].x), coordinate(has_peer ? argv[4] : CURVES[curve].y),
               small(1)};
    require_on_curve(p, b);
    uint8_t bytes[MOST_BYTES];
    read_hex(bytes, field.size, argv[2]);
    p = multiply(bytes, p);
    pick(spare, 1, p.z, p.z);
    write_ratio(bytes, p.x, spare);
    print_hex(bytes);
    if (!has_peer) {
        write_ratio(bytes, p.y, p.z);
        print_hex(bytes);
    }
    close_field();
    return 0;
}
