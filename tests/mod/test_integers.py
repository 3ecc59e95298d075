import collections
import ctypes as c
import math

import operands
from library import MAX_BYTES, Buffer, Null, output, size_of

BITS = (0, 1, 31, 32, 33, 63, 64, 65, 127, 128, 129, 192, 500, 1024, 3000)


def padded(rng, number):
    return number.to_bytes(size_of(number) + rng.choice([0, 0, 1, 9, 40]), "big")


def pairs(rng, rounds):
    return [(operands.awkward(rng, a), operands.awkward(rng, b)) for a in BITS for b in BITS for _ in range(rounds)]


def divide(lib, a, b):
    quotient, remainder = output(len(a)), output(len(b))
    lib.call("divmod", quotient, remainder, Buffer(a), Buffer(b), None)
    return quotient.number(), remainder.number()


def test_products_on_every_kernel(native, rng):
    for kernel in native.kernels(kind=1):
        served = []
        options = [native.options(kernel, served=served)]
        for a, b in pairs(rng, 2):
            assert native.compute("mul", size_of(a * b), padded(rng, a), padded(rng, b), options=options) == a * b
            assert native.compute("sqr", size_of(a * a) + 1, padded(rng, a), options=options) == a * a
        assert set(served) == {(kernel, 1)}


def test_division(native, rng):
    for a, b in pairs(rng, 10):
        if b:
            assert divide(native, padded(rng, a), padded(rng, b)) == divmod(a, b), (a, b)


def test_division_where_the_estimate_is_corrected(native, rng):
    """Limbs at the extremes, and dividends a hair from a multiple of the divisor, reach every correction."""

    def from_limbs(count):
        size = rng.choice([32, 64])
        extremes = [0, 1, 2, (1 << size - 1) - 1, 1 << size - 1, (1 << size - 1) + 1, (1 << size) - 2, (1 << size) - 1]
        return sum(rng.choice([*extremes, rng.getrandbits(size)]) << size * i for i in range(count))

    for _ in range(15000):
        b = from_limbs(rng.randint(1, 4)) or 1
        a = max(0, rng.choice([from_limbs(6), b * from_limbs(3) + rng.randint(-2, 1), (b << 128) - 1 - from_limbs(1)]))
        assert divide(native, padded(rng, a), padded(rng, b)) == divmod(a, b), (a, b)


def test_either_half_of_a_division_may_be_left_out(native):
    out = output(1)
    native.call("divmod", Null(0), out, Buffer(100003), Buffer(1000), None)
    assert out.number() == 3
    native.call("divmod", out, Null(0), Buffer(100003), Buffer(1000), None)
    assert out.number() == 100


def test_gcd(native, rng):
    fibonacci = [1, 1]
    while len(fibonacci) < 3000:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    for a, b in [*pairs(rng, 3), fibonacci[-2:]]:
        for factor in (1, operands.awkward(rng, 200) << rng.randrange(130)):
            x, y = a * factor, b * factor
            expected = math.gcd(x, y)
            assert native.compute("gcd", size_of(expected), padded(rng, x), padded(rng, y), options=[None]) == expected


def test_longest_operands(native, rng):
    a, b = rng.getrandbits(8 * MAX_BYTES), rng.getrandbits(5000)
    assert native.compute("mul", size_of(a * b), a, b, options=[None]) == a * b
    assert divide(native, a.to_bytes(MAX_BYTES, "big"), padded(rng, b)) == divmod(a, b)


def test_outputs_may_be_the_inputs(native):
    a, b = Buffer((1000).to_bytes(9, "big")), Buffer((7).to_bytes(9, "big"))
    native.call("mul", a, a, b, None)
    native.call("sqr", a, a, None)
    native.call("gcd", b, a, b, None)
    native.call("divmod", b, a, a, b, None)
    assert (b.number(), a.number()) == (7000000, 0)


def test_random_numbers_cover_the_range_evenly(native):
    counts = collections.Counter(native.compute("random_below", 1, 6, options=[None]) for _ in range(6000))
    assert sorted(counts) == list(range(6))
    assert min(counts.values()) > 750  # eight standard deviations


def test_a_random_number_reduces_128_extra_bits_from_the_source(native, rng):
    drawn = []

    def source(out, size):
        drawn.append(rng.randbytes(size))
        c.memmove(out, drawn[-1], size)
        return 0

    for bound in (1, 2**64, 10**600):
        result = native.compute("random_below", size_of(bound), bound, options=[native.options(random=source)])
        assert len(drawn[-1]) == size_of(bound) + 16
        assert result == int.from_bytes(drawn[-1], "big") % bound
