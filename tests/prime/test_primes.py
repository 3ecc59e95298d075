import collections
import ctypes as c
import math

import pytest
from library import MAX_BITS, Buffer, Status, output, replaying, seeded

# The least strong pseudoprimes to the first 1 to 13 prime bases.
STRONG_PSEUDOPRIMES = [2047, 1373653, 25326001, 3215031751, 2152302898747, 3474749660383, 341550071728321]
STRONG_PSEUDOPRIMES += [3825123056546413051, 318665857834031151167461, 3317044064679887385961981]
# With long runs of zeros in p - 1, on either side of a stride: NIST's P-224 field, and Proth primes.
DEEP_PRIMES = [
    2**224 - 2**96 + 1,
    65537,
    3 * 2**30 + 1,
    2**64 - 2**32 + 1,
    3 * 2**66 + 1,
    3 * 2**189 + 1,
    3 * 2**534 + 1,
]


def is_prime(lib, n, options=None):
    answer = c.c_int32(7)
    lib.call("prime_test", c.byref(answer), Buffer(n), options)
    return {0: False, 1: True}[answer.value]


def generate(lib, bits, options, suffix=""):
    out = output((bits + 7) // 8)
    lib.call(f"prime_generate{suffix}", out, bits, options)
    return out.number()


def by_division(n):
    return n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))


def passes_fermat(n):
    return all(pow(a, n - 1, n) == 1 for a in (2, 3, 5, 7))


def carmichael_number(rng, multiples, unit):
    """Of three primes, each 1 more than a multiple of `unit` times one odd number."""
    small = math.factorial(60)
    while True:
        k = unit * (rng.getrandbits(24) | 1)
        factors = [multiple * k + 1 for multiple in multiples]
        n = math.prod(factors)
        if math.gcd(n, small) == 1 and all((n - 1) % (p - 1) == 0 and passes_fermat(p) for p in factors):
            return n


def test_every_small_number(native):
    assert [n for n in range(3000) if is_prime(native, n)] == [n for n in range(3000) if by_division(n)]
    assert is_prime(native, bytes(40) + b"\x02")


def test_primes_pass(lib, kernel, rng, heap):
    options = lib.options(kernel, heap, seeded(rng))
    assert all(is_prime(lib, p, options) for p in [3, 5, 2**61 - 1, *DEEP_PRIMES[:5]])


def test_large_primes_pass(native):
    assert all(is_prime(native, p) for p in [*DEEP_PRIMES, 2**255 - 19, 2**521 - 1, 2**2203 - 1, 2**4096 - 2549])


def test_composites_that_fool_fixed_bases_fail(lib, kernel, rng):
    """Every Mersenne and Fermat number passes the strong test to base 2, and 1093^2 does too."""
    options = lib.options(kernel, random=seeded(rng))
    for n in [*STRONG_PSEUDOPRIMES, 1093**2, 3511**2, 2**67 - 1, 2**257 - 1, 2**128 + 1, 2**256 + 1]:
        assert not is_prime(lib, n, options), n


@pytest.mark.parametrize("twos", [0, 20, 31, 40, 70])
def test_carmichael_numbers_fail(native, rng, twos):
    """Chernick's have no small factor, and pass Fermat's test to every base."""
    for _ in range(3):
        n = carmichael_number(rng, (1, 2, 3), 6 << twos)
        assert passes_fermat(n)
        assert not is_prime(native, n)


def is_strong_liar(a, n):
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    return pow(a, n - 1 >> twos, n) == 1 or any(pow(a, n - 1 >> j + 1, n) == n - 1 for j in range(twos))


def test_a_composite_needs_64_liars(native, rng):
    """A quarter of all bases lie about a Carmichael number of three primes 3 mod 4. One witness is enough."""
    n = carmichael_number(rng, (1, 3, 5), 6)
    size = (n.bit_length() + 7) // 8 + 16
    bases = [rng.randrange(2, n) for _ in range(2000)]
    liars = [a.to_bytes(size, "big") for a in bases if is_strong_liar(a, n)][:64]
    witness = next(a.to_bytes(size, "big") for a in bases if not is_strong_liar(a, n))
    for kernel in (None, "portable-cios"):
        assert is_prime(native, n, native.options(kernel, random=replaying(*liars)))
        for place in range(64):
            source = replaying(*liars[:place], witness, *liars[place + 1 :])
            assert not is_prime(native, n, native.options(kernel, random=source))


@pytest.mark.parametrize("bits", range(2, 11))
def test_every_small_prime_is_drawn_about_as_often(native, rng, bits):
    options = native.options(random=seeded(rng))
    primes = {n for n in range(2 ** (bits - 1) + 1, 2**bits, 2) if by_division(n)}
    counts = collections.Counter(generate(native, bits, options) for _ in range(30 * len(primes)))
    assert set(counts) == primes
    assert max(counts.values()) < 60
    if safe := {p for p in primes if p % 4 == 3 and by_division(p // 2)}:
        assert {generate(native, bits, options, "_safe") for _ in range(20 * len(safe))} == safe


@pytest.mark.parametrize("bits", [17, 32, 33, 64, 65, 129, 512, 1025])
def test_random_primes(native, rng, bits):
    options = native.options(random=seeded(rng))
    p, safe = generate(native, bits, options), generate(native, bits, options, "_safe")
    assert p.bit_length() == safe.bit_length() == bits
    assert all(map(passes_fermat, [p, safe, safe // 2]))


def test_candidates_fill_the_lanes(lib, kernel, rng, heap):
    served = []
    assert passes_fermat(generate(lib, 200, lib.options(kernel, heap, seeded(rng), served)))
    assert all(jobs == lib.kernels()[name].jobs for name, jobs in served)
    assert not kernel or {name for name, _ in served} == {kernel}


def test_a_pseudoprime_is_not_generated(native):
    """The source offers only a number that passes the sieve and Fermat's test, and random bases."""
    n = 2**67 - 1

    def source(out, size):
        return c.memmove(out, n.to_bytes(size, "big") if size == 9 else bytes([3]) * size, size) and 0

    assert native.raw.prime_generate(output(9), 67, native.options(random=source)) == Status.NO_RANDOMNESS


def test_refusals(native):
    out, answer = output(8), c.c_int32(7)
    stuck = native.options(random=lambda memory, size: c.memset(memory, 0, size) and 0)
    failing = native.options(random=replaying())
    for name, bits, options, status in [
        ("prime_generate", 1, None, Status.PRIME_TOO_SMALL),
        ("prime_generate_safe", 2, None, Status.PRIME_TOO_SMALL),
        ("prime_generate", MAX_BITS + 1, None, Status.PRIME_TOO_LARGE),
        ("prime_generate", 65, None, Status.OUTPUT_TOO_SHORT),
        ("prime_generate", 64, stuck, Status.NO_RANDOMNESS),
        ("prime_generate_safe", 64, failing, Status.NO_RANDOMNESS),
    ]:
        assert getattr(native.raw, name)(out, bits, options) == status
    assert native.raw.prime_test(c.byref(answer), Buffer(1 << MAX_BITS), None) == Status.PRIME_TOO_LARGE
    assert native.raw.prime_test(c.byref(answer), Buffer(2**61 - 1), failing) == Status.NO_RANDOMNESS
    assert (out.is_untouched(), answer.value) == (True, 7)
    assert not is_prime(native, 2**MAX_BITS - 1)
