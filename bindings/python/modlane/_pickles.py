"""Pickles hold a format version, a kind and plain values, so they load on any CPU and in every later release.

They name `load` in this module, which therefore never moves.
"""

import importlib
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

FORMAT = 1
HOMES = {
    "Modulus": "modlane",
    "FixedBase": "modlane",
    "PublicKey": "modlane.rsa",
    "PKCS1v15": "modlane.rsa",
    "PSS": "modlane.rsa",
    "OAEP": "modlane.rsa",
    "Group": "modlane.dh",
}

S = TypeVar("S")


def load(version: int, kind: str, *values: object) -> object:
    if version != FORMAT or kind not in HOMES:
        raise ValueError(f"this pickle of a {kind} has format {version}, and needs a newer modlane")
    return getattr(importlib.import_module(HOMES[kind]), kind)(*values)


class Immutable:
    __slots__: ClassVar[tuple[str, ...]] = ("__weakref__",)

    def __copy__(self: S) -> S:
        return self

    def __deepcopy__(self: S, _memo: object) -> S:
        return self


class ByValue(Immutable):
    """Pickles, compares and hashes as the arguments that make it."""

    __slots__ = ()

    def _arguments(self) -> tuple[object, ...]:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[object, ...]]:
        kind = next(base.__name__ for base in type(self).__mro__ if base.__module__ == HOMES.get(base.__name__))
        return load, (FORMAT, kind, *self._arguments())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ByValue) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self._arguments())
