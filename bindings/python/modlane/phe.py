"""python-paillier on modlane: its own keys and numbers, with faster, constant-time powers.

The rest of its arithmetic, which encodes numbers and finishes a decryption, stays variable-time.
"""

import functools
import importlib
import math
import numbers
import sys
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from types import ModuleType
from typing import Any

from modlane import _batches
from modlane._batches import Progress, cost_of_power
from modlane._columns import Column
from modlane._errors import at_index
from modlane._functions import generate_prime, invert, powmod
from modlane._modulus import Modulus

__all__ = ["decrypt_batch", "encrypt_batch", "install", "uninstall"]

# Such an exponent scales a ciphertext, under the public n^2.
MAX_SCALE_BITS = 64
# Under a shorter one, the stock power may end before ours has converted its numbers.
MIN_MODULUS_BITS = 2000

_replaced: dict[str, Callable[..., int]] = {}


def _paillier() -> ModuleType:
    return importlib.import_module("phe.paillier")


_public_modulus = functools.lru_cache(maxsize=16)(Modulus)


def _powmod(stock: Callable[[int, int, int], int], base: int, exp: int, mod: int) -> int:
    if base == 1:  # as it is for every number that python-paillier encodes
        return 1
    if exp.bit_length() > MAX_SCALE_BITS:
        return powmod(base, exp, mod)
    if exp < 2 or mod.bit_length() < MIN_MODULUS_BITS:
        return stock(base, exp, mod)
    return _public_modulus(mod).powmod(base, exp, vartime=True)


def install() -> None:
    """Makes python-paillier use modlane wherever that is faster, in this process."""
    paillier = _paillier()
    if _replaced:
        return
    faster: dict[str, Callable[..., int]] = {
        "powmod": functools.partial(_powmod, paillier.powmod),
        "getprimeover": generate_prime,
    }
    if not importlib.import_module("phe.util").HAVE_GMP:
        faster["invert"] = invert
    for name, function in faster.items():
        _replaced[name] = getattr(paillier, name)
        setattr(paillier, name, function)


def uninstall() -> None:
    while _replaced:
        setattr(_paillier(), *_replaced.popitem())


def _check_key(key: object, kind: str) -> None:
    if not isinstance(key, getattr(_paillier(), kind)):
        raise TypeError(f"expected a {kind}, not {type(key).__name__}")


def _size_of(pair: tuple[int, int]) -> int:
    return sys.getsizeof(pair[0])


def _exactly(value: Any, precision: float | None) -> tuple[Any, float | None]:
    """Arguments for python-paillier's encoder, which without a precision takes only Python's own int and float."""
    if isinstance(value, numbers.Integral):
        return int(value), precision
    if isinstance(value, float) or not isinstance(value, numbers.Real):
        return value, precision
    if isinstance(value, numbers.Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
    else:
        exact = Fraction(*map(int, (value if hasattr(value, "as_integer_ratio") else float(value)).as_integer_ratio()))
    if precision is not None:
        return exact, precision
    if abs(exact) <= sys.float_info.max and float(exact) == exact:
        return float(exact), None
    return (int(exact), None) if exact.denominator == 1 else (exact, math.ulp(float(min(abs(exact), Fraction(2**52)))))


def encrypt_batch(
    public_key: Any,
    values: Iterable[Any],
    precision: float | None = None,
    *,
    threads: int = 1,
    progress: Progress | None = None,
) -> list[Any]:
    """`public_key.encrypt(value, precision)` for each value that it takes, and for numpy's numbers and fractions."""
    _check_key(public_key, "PaillierPublicKey")
    paillier, n, n_square = _paillier(), public_key.n, Modulus(public_key.nsquare)

    def encode(value: Any) -> tuple[int, int]:
        if not isinstance(value, paillier.EncodedNumber):
            try:
                value = paillier.EncodedNumber.encode(public_key, *_exactly(value, precision))
            except OverflowError as error:
                raise ValueError(error) from None
        elif value.public_key != public_key:
            raise ValueError("the number was encoded for another key")
        return value.encoding, value.exponent

    def work(_first_index: int, encoded: list[tuple[int, int]]) -> list[Any]:
        masks = n_square.powmod_batch([public_key.get_random_lt_n() for _ in encoded], n, vartime=True)
        results = []
        for (encoding, exponent), mask in zip(encoded, masks, strict=True):
            ciphertext = n_square.mulmod(n * encoding + 1, mask)
            results.append(paillier.EncryptedNumber(public_key, ciphertext, exponent))
            results[-1]._EncryptedNumber__is_obfuscated = True  # or ciphertext() would pay for a second mask
        return results

    column = Column("values", values, encode, _size_of)
    return _batches.run(work, [column], lambda _: cost_of_power(n_square.bits, n.bit_length()), threads, progress)


def decrypt_batch(
    private_key: Any, numbers: Iterable[Any], *, threads: int = 1, progress: Progress | None = None
) -> list[int | float]:
    """`private_key.decrypt(number)` for each `EncryptedNumber`."""
    _check_key(private_key, "PaillierPrivateKey")
    paillier, key = _paillier(), private_key
    halves = [
        (key.p, Modulus(key.p), Modulus(key.psquare), key.hp),
        (key.q, Modulus(key.q), Modulus(key.qsquare), key.hq),
    ]

    def take(number: Any) -> tuple[int, int]:
        if not isinstance(number, paillier.EncryptedNumber):
            raise TypeError(f"expected an EncryptedNumber, not {type(number).__name__}")
        if number.public_key != key.public_key:
            raise ValueError("the number was encrypted with another key")
        return number.ciphertext(be_secure=False), number.exponent

    def work(first_index: int, encrypted: Sequence[tuple[int, int]]) -> list[int | float]:
        ciphertexts = [ciphertext for ciphertext, _ in encrypted]
        residues = [
            [modulus.mulmod(key.l_function(power, prime), h) for power in square.powmod_batch(ciphertexts, prime - 1)]
            for prime, modulus, square, h in halves
        ]
        results = []
        for index, ((_, exponent), mod_p, mod_q) in enumerate(zip(encrypted, *residues, strict=True), first_index):
            try:
                results.append(paillier.EncodedNumber(key.public_key, key.crt(mod_p, mod_q), exponent).decode())
            except (OverflowError, ValueError) as error:
                raise at_index(error, index) from None
        return results

    column, bits = Column("numbers", numbers, take, _size_of), key.public_key.n.bit_length()
    return _batches.run(work, [column], lambda _: cost_of_power(bits, bits), threads, progress)
