"""The package against Python's own `pow`."""

import math
import random

import gmpy2
import numpy as np
import operands
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import SWEEPS

import modlane
from modlane import FixedBase, Modulus, NotInvertibleError


def integers(most_bits):
    awkward = st.builds(
        lambda seed, bits, sign: sign * operands.awkward(random.Random(seed), bits),
        st.integers(),
        st.integers(0, most_bits),
        st.sampled_from([1, 1, -1]),
    )
    return st.integers(-9, 9) | st.integers(-(2**130), 2**130) | awkward | st.booleans()


BASES, EXPONENTS, MODULI = integers(2500), integers(300), integers(1200)


def outcome(function, *arguments, **keywords):
    try:
        result = function(*arguments, **keywords)
    except ValueError:
        return ValueError
    assert {type(number) for number in (result if isinstance(result, list) else [result])} <= {int}
    return result


@settings(max_examples=1500)
@given(BASES, EXPONENTS, MODULI, st.booleans(), st.sampled_from([None, 300, 333]))
def test_powmod(base, exp, mod, vartime, exp_bits):
    expected = outcome(pow, base, exp, mod)
    assert outcome(modlane.powmod, base, exp, mod, vartime=vartime, exp_bits=exp_bits) == expected
    assert outcome(lambda: Modulus(mod).powmod(base, exp, vartime=vartime, exp_bits=exp_bits)) == expected
    assert outcome(lambda: FixedBase(base, mod, 300).powmod(exp, vartime=vartime)) == expected


@settings(max_examples=500)
@given(BASES, BASES, MODULI.filter(bool))
def test_mulmod_and_invert(a, b, mod):
    assert outcome(modlane.mulmod, a, b, mod) == a * b % mod
    assert outcome(modlane.invert, a, mod) == outcome(pow, a, -1, mod)


@settings(max_examples=200)
@given(
    st.lists(st.tuples(BASES, EXPONENTS.map(abs) | EXPONENTS, MODULI), max_size=12), st.booleans(), st.integers(1, 2)
)
def test_batches_of_any_jobs(jobs, vartime, threads):
    valid = [job for job in jobs if outcome(pow, *job) is not ValueError]
    for each in (jobs, valid):
        columns = [[job[place] for job in each] for place in range(3)]
        expected = outcome(lambda columns=columns: list(map(pow, *columns)))
        assert outcome(modlane.powmod_batch, *columns, vartime=vartime, threads=threads) == expected


@settings(max_examples=300)
@given(st.lists(st.tuples(BASES, EXPONENTS), max_size=20), MODULI.filter(bool) | st.just(2**127 - 1), st.booleans())
def test_batches_and_products_under_one_modulus(pairs, mod, vartime):
    bases, exps = [base for base, _ in pairs], [exp for _, exp in pairs]
    powers = outcome(lambda: [pow(base, exp, mod) for base, exp in pairs])
    assert outcome(Modulus(mod).powmod_batch, bases, exps, vartime=vartime) == powers
    product = ValueError if powers is ValueError else math.prod(powers) % mod
    assert outcome(modlane.powmod_product, bases, exps, mod, vartime=vartime) == product
    assert outcome(Modulus(mod).invert_batch, bases) == outcome(lambda: [pow(base, -1, mod) for base in bases])
    fixed = outcome(lambda: [pow(-3, exp, mod) for exp in exps])
    assert outcome(FixedBase(-3, mod, 300).powmod_batch, exps, vartime=vartime) == fixed


def test_a_product_of_many_chunks(rng):
    mod = -operands.modulus(rng, 700)
    bases, exps = [rng.getrandbits(700) for _ in range(2100)], [rng.getrandbits(40) for _ in range(2100)]
    expected = 1
    for base, exp in zip(bases, exps, strict=True):
        expected = expected * pow(base, exp, mod) % mod
    assert modlane.powmod_product(bases, exps, mod, threads=2) == expected


@pytest.mark.parametrize(("bits", "count"), [(100, 0), (100, 1), (100, 2**21 + 5), (2048, 150_000)])
def test_square_chains(rng, bits, count):
    mod, counts = operands.modulus(rng, bits, operands.uniform), []
    assert Modulus(-mod).square_chain(-3, count, progress=counts.append) == gmpy2.powmod(-3, 1 << count, mod) - mod
    assert counts[-1:] == [count] * bool(count)


class Index:
    def __index__(self):
        return 7


class Liar(int):
    def to_bytes(self, *_):
        return b""

    def bit_length(self):
        return 0


@pytest.mark.parametrize(
    "seven",
    [gmpy2.mpz(7), gmpy2.xmpz(7), np.int8(7), np.uint64(7), np.array(7), Index(), Liar(7), Modulus(7)],
    ids=type,
)
def test_anything_with_an_index_is_an_integer(seven):
    assert outcome(modlane.powmod, seven, seven, 1000) == 543
    assert outcome(modlane.powmod, 3, 5, seven) == outcome(modlane.invert, 3, seven) == 5
    assert outcome(modlane.mulmod, seven, seven, 10) == 9
    assert outcome(modlane.powmod_batch, [seven, 2], seven, [1000, seven]) == [543, 2]
    assert modlane.is_prime(seven) is True


@pytest.mark.parametrize("bad", [7.0, "7", b"7", None, np.float64(7), 7j], ids=type)
@pytest.mark.parametrize("place", range(3))
def test_anything_else_is_a_type_error(bad, place):
    arguments = [bad if index == place else 5 for index in range(3)]
    for function in (modlane.powmod, modlane.powmod_batch, modlane.powmod_product):
        with pytest.raises(TypeError, match=f"the {['base', 'exponent', 'modulus'][place]} must be an integer"):
            function(*arguments)
    with pytest.raises(TypeError):
        modlane.mulmod(*arguments)


def test_a_zero_modulus():
    for call in (lambda: modlane.powmod(2, 3, 0), lambda: Modulus(0), lambda: modlane.powmod_batch([], [], 0)):
        with pytest.raises(ValueError, match="the modulus is zero"):
            call()


@pytest.mark.parametrize("kind", [ValueError, ZeroDivisionError, NotInvertibleError])
def test_no_inverse(kind):
    for call in (lambda: modlane.powmod(2, -1, 8), lambda: modlane.invert(0, 7), lambda: FixedBase(6, 9, 8).powmod(-1)):
        with pytest.raises(kind, match=r"^the number shares a factor"):
            call()
    with pytest.raises(kind, match="at index 0"):
        modlane.powmod_batch([2, 3], -1, 8)


def test_the_limits_themselves_work():
    longest = 2 ** (8 * 131072) - 1
    assert modlane.powmod(-longest, longest, 1009) == pow(-longest % 1009, longest % 1008, 1009)
    assert modlane.powmod(-2, 3, 1 - 2**32768) == -8


def test_past_the_limits():
    too_long, too_wide = 1 << 8 * 131072, 1 << 32768
    for call, limit in [
        (lambda: modlane.powmod(too_long, 1, 3), "the base is longer than 131072 bytes"),
        (lambda: modlane.powmod(1, -too_long, 3), "the exponent is longer than 131072 bytes"),
        (lambda: modlane.powmod(1, 1, -too_wide), "the modulus is longer than 32768 bits"),
        (lambda: modlane.powmod_batch(1, 1, [3, too_wide]), "at index 1: the modulus is longer than 32768 bits"),
        (lambda: modlane.mulmod(1, too_long, 3), "131072 bytes"),
        (lambda: modlane.is_prime(too_wide), "32768 bits"),
        (lambda: modlane.powmod(2, 8, 5, exp_bits=3), "longer than exp_bits=3"),
        (lambda: FixedBase(2, 5, 3).powmod(-8), "longer than exp_bits=3"),
        (lambda: modlane.powmod(2, 0, 5, exp_bits=-1), "from 0 to 1048576"),
        (lambda: FixedBase(2, 5, 2**70), "from 0 to 1048576"),
    ]:
        with pytest.raises(ValueError, match=limit):
            call()


def test_no_repr_shows_a_value():
    assert repr(Modulus(1009)) == "<Modulus of 10 bits>"
    assert "1009" not in repr(FixedBase(1009, 1009, 8))
    assert Modulus(1009).kernel in {kernel.name for kernel in modlane.kernels() if kernel.available}


def test_primes():
    assert [n for n in range(-9, 500) if modlane.is_prime(n)] == [n for n in range(2, 500) if gmpy2.is_prime(n)]
    assert (modlane.is_prime(2**521 - 1), modlane.is_prime(2**257 - 1)) == (True, False)
    for bits in (3, 64, 2100):
        prime, safe = modlane.generate_prime(bits), modlane.generate_prime(min(bits, 300), safe=True)
        assert (prime.bit_length(), safe.bit_length()) == (bits, min(bits, 300))
        assert all(map(gmpy2.is_prime, [prime, safe, safe // 2]))
    with pytest.raises(ValueError, match="from 3 to 32768"):
        modlane.generate_prime(2, safe=True)


def test_diffie_hellman():
    named = modlane.dh.Group.named("ffdhe2048")
    for group in (named, modlane.dh.Group(named.p, named.p - 2)):
        a, b = group.generate_private_key(), random.getrandbits(2000)
        assert group.public_value(a) == pow(group.g, a, group.p)
        assert group.shared_secret(a, group.public_value(b)) == pow(group.g, a * b, group.p).to_bytes(256, "big")
    assert (named.q, group.q) == (named.p // 2, None)
    for call, cause in [
        (lambda: named.shared_secret(5, named.p - 4), "outside the group"),
        (lambda: named.shared_secret(5, -4), "negative"),
        (lambda: named.public_value(0), "private key is zero"),
        (lambda: modlane.dh.Group.named("ffdhe2048\0"), "no Diffie-Hellman group"),
        (lambda: modlane.dh.Group(named.p + 2, 2), "not prime"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


JUNK = st.recursive(
    st.none()
    | st.floats()
    | st.text(max_size=3)
    | st.binary(max_size=70)
    | integers(200)
    | st.sampled_from(["sha1", "max"]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)
OBJECTS = [Modulus(2**64 * 9), FixedBase(3, 2**89 - 1, 99), modlane.dh.Group.named("modp_1536")]
OBJECTS += [modlane.rsa.PrivateKey(**operands.rsa_key(256, 256).parts), modlane, modlane.rsa, modlane.dh]
# Some of their integers ask for hours of work.
ENDLESS = {"square_chain", "generate_prime", "generate"}
CALLABLES = [
    function
    for owner in OBJECTS
    for name in dir(owner)
    if not name.startswith("_") and name not in ENDLESS and callable(function := getattr(owner, name))
]


@settings(max_examples=4000 if SWEEPS else 800)
@given(st.sampled_from(CALLABLES), st.lists(JUNK, max_size=4))
def test_junk_gets_a_result_or_a_plain_error(function, arguments):
    try:
        result = function(*arguments)
    except (TypeError, ValueError) as error:
        result = str(error)
        assert result
    assert result is not None
