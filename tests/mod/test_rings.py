import ctypes as c
import math
import operator

import operands
from library import MAX_BITS, MAX_BYTES, Buffer, Status, output


class Ring:
    def __init__(self, lib, m, options=None):
        self.lib, self.m, self.mod = lib, m, lib.mod(m, options)
        self.ring = lib.new("ring", self.mod)
        self.residues = [lib.new("residue", self.mod) for _ in range(3)]

    def do(self, name, *arguments):
        return getattr(self.lib.raw, f"ring_{name}")(self.ring, *arguments)

    def value(self, residue):
        out = output(self.lib.raw.mod_size(self.mod))
        assert self.do("leave", out, residue) == Status.OK
        return out.number()


def random_step(ring, values, rng):
    """One operation on any three residues, the same ones too, and on their integers."""
    i, j, k = (rng.randrange(3) for _ in range(3))
    out, a, b = (ring.residues[index] for index in (i, j, k))
    x, y, m = values[j], values[k], ring.m
    name = rng.choice(
        ["enter", "add", "sub", "mul", "sqr", "select", "compare", "invert", "pow", "pow_vartime", "sqr_chain"]
    )
    status, expected = Status.OK, values[i]
    if name == "enter":
        expected = rng.choice([m - 1, m, operands.awkward(rng, rng.randint(0, 2 * m.bit_length()))])
        arguments = (out, Buffer(expected))
    elif name == "sqr":
        expected, arguments = x * x, (out, a)
    elif name == "sqr_chain":
        count = rng.choice([0, 1, 2, 9])
        expected, arguments = pow(x, 2**count, m), (out, a, count)
    elif name == "select":
        choice = rng.choice([0, 0, 1, 2, 2**31])
        expected, arguments = x if choice else y, (out, choice, a, b)
    elif name == "compare":
        order = c.c_int32(7)
        arguments = (c.byref(order), a, b)
    elif name == "invert":
        status, expected = (Status.OK, pow(x, -1, m)) if math.gcd(x, m) == 1 else (Status.NO_INVERSE, expected)
        arguments = (out, a)
    elif name.startswith("pow"):
        exp = rng.getrandbits(rng.choice([0, 3, 12]))
        expected, arguments = pow(x, exp, m), (out, a, Buffer(exp))
    else:
        expected, arguments = getattr(operator, name)(x, y), (out, a, b)
    assert ring.do(name, *arguments) == status, (name, m, x, y)
    assert name != "compare" or order.value == (x > y) - (x < y)
    values[i] = expected % m
    assert ring.value(out) == values[i], (name, m, x, y)


def test_random_programs(lib, kernel, rng, heap):
    """No operation allocates, either."""
    options = lib.options(kernel, heap)
    odd = [operands.modulus(rng, bits) for bits in (2, 62, 64, 124, 255, 521, 1024, 1038, 2048)]
    for m in (1, 2, 2**64, 2**255 - 19, 2**1279 - 1, *odd, odd[1] << 1, odd[5] << 130):
        ring, values = Ring(lib, m, options), [0, 0, 0]
        allocations = len(heap.sizes)
        for _ in range(150):
            random_step(ring, values, rng)
        assert len(heap.sizes) == allocations


def test_inverses_at_every_length(native, rng):
    for bits in (*range(1, 700), 4096, MAX_BITS):
        m = operands.modulus(rng, bits)
        ring, x = Ring(native, m), operands.residue(rng, m)
        a = ring.residues[0]
        ring.do("enter", a, Buffer(x))
        assert (ring.do("invert", a, a) == Status.OK) == (math.gcd(x, m) == 1), (x, m)
        assert math.gcd(x, m) > 1 or ring.value(a) * x % m == 1 % m, (x, m)


def test_longest_input_and_exponent(native, rng):
    ring, number = Ring(native, 2**89 - 1), rng.getrandbits(8 * MAX_BYTES)
    a = ring.residues[0]
    assert ring.do("enter", a, Buffer(number)) == ring.do("pow", a, a, Buffer(number)) == Status.OK
    assert ring.value(a) == pow(number, number, ring.m)


def test_two_rings_share_residues(native):
    ring = Ring(native, 1009)
    a = ring.residues[0]
    ring.do("enter", a, Buffer(40))
    native.call("ring_sqr", native.new("ring", ring.mod), a, a)
    assert ring.value(a) == 591
