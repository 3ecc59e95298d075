"""The tiled kernel, and its passes on their own, for the parts of Karatsuba's method in karatsuba_product.c.

A part has h digits, in `tiles` tiles. These leave its columns as they are, mod 2^64, with no bias and no carries:

    part_mul, part_sqr   all 2h columns of a b or a^2
    part_low             columns 0 to h - 1, of a number and the windows from 0 on
    part_high            columns h - 1 to 2h - 2, of a number and the windows up to h - 1
"""

from collections.abc import Callable
from contextlib import AbstractContextManager

from gen.x86_64.asm import low32
from gen.x86_64.blocks import Block
from gen.x86_64.signed_fold import SignedFoldKernel
from gen.x86_64.tile_registers import ADDEND, FIRST_ROW, FIRST_WINDOW, OUT, RESULT, SAVED, TILE

PART_OPERATIONS = ("part_mul", "part_sqr", "part_low", "part_high")


class KernelWithParts(SignedFoldKernel):
    @property
    def exports(self) -> dict[str, tuple[str, ...]]:
        return super().exports | {"parts": PART_OPERATIONS}

    def emit(self) -> None:
        super().emit()
        with self._part("part_mul"):
            self._spread(FIRST_WINDOW, doubled=False)
            self._call("raw_low_half")
            self._raw_high_half(lambda: self._call("high_tile"))
        with self._part("part_sqr"):
            self._spread(FIRST_ROW, doubled=self.unit.doubles_rows)
            self.asm("xor", low32(ADDEND), low32(ADDEND))
            self._raw_low_half(lambda: self._call("square_tile"))
            self.asm("inc", ADDEND)
            self._raw_high_half(self._high_square_tile)
        with self._part("part_low"):
            self._call("raw_low_half")
        with self._part("part_high"):
            self.asm("mov", OUT, RESULT)
            self._raw_high_half(lambda: self._high_tile(lambda: self.blocks.advancing_block(Block(tail=True, last=1))))

    def _part(self, operation: str) -> AbstractContextManager[None]:
        """Its caller is AVX2 code too, so it needs no vzeroupper."""
        return self.asm.function(f"{self.name}_{operation}", SAVED)

    def _subroutines(self) -> dict[str, Callable[[], None]]:
        return super()._subroutines() | {"raw_low_half": lambda: self._raw_low_half(self._low_rows)}

    def _raw_tile(self, rows: Callable[[], None]) -> None:
        for register in self.unit.sums:
            self.unit.zero(register)
        rows()
        self._store_tile()

    def _raw_low_half(self, rows: Callable[[], None]) -> None:
        self.asm("mov", OUT, RESULT)
        with self._each_low_tile():
            self._raw_tile(rows)

    def _raw_high_half(self, rows: Callable[[], None]) -> None:
        with self._each_tile(TILE):
            self._raw_tile(rows)
            self.asm("add", FIRST_ROW, self.row_step)
