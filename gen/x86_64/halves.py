"""The method "halves": two half products reduce t, so no row waits for another's quotient digit.

    q = t (-1/m) mod R,    r = the high half of t + q m.

The low half of t + q m is a multiple of R, so its top two columns, the guard, are enough to tell its carry.
src/kernel/x86_64/halves.c has the bounds on r.
"""

from gen.x86_64.asm import Mem
from gen.x86_64.tile_registers import ADDEND, COUNT, FIRST_ROW, FIRST_WINDOW, OUT, RESULT, ROW, SCRATCH, TILE, WINDOW
from gen.x86_64.tile_state import field
from gen.x86_64.tiles import Method, Unit


class Halves(Method[Unit]):
    method = "halves"

    def _quotient(self) -> None:
        self.tiles.call("low_half")

    def _result_tile(self) -> None:
        self.unit.start_tile(Mem(ADDEND))
        self.tiles.call("high_tile")

    def _guard(self) -> None:
        """The carry out of the low half of t + q m, from the digits of q at FIRST_ROW and the state's weights."""
        asm, unit = self.asm, self.unit
        asm("mov", ROW, FIRST_ROW)
        asm("mov", WINDOW, field("guard"))
        unit.start_guard()
        with self.tiles.each_tile(COUNT):
            for index in range(unit.tile):
                unit.add_guard(index, unit.vector(Mem(ROW), index), unit.vector(Mem(WINDOW), 2 * index))
            asm("add", ROW, self.tiles.row_step)
            asm("add", WINDOW, 2 * self.tiles.row_step)
        unit.finish_guard(unit.vector(Mem(ADDEND), -1), Mem(WINDOW))

    def reduce(self) -> None:
        asm = self.asm
        self.tiles.scratch_after(ADDEND, 1)
        asm.comment("q = t (-1/m) mod R")
        asm("mov", FIRST_ROW, SCRATCH)
        asm("mov", FIRST_WINDOW, field("inverse"))
        self.tiles.scratch_after(OUT, 2)
        self._quotient()
        asm.comment("the carry out of the low half of t + q m")
        self.tiles.scratch_after(FIRST_ROW, 2)
        self._guard()
        asm.comment("its high half")
        asm("mov", FIRST_WINDOW, field("modulus_end"))
        asm("mov", OUT, RESULT)
        with self.tiles.each_tile(TILE):
            self._result_tile()
            asm("add", FIRST_ROW, self.tiles.row_step)
            self.tiles.call("carry")
            self.tiles.store_tile()
            asm("add", ADDEND, self.tiles.row_step)
