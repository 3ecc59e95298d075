"""A call of a kernel, as its contract describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

ALIGNMENT = 64  # the most that any buffer has


class Pointer(NamedTuple):
    """Into the buffer that holds it."""

    offset: int


@dataclass(frozen=True)
class Buffer:
    """It gets the alignment that it is promised, and no more. All but its `public` words are secret."""

    name: str
    size: int
    alignment: int
    is_writable: bool = False
    public: Mapping[int, int | Pointer] = field(default_factory=dict)  # by their index
    entry: int = 0  # the byte that the argument points at

    def __str__(self) -> str:
        return f"{self.name}[{self.size} bytes]"


SECRET_WORD = "secret"
Argument = int | str | Buffer
Arguments = tuple[Argument, ...]
