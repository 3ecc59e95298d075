"""SPARC V8 assembly, with the three instructions of Großschädl, Szekely and Tillich.

Their accumulator is %asr20:%y:%asr18, of 72 bits. The paper gives no encodings, so ours are arithmetic instructions
(op 2) with op3 0x3f, which V8 and V9 leave unassigned, i = 0, and the function in bits 12 to 5.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from gen.listing import Listing

LIMB = 4
ZERO = "%g0"
FUNCTIONS = {"umac": 1, "umac2": 2, "shacr": 3}


def number(register: str) -> int:
    return 8 * "goli".index(register[1]) + int(register[2])


class Assembly(Listing):
    alignment = 2

    def _extension(self, name: str, rs1: str, rs2: str, rd: str) -> str:
        word = 2 << 30 | number(rd) << 25 | 0x3F << 19 | number(rs1) << 14 | FUNCTIONS[name] << 5 | number(rs2)
        return f".word {word:#x}"

    def accumulate(self, x: str, y: str, twice: bool = False) -> None:
        name = "umac2" if twice else "umac"
        self(f"{self._extension(name, x, y, ZERO)} /* {name} {x}, {y} */")

    def shift_out(self, rd: str) -> None:
        self(f"{self._extension('shacr', ZERO, ZERO, rd)} /* shacr {rd} */")

    @contextmanager
    def function(self, name: str, banner: str) -> Iterator[None]:
        """Callable from C, with a register window of its own: the arguments are %i0 to %i5, and the result %i0."""
        with self.symbol(name, is_global=True, banner=banner):
            self("save", "%sp", -96, "%sp")
            self(".cfi_def_cfa_register %fp")
            self(".cfi_window_save")
            self(".cfi_register %o7, %i7")
            yield
            self("ret")
            self("restore")
