"""Each RSA operation on a list of inputs. A single call is a list of one, with no index."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from modlane import _batches, _native
from modlane._batches import Progress, cost_of_power, raise_first
from modlane._columns import Column
from modlane._operands import Operand
from modlane.rsa._paddings import OAEP, PSS, Padding, PKCS1v15, as_bytes

T = TypeVar("T")

INPUT = Operand("the input", may_be_negative=False)
USUAL_V15, USUAL_OAEP = PKCS1v15(), OAEP()


def checked(padding: object, modern: type[PSS] | type[OAEP]) -> Padding:
    """For an operation that takes v1.5 and one other scheme."""
    if padding is None:
        return USUAL_V15 if modern is PSS else USUAL_OAEP
    if not isinstance(padding, (PKCS1v15, modern)):
        raise TypeError(f"the padding must be modlane.rsa's PKCS1v15 or {modern.__name__}, not {padding!r}")
    return padding


def bytes_column(name: str, items: Iterable[Any]) -> Column:
    if isinstance(items, str | bytes | bytearray | memoryview):
        raise TypeError(f"{name} must be an iterable of bytes objects, not one {type(items).__name__}")
    return Column(name, items, as_bytes, len)


class Operations:
    def __init__(self, key: _native.Key) -> None:
        self.key = key
        self.n, self.e = key.public_numbers()
        self.size = (self.n.bit_length() + 7) // 8

    def _run(self, first_index: int | None, name: str, *arguments: Any) -> list[bytes | None]:
        outcomes = self.key.run(name, *arguments)
        return raise_first(outcomes, None if first_index is None else itertools.count(first_index))

    def raw(self, name: str, first_index: int | None, numbers: list[int]) -> list[int]:
        inputs = [number.to_bytes(max(self.size, (number.bit_length() + 7) // 8), "big") for number in numbers]
        results = self._run(first_index, name, inputs)
        return [int.from_bytes(result, "big") for result in cast("list[bytes]", results)]

    def sign(self, padding: Padding, prehashed: bool, first_index: int | None, messages: list[bytes]) -> list[bytes]:
        digests = messages if prehashed else list(map(padding._digest, messages))
        return cast("list[bytes]", self._run(first_index, "sign", digests, padding._native))

    def verify(
        self, padding: Padding, prehashed: bool, first_index: int | None, signatures: list[bytes], messages: list[bytes]
    ) -> list[bool]:
        digests = messages if prehashed else list(map(padding._digest, messages))
        return [result is not None for result in self._run(first_index, "verify", signatures, padding._native, digests)]

    def encrypt(self, padding: Padding, first_index: int | None, messages: list[bytes]) -> list[bytes]:
        return cast("list[bytes]", self._run(first_index, "encrypt", messages, padding._native))

    def decrypt(self, padding: Padding, first_index: int | None, ciphertexts: list[bytes]) -> list[bytes | None]:
        if isinstance(padding, PKCS1v15):
            padding = USUAL_V15  # implicit rejection needs SHA-256
        return self._run(first_index, "decrypt", ciphertexts, padding._native)

    def batch(
        self,
        work: Callable[..., list[T]],
        columns: list[Column],
        is_private: bool,
        threads: int,
        progress: Progress | None,
    ) -> list[T]:
        bits = self.n.bit_length()
        cost = cost_of_power(bits, bits) // 4 if is_private else cost_of_power(bits, self.e.bit_length())
        return _batches.run(work, columns, lambda *_: cost, threads, progress)
