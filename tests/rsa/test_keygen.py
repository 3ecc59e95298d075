"""New RSA keys, against the conditions of FIPS 186-5, appendix A.1."""

import ctypes as c
import itertools
import math

import operands
import pytest
from heap import Heap
from library import Buffer, Null, Status, dh_parts, output, seeded


def generate(lib, bits, options=None, e=None):
    return lib.new("rsa_key", bits, Buffer(e) if e else Null(0), options, maker="rsa_key_generate")


@pytest.mark.parametrize(
    ("bits", "e"), [(2048, None), (2050, 65539), (2176, 2**256 - 1), (3072, 3 * 5 * 7 * 11 * 13 * 17), (4096, None)]
)
def test_new_keys(native, rng, bits, e):
    key = generate(native, bits, native.options(random=seeded(rng)), e)
    parts, half = native.parts_of(key), bits // 2
    n, d, (p, q) = parts["n"], parts["d"], parts["primes"]
    assert (n, n.bit_length(), parts["e"]) == (p * q, bits, e or 65537)
    assert all(2 ** (bits - 1) < prime**2 < 2**bits and pow(3, prime - 1, prime) == 1 for prime in (p, q))
    assert abs(p - q) > 2 ** (half - 100)
    assert 2**half < d == pow(parts["e"], -1, math.lcm(p - 1, q - 1))
    assert native.rsa("private", key, 5) == pow(5, d, n)


def test_two_keys_differ(native):
    assert math.gcd(*(native.parts_of(generate(native, 2048))["n"] for _ in range(2))) == 1


def next_prime(start, step=2):
    return next(
        n for n in range(start, 2 * start, step) if math.gcd(n, math.factorial(300)) == 1 and pow(2, n - 1, n) == 1
    )


@pytest.mark.parametrize("flaw", ["equal", "close", "small", "shares a factor with e"])
def test_an_unfit_prime_is_passed_over(native, rng, flaw):
    """The source offers one prime at a time, until the library has confirmed it or has drawn it a hundred times."""
    p, q = operands.rsa_key(1024, 1024).primes
    unfit = {
        "equal": lambda: p,
        "close": lambda: next_prime(p + 2**923),
        "small": lambda: next_prime(math.isqrt(2**2047) - 2**900 | 1),
        "shares a factor with e": lambda: next_prime(q // 131074 * 131074 + 1, 131074),
    }[flaw]()
    offers, draws = [p, unfit, q], []

    def source(out, size):
        if size != 128:
            draws.append(None)
            return seeded(rng)(out, size)
        if None in draws or len(draws) == 100:
            draws.clear()
            offers.pop(0)
        draws.append(size)
        return c.memmove(out, offers[0].to_bytes(size, "big"), size) and 0

    assert native.parts_of(generate(native, 2048, native.options(random=source)))["primes"] == (p, q)


@pytest.mark.parametrize(
    ("bits", "e", "status"),
    [
        *((bits, 65537, Status.RSA_NEW_KEY_SIZE) for bits in (0, 2046, 2049, 16386)),
        *((2048, e, Status.RSA_NEW_EXPONENT) for e in (0, 3, 65535, 65538, 2**256 + 1)),
    ],
)
def test_refusals(native, bits, e, status):
    made = c.c_void_p(7)
    assert native.raw.rsa_key_generate(c.byref(made), bits, Buffer(e), None) == status
    assert made.value == 7


def test_a_stuck_source_ends_the_search(native):
    stuck = native.options(random=lambda out, size: c.memset(out, 0xFF, size) and 0)
    assert native.raw.rsa_key_generate(c.byref(c.c_void_p()), 2048, Null(0), stuck) == Status.NO_RANDOMNESS


def test_each_allocation_fails_in_turn(native):
    heap, made = Heap(), c.c_void_p(7)
    for failing in itertools.count():
        heap.fail_at = len(heap.sizes) + failing
        status = native.raw.rsa_key_generate(c.byref(made), 2048, Null(0), native.options(heap=heap))
        if not status:
            break
        assert (status, made.value, heap.live) == (Status.NO_MEMORY, 7, {})
    native.raw.rsa_key_free(made)
    assert failing > 2
    assert (heap.live, heap.faults) == ({}, [])


def test_progress_can_stop_each_long_call(native, rng):
    heap, made, out = Heap(), c.c_void_p(7), output(256)
    for call in [
        lambda options: native.raw.rsa_key_generate(c.byref(made), 2048, Null(0), options),
        lambda options: native.raw.prime_generate(out, 2048, options),
        lambda options: native.raw.prime_generate_safe(out, 2048, options),
        lambda options: native.raw.prime_test(out.span[0], Buffer(2**521 - 1), options),
        lambda options: native.raw.dh_group_new(c.byref(made), dh_parts(2**1024 - 1093337, 2), options),
    ]:
        steps = itertools.count(1)
        options = native.options(heap=heap, random=seeded(rng), progress=lambda steps=steps: next(steps) == 5)
        assert (call(options), next(steps)) == (Status.STOPPED, 6)
        assert (made.value, out.is_untouched(), heap.live, heap.faults) == (7, True, {}, [])


def test_a_new_key_does_not_call_the_progress_of_its_search(native):
    steps, has_ended = [], False
    key = generate(native, 2048, native.options(progress=lambda: steps.append(has_ended) or has_ended))
    has_ended = True
    assert native.rsa("public", key, native.rsa("private", key, 5)) == 5
    assert steps
    assert not any(steps)
