"""The passes of the tiles on their own, for the parts of the methods "karatsuba2" to 5 in karatsuba_product.c.

A part has h digits, in `tiles` tiles. These leave its columns as they are, mod 2^64, with no bias and no carries:

    part_mul, part_sqr   all 2h columns of a b or a^2
    part_low             columns 0 to h - 1, of a number and the windows from 0 on
    part_high            columns h - 1 to 2h - 2, of a number and the windows up to h - 1
"""

from collections.abc import Callable
from contextlib import AbstractContextManager

from gen.x86_64.asm import low32
from gen.x86_64.avx2 import Avx2
from gen.x86_64.blocks import Block
from gen.x86_64.tile_registers import ADDEND, FIRST_ROW, FIRST_WINDOW, OUT, RESULT, SAVED, TILE
from gen.x86_64.tiles import Tiles

BANNERS = {
    "part_mul": "All the columns of a b.",
    "part_sqr": "All the columns of a^2.",
    "part_low": "The low columns of a times the windows b.",
    "part_high": "The high columns of a times the windows b.",
}


class Karatsuba:
    method = "karatsuba"

    def __init__(self, tiles: Tiles[Avx2]) -> None:
        self.tiles, self.unit, self.asm = tiles, tiles.unit, tiles.asm
        self.name = f"{tiles.family}_{self.method}{self.unit.tile}"

    @property
    def fields(self) -> dict[str, int | tuple[str, ...]]:
        """Of its mlane_tile_body."""
        parts = tuple(f"{self.name}_{operation}" for operation in BANNERS)
        return {
            "vectors": self.unit.tile,
            "run": ("mlane_karatsuba_mul", "mlane_karatsuba_sqr", self.tiles.select),
            "parts": parts,
        }

    def emit(self) -> None:
        with self.asm.subroutine(f"{self.name}_raw_low_half", "The low half of a product, as columns."):
            self._raw_low_half(self.tiles.low_rows)
        with self._part("part_mul"):
            self.tiles.spread(FIRST_WINDOW, doubled=False)
            self.asm("call", f"{self.name}_raw_low_half")
            self._raw_high_half(lambda: self.tiles.call("high_tile"))
        with self._part("part_sqr"):
            self.tiles.spread(FIRST_ROW, doubled=self.unit.doubles_rows)
            self.asm("xor", low32(ADDEND), low32(ADDEND))
            self._raw_low_half(lambda: self.tiles.call("square_tile"))
            self.asm("inc", ADDEND)
            self._raw_high_half(self.tiles.high_square_tile)
        with self._part("part_low"):
            self.asm("call", f"{self.name}_raw_low_half")
        with self._part("part_high"):
            self.asm("mov", OUT, RESULT)
            self._raw_high_half(
                lambda: self.tiles.high_tile(lambda: self.tiles.blocks.advancing_block(Block(tail=True, last=1)))
            )

    def _part(self, operation: str) -> AbstractContextManager[None]:
        """Its caller is AVX2 code too, so it needs no vzeroupper."""
        return self.asm.function(
            f"{self.name}_{operation}", SAVED, f"{BANNERS[operation]} Arguments: state, columns, a, b, scratch."
        )

    def _raw_tile(self, rows: Callable[[], None]) -> None:
        for register in self.unit.sums:
            self.unit.zero(register)
        rows()
        self.tiles.store_tile()

    def _raw_low_half(self, rows: Callable[[], None]) -> None:
        self.asm("mov", OUT, RESULT)
        with self.tiles.each_low_tile():
            self._raw_tile(rows)

    def _raw_high_half(self, rows: Callable[[], None]) -> None:
        with self.tiles.each_tile(TILE):
            self._raw_tile(rows)
            self.asm("add", FIRST_ROW, self.tiles.row_step)
