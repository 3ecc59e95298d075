"""Finite-field Diffie-Hellman."""

from typing import SupportsIndex

from modlane import _native
from modlane._operands import natural
from modlane._pickles import ByValue

__all__ = ["Group"]


class Group(ByValue):
    """The prime p, the generator g, and its prime order q, which a safe prime can do without. All are checked."""

    __slots__ = ("_native",)

    def __init__(self, p: SupportsIndex, g: SupportsIndex, q: SupportsIndex | None = None) -> None:
        self._native = _native.Group.from_numbers(natural("p", p), natural("g", g), 0 if q is None else natural("q", q))

    @classmethod
    def named(cls, name: str) -> "Group":
        """RFC 7919's "ffdhe2048" to "ffdhe8192", or RFC 3526's "modp_1536" to "modp_8192"."""
        if not isinstance(name, str):
            raise TypeError(f"the name must be a string, not {type(name).__name__}")
        group = cls.__new__(cls)
        group._native = _native.Group.named(name.encode("unicode_escape"))
        return group

    def _arguments(self) -> tuple[int, int, int | None]:
        return self.p, self.g, self.q

    def __repr__(self) -> str:
        return f"<Diffie-Hellman group of {self.p.bit_length()} bits>"

    @property
    def p(self) -> int:
        return self._native.numbers()[0]

    @property
    def g(self) -> int:
        return self._native.numbers()[1]

    @property
    def q(self) -> int | None:
        """None if the order of g is p - 1."""
        return self._native.numbers()[2] or None

    def generate_private_key(self) -> int:
        return self._native.generate()

    def public_value(self, private_key: SupportsIndex) -> int:
        return int.from_bytes(self._native.power(natural("the private key", private_key), None), "big")

    def shared_secret(self, private_key: SupportsIndex, peer_value: SupportsIndex) -> bytes:
        """Padded to the length of p. Raises `ValueError` unless the peer's value is in the group."""
        return self._native.power(natural("the private key", private_key), natural("the peer's value", peer_value))
