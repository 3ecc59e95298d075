"""Montgomery multiplication in column tiles: one body for AVX2 and IFMA, for one job, a pair or a full batch.

A number has n digits in base X, and R = X^n. Digit i of job j is lane i * jobs + j of an array, so a vector holds
`span` consecutive digits of each job. Window j of a number is the vector of its digits from j on, for
-span < j < n; with all of them stored, every load is aligned. A tile is `width` consecutive columns of a product,
summed in registers: for each row i, digit i of one operand times the other's windows. The count of tiles, T, is
read at run time.

After t = a b, two half products give r = t / R mod m: q = t (-1/m) mod R, and then the high half of t + q m. The low
half is a multiple of R, so its top two columns, the guard, are enough to tell its carry.

Scratch holds t (2n digits), then q or the doubled operand (n), then windows. Only the last pass writes the result,
which may therefore be an operand. Every branch and address depends on the state's counts alone.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gen.x86_64.asm import ARGUMENTS, Mem, low32
from gen.x86_64.blocks import Block, Blocks
from gen.x86_64.scan import emit_scan
from gen.x86_64.tile_registers import (
    ADDEND,
    COUNT,
    FIRST_ROW,
    FIRST_WINDOW,
    OUT,
    PLAIN,
    RESULT,
    ROW,
    SAVED,
    SCRATCH,
    SPARES,
    TILE,
    TIMES,
    WINDOW,
)
from gen.x86_64.tile_state import field
from gen.x86_64.unit import VectorUnit

OPERATIONS = ("mul", "sqr", "select")


class TiledKernel:
    def __init__(self, unit: VectorUnit, name: str) -> None:
        self.unit = unit
        self.asm = unit.asm
        self.name = name
        self.blocks = Blocks(unit)
        self.row_step = self.blocks.row_step
        self.window_step = self.blocks.window_step

    @property
    def facts(self) -> dict[str, int]:
        """For its mlane_tile_body."""
        return {"vectors": self.unit.tile}

    @property
    def exports(self) -> dict[str, tuple[str, ...]]:
        """Its entry points, by the field of its mlane_tile_body that holds them."""
        return {"run": OPERATIONS}

    def emit(self) -> None:
        self._mul()
        self._sqr()
        emit_scan(self.unit, f"{self.name}_select")
        for name, body in self._subroutines().items():
            with self.asm.subroutine(f"{self.name}_{name}"):
                body()

    def _subroutines(self) -> dict[str, Callable[[], None]]:
        return {
            "low_half": lambda: self._low_half(self._low_tile),
            "reduce": self._reduce,
            "high_tile": lambda: self._high_tile(lambda: self._call("tail")),
            "square_tile": self._square_tile,
            "tail": lambda: self.blocks.advancing_block(Block(tail=True)),
            "full": self.blocks.full_blocks,
            "carry": lambda: self.unit.carry_tile(SPARES),
        }

    def _call(self, subroutine: str) -> None:
        self.asm("call", f"{self.name}_{subroutine}")

    def _scratch_after(self, register: str, values: int) -> None:
        self.asm("imul", register, field("value_size").sized("qword"), values)
        self.asm("add", register, SCRATCH)

    @contextmanager
    def _each_tile(self, counter: str) -> Iterator[None]:
        self.asm("mov", counter, field("tiles"))
        with self.asm.count_down(counter):
            yield

    # One tile. In a low half TILE counts up from 0, and in a high half down to 1.

    def _full_blocks(self) -> None:
        """COUNT of them, which the last instruction has set, flags included."""
        with self.asm.unless("jz"):
            self._call("full")

    def _low_tile(self) -> None:
        self.unit.start_tile(None)
        self._low_rows()

    def _low_rows(self) -> None:
        with self.blocks.each_phase():
            self.blocks.load_windows()
            self.asm("mov", COUNT, TILE)
            self.asm("test", COUNT, COUNT)
            self._full_blocks()
            self.blocks.block(Block(head=True))

    def _high_tile(self, tail: Callable[[], None]) -> None:
        with self.blocks.each_phase():
            tail()
            self.asm("mov", COUNT, TILE)
            self.asm("dec", COUNT)
            self._full_blocks()

    def _square_tile(self) -> None:
        """Any but the last. TILE / 2 blocks come before the diagonal; if ADDEND is not 0, the first is a tail."""
        asm, blocks = self.asm, self.blocks
        with blocks.each_phase():
            asm("mov", COUNT, TILE)
            asm("shr", COUNT, 1)
            asm("test", ADDEND, ADDEND)
            with asm.either("jnz") as otherwise:
                blocks.load_windows()
                asm("test", COUNT, COUNT)
                otherwise()
                self._call("tail")
                asm("dec", COUNT)
            self._full_blocks()
            self._by_parity(lambda parity: blocks.block(Block(parity=parity)))
        if not self.unit.doubles_rows:
            self._by_parity(blocks.finish_square)

    def _by_parity(self, emit: Callable[[int], None]) -> None:
        self.asm("test", TILE, 1)
        with self.asm.either("jnz") as otherwise:
            emit(0)
            otherwise()
            emit(1)

    def _low_square_tile(self) -> None:
        self.unit.start_tile(None)
        self._call("square_tile")

    def _high_square_tile(self) -> None:
        self.asm("cmp", TILE, 1)
        with self.asm.either("je") as otherwise:
            self._call("square_tile")
            otherwise()
            with self.blocks.each_phase():
                self.blocks.block(Block(tail=True, parity=1))
            self.blocks.finish_square(1)

    # Passes over the tiles

    def _store_tile(self) -> None:
        self.unit.store(Mem(OUT))
        self.asm("add", OUT, self.row_step)

    @contextmanager
    def _each_low_tile(self) -> Iterator[None]:
        """Leaves FIRST_WINDOW past the last window, as the high half needs it."""
        self.asm("xor", low32(TILE), low32(TILE))
        with self.asm.repeat("jb"):
            yield
            self.asm("add", FIRST_WINDOW, self.window_step)
            self.asm("inc", TILE)
            self.asm("cmp", TILE, field("tiles"))

    def _low_half(self, tile: Callable[[], None]) -> None:
        self.unit.start_carry()
        with self._each_low_tile():
            tile()
            self._call("carry")
            self._store_tile()

    def _high_half(self, tile: Callable[[], None]) -> None:
        """Columns that have room for those of q m stay uncarried: the last `raw_tiles` tiles."""
        with self._each_tile(TILE):
            self.unit.start_tile(None)
            tile()
            if self.unit.may_fill_columns:
                self.asm("cmp", TILE, field("raw_tiles"))
                with self.asm.either("jbe") as otherwise:
                    self._call("carry")
                    self.unit.keep_carried()
                    otherwise()
                    self.unit.keep_raw()
            else:
                self.unit.keep_raw()
            self._store_tile()
            self.asm("add", FIRST_ROW, self.row_step)

    def _spread(self, number: str, *, doubled: bool) -> None:
        """Points FIRST_WINDOW at the windows of `number`, and if asked, FIRST_ROW at twice it."""
        asm, unit = self.asm, self.unit
        if unit.span == 1 and number != FIRST_WINDOW:
            asm("mov", FIRST_WINDOW, number)
        if unit.span == 1 and not doubled:
            return
        asm("mov", ROW, number)
        if doubled:
            self._scratch_after(FIRST_ROW, 2)
            asm("mov", OUT, FIRST_ROW)
            asm("mov", PLAIN, ROW)
            asm("sub", PLAIN, FIRST_ROW)
        below, current = unit.sums[:2]  # idle until the first tile
        with unit.registers.borrow(1) as (twice,):
            if unit.span > 1:
                self._scratch_after(FIRST_WINDOW, 3)
                asm("add", FIRST_WINDOW, (unit.span - 1) * unit.vector_size)
                asm("mov", WINDOW, FIRST_WINDOW)
                unit.zero(below)
            with self._each_tile(COUNT):
                previous = below
                for index in range(unit.tile):
                    value = below if index == unit.tile - 1 else (current, unit.carry)[index % 2]
                    asm(unit.move, value, unit.vector(Mem(ROW), index))
                    if unit.span > 1:
                        unit.store_windows(unit.vector(Mem(WINDOW), index * unit.span), value, previous)
                        asm(unit.move, unit.vector(Mem(WINDOW), index * unit.span), value)
                    if doubled:
                        asm("vpaddq", twice, value, value)
                        asm(unit.move, unit.vector(Mem(OUT), index), twice)
                    previous = value
                asm("add", ROW, self.row_step)
                if unit.span > 1:
                    asm("add", WINDOW, self.window_step)
                if doubled:
                    asm("add", OUT, self.row_step)
            if unit.span > 1:
                unit.zero(current)
                unit.store_windows(Mem(WINDOW), current, below)

    # The reduction

    def _quotient(self) -> None:
        self._call("low_half")

    def _result_tile(self) -> None:
        self.unit.start_tile(Mem(ADDEND))
        self._call("high_tile")

    def _guard(self) -> None:
        """The carry out of the low half of t + q m, from the digits of q at FIRST_ROW and the state's weights."""
        asm, unit = self.asm, self.unit
        asm("mov", ROW, FIRST_ROW)
        asm("mov", WINDOW, field("guard"))
        unit.start_guard()
        with self._each_tile(COUNT):
            for index in range(unit.tile):
                unit.add_guard(index, unit.vector(Mem(ROW), index), unit.vector(Mem(WINDOW), 2 * index))
            asm("add", ROW, self.row_step)
            asm("add", WINDOW, 2 * self.row_step)
        unit.finish_guard(unit.vector(Mem(ADDEND), -1), Mem(WINDOW))

    def _reduce(self) -> None:
        asm = self.asm
        self._scratch_after(ADDEND, 1)
        asm.comment("q = t (-1/m) mod R")
        asm("mov", FIRST_ROW, SCRATCH)
        asm("mov", FIRST_WINDOW, field("inverse"))
        self._scratch_after(OUT, 2)
        self._quotient()
        asm.comment("the carry out of the low half of t + q m")
        self._scratch_after(FIRST_ROW, 2)
        self._guard()
        asm.comment("its high half")
        asm("mov", FIRST_WINDOW, field("modulus_end"))
        asm("mov", OUT, RESULT)
        with self._each_tile(TILE):
            self._result_tile()
            asm("add", FIRST_ROW, self.row_step)
            self._call("carry")
            self._store_tile()
            asm("add", ADDEND, self.row_step)

    # Entry points, as kernel.h declares them

    @contextmanager
    def _entry(self, operation: str) -> Iterator[None]:
        with self.asm.function(f"{self.name}_{operation}", SAVED):
            self.unit.load_constants(ROW)
            yield
            self.asm("vzeroupper")

    def _mul(self) -> None:
        with self._entry("mul"):
            self._spread(FIRST_WINDOW, doubled=False)
            self.asm("mov", OUT, SCRATCH)
            self._call("low_half")
            self._high_half(lambda: self._call("high_tile"))
            self._call("reduce")

    def _sqr(self) -> None:
        with self._entry("sqr"):
            self.asm("mov", TIMES, ARGUMENTS[3])
            with self.asm.count_down(TIMES):
                self._spread(FIRST_ROW, doubled=self.unit.doubles_rows)
                self.asm("mov", OUT, SCRATCH)
                self.asm("xor", low32(ADDEND), low32(ADDEND))
                self._low_half(self._low_square_tile)
                self.asm("inc", ADDEND)
                self._high_half(self._high_square_tile)
                self._call("reduce")
                self.asm("mov", FIRST_ROW, RESULT)
