"""modlane.phe against the real python-paillier."""

from decimal import Decimal
from fractions import Fraction

import gmpy2
import numpy as np
import operands
import phe
import pytest

import modlane
from modlane.phe import decrypt_batch, encrypt_batch

P, Q = operands.rsa_key(512, 512).primes
PUBLIC = phe.PaillierPublicKey(P * Q)
PRIVATE = phe.PaillierPrivateKey(PUBLIC, P, Q)
VALUES = [0, 1, -1, True, 3.14, -2.5e-30, 1e100, 2**200, PUBLIC.max_int, -PUBLIC.max_int]


@pytest.fixture(autouse=True, params=["with gmpy2", "without"])
def _stock(request, monkeypatch):
    monkeypatch.setattr(phe.util, "HAVE_GMP", request.param == "with gmpy2")
    yield
    modlane.phe.uninstall()


def arithmetic(x, y):
    return [
        x + y,
        x - y,
        x + 5,
        0.5 - x,
        x * 0,
        x * 1,
        x * -3,
        x * 0.37,
        x / -4,
        x * 2**70,
        y.decrease_exponent_to(-30),
    ]


def test_install_changes_no_ciphertext():
    def ciphertexts():
        x, y = PUBLIC.encrypt(-1.5, r_value=12345), PUBLIC.encrypt(7, r_value=PUBLIC.n - 2)
        return [(number.ciphertext(False), number.exponent) for number in [x, y, *arithmetic(x, y)]]

    stock = ciphertexts()
    modlane.phe.install()
    assert ciphertexts() == stock
    assert {type(ciphertext) for ciphertext, _ in ciphertexts()} == {int}


def test_ciphertexts_go_both_ways():
    stock = [PUBLIC.encrypt(value) for value in VALUES]
    assert decrypt_batch(PRIVATE, stock) == VALUES
    modlane.phe.install()
    assert [PRIVATE.decrypt(number) for number in stock] == VALUES
    ours = [PUBLIC.encrypt(value) for value in VALUES] + encrypt_batch(PUBLIC, VALUES)
    modlane.phe.uninstall()
    assert [PRIVATE.decrypt(number) for number in ours] == VALUES * 2
    assert [number.exponent for number in ours] == [number.exponent for number in stock] * 2
    mixed = arithmetic(stock[4], ours[11])
    assert decrypt_batch(PRIVATE, mixed) == [PRIVATE.decrypt(number) for number in mixed]


def test_install_takes_every_secret_power(monkeypatch):
    stock = vars(phe.paillier).copy()
    monkeypatch.setattr(phe.paillier, "powmod", lambda *_: pytest.fail("the stock power ran"))
    modlane.phe.install()
    modlane.phe.install()
    public, private = phe.generate_paillier_keypair(n_length=1024)
    assert private.decrypt(public.encrypt(2.5) * -3 + 1) == -6.5
    assert phe.paillier.mulmod is stock["mulmod"]
    assert (phe.paillier.invert is stock["invert"]) == phe.util.HAVE_GMP
    modlane.phe.uninstall()
    monkeypatch.undo()
    assert vars(phe.paillier) == stock


def test_a_batch_masks_each_number_once(monkeypatch):
    numbers = encrypt_batch(PUBLIC, [5] * 40, threads=2)
    monkeypatch.setattr(phe.paillier, "powmod", lambda *_: pytest.fail("a second mask"))
    assert len({number.ciphertext() for number in numbers}) == 40


def test_other_inputs():
    counts = []
    for array in (np.array([1.5, -2]), np.array([1.5, -2], np.float32), np.array([3, -4], np.int8)):
        assert decrypt_batch(PRIVATE, iter(encrypt_batch(PUBLIC, array)), progress=counts.append) == list(array)
    assert counts == [2] * 3
    rounded, encoded = encrypt_batch(PUBLIC, [0.123456, phe.EncodedNumber.encode(PUBLIC, 0.1)], 1e-2)
    assert decrypt_batch(PRIVATE, [rounded, encoded]) == [PRIVATE.decrypt(PUBLIC.encrypt(0.123456, 1e-2)), 0.1]
    assert encrypt_batch(PUBLIC, []) == decrypt_batch(PRIVATE, []) == []


@pytest.mark.parametrize("precision", [1, 1e-2, 2**-200, 1e5])
def test_it_encodes_as_encrypt_does(precision):
    values = [Fraction(10**20 + 1001), Fraction(-1, 3), Decimal("0.1000000000000000000001"), "1.25", 10**20 + 1001, 0.1]
    ours, stock = encrypt_batch(PUBLIC, values, precision), [PUBLIC.encrypt(value, precision) for value in values]
    assert list(map(encoding_of, ours)) == list(map(encoding_of, stock))


def encoding_of(number):
    return PRIVATE.decrypt_encoded(number).encoding, number.exponent


def test_no_value_is_rounded_through_a_float():
    whole = [Fraction(10**20 + 1001), gmpy2.mpq(10**20 + 1001), gmpy2.mpfr(10**20 + 1001, 100), np.uint64(2**64 - 1)]
    assert decrypt_batch(PRIVATE, encrypt_batch(PUBLIC, whole)) == list(map(int, whole))
    for value in [Fraction(1, 3), 10**20 + Fraction(1, 3)]:
        encoding, exponent = encoding_of(*encrypt_batch(PUBLIC, [value]))
        assert abs(encoding * Fraction(16) ** exponent - value) <= min(value / 2**53, Fraction(1, 2))


def test_a_reused_number_counts_as_it_was_when_drawn():
    def refilled(make):
        number = make(0)
        for value in (1, 2.5, 3):
            vars(number).update(vars(make(value)))
            yield number

    encoded = refilled(lambda value: phe.EncodedNumber.encode(PUBLIC, value))
    assert decrypt_batch(PRIVATE, encrypt_batch(PUBLIC, encoded)) == [1, 2.5, 3]
    assert decrypt_batch(PRIVATE, refilled(PUBLIC.encrypt)) == [1, 2.5, 3]


def test_refusals():
    other = phe.PaillierPublicKey(PUBLIC.n + 2)
    (one,), (overflowed,) = encrypt_batch(PUBLIC, [1]), encrypt_batch(PUBLIC, [PUBLIC.max_int])
    for call, kind, cause in [
        (lambda: encrypt_batch(PRIVATE, [1]), TypeError, "PaillierPublicKey"),
        (lambda: decrypt_batch(PUBLIC, [one]), TypeError, "PaillierPrivateKey"),
        (lambda: encrypt_batch(PUBLIC, [1, "2"]), TypeError, "at index 1"),
        (lambda: encrypt_batch(PUBLIC, [1, PUBLIC.n]), ValueError, "at index 1"),
        (lambda: encrypt_batch(PUBLIC, [1, float("nan")]), ValueError, "at index 1"),
        (lambda: encrypt_batch(PUBLIC, [1, float("inf")]), ValueError, "at index 1"),
        (lambda: encrypt_batch(PUBLIC, [phe.EncodedNumber.encode(other, 1)]), ValueError, "another key"),
        (lambda: decrypt_batch(PRIVATE, [one, 5]), TypeError, "at index 1"),
        (lambda: decrypt_batch(PRIVATE, [one, other.encrypt(1)]), ValueError, "at index 1: .* another key"),
        (lambda: decrypt_batch(PRIVATE, [one, overflowed + 2**900]), OverflowError, "at index 1"),
    ]:
        with pytest.raises(kind, match=cause):
            call()
