"""The product of the folds of one or two AVX-512 jobs, whose numbers fit the registers.

A number has N + 1 digits in base X = 2^51. The code is for N digits in `vectors` whole vectors and the top digit in one
more; a shorter number leaves a gap of less than a vector, which is read at run time. Lanes, views and phases are those
of tiles.py, but a view is an unaligned load of the operand itself. The multiplier splits a product at 2X, so a column
is its low halves plus twice the high halves of the column below.

Scratch holds the columns T, a vector of zeros, and then what a fold keeps there.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import pairwise

from gen.registers import Registers
from gen.x86_64.asm import ARGUMENTS, Assembly, Mem, low32
from gen.x86_64.avx512 import ABOVE_DIAGONAL, EVEN_DIGITS, Avx512
from gen.x86_64.scan import emit_scan
from gen.x86_64.tile_state import VECTOR_SIZE, field

_, RESULT, A, B, SCRATCH, ROW = ARGUMENTS
VIEW, DIAGONAL, PHASE = "r11", "r10", "rax"
ODD_DIGITS, ABOVE_LOWEST = "k5", "k6"

# For each view, the rows that meet it.
Pattern = dict[int, list[int]]


class ShortProduct:
    """The subroutines for one count of vectors, which both folds share. Each leaves its half of T in `lows`."""

    def __init__(self, asm: Assembly, jobs: int, vectors: int, family: str) -> None:
        self.asm, self.family, self.vectors = asm, family, vectors
        self.name = f"{family}_vectors{vectors}"
        self.select = f"{self.name}_select"
        self.unit = Avx512(asm, jobs, 1)
        self.span = self.unit.span
        self.registers = Registers(Avx512.register_names)
        self.lows, self.highs = self.registers.take_many(vectors), self.registers.take_many(vectors)
        self.passed_up = self.column(2 * vectors + 2)  # its top digit, from the low half to the high half

    def emit(self) -> None:
        for is_square, operation, formula in ((False, "product", "a b"), (True, "square", "a^2")):
            with self.asm.subroutine(f"{self.name}_low_{operation}", f"The low columns of {formula}, in registers."):
                self._low_half(is_square=is_square)
            with self.asm.subroutine(f"{self.name}_high_{operation}", f"The high columns of {formula}, in scratch."):
                self._high_half(is_square=is_square)
        emit_scan(Avx512(self.asm, self.unit.jobs, self.vectors + 1), self.select)

    def start(self, *, is_square: bool) -> None:
        """Once in each call."""
        masks = {ABOVE_LOWEST: range(1, self.span)}
        if is_square:
            masks |= {EVEN_DIGITS: range(0, self.span, 2), ODD_DIGITS: range(1, self.span, 2)}
        for mask, digits in masks.items():
            self.unit.set_mask(mask, digits, PHASE)
        self.zero(self.lows[0])
        self.move(self.column(2 * self.vectors + 1), self.lows[0])

    # Single steps

    def vector(self, register: str, index: int) -> Mem:
        return self.unit.vector(Mem(register), index)

    def column(self, index: int) -> Mem:
        return self.vector(SCRATCH, index)

    def move(self, to: str | Mem, source: str | Mem) -> None:
        self.asm(self.unit.move, to, source)

    def zero(self, *registers: str) -> None:
        for register in registers:
            self.unit.zero(register)

    def move_up(self, out: str, current: str, below: str | Mem | None) -> None:
        """By one digit. With nothing below, a zero comes in."""
        if below:
            self.unit.move_up(out, current, below)
        else:
            self.unit.move_up(f"{out}{{{ABOVE_LOWEST}}}{{z}}", current, current)

    def add_moved_up(self, totals: Sequence[str], addends: Sequence[str], below: str | Mem | None) -> None:
        with self.registers.borrow(1) as (moved,):
            for total, addend, under in zip(totals, addends, [below, *addends], strict=False):
                self.move_up(moved, addend, under)
                self.asm("vpaddq", total, total, moved)

    # The two halves

    def _low_half(self, *, is_square: bool) -> None:
        self._sum_half(0, is_square=is_square)
        self.add_moved_up(self.lows, self.highs, None)
        self.move(self.passed_up, self.highs[-1])

    def _high_half(self, *, is_square: bool) -> None:
        count = self.vectors
        self._sum_half(count, is_square=is_square)
        with self.registers.borrow(3) as (top, low, high):
            self.move(top, self.vector(A, count))
            self.zero(low, high)
            self.unit.add_halves(low, high, top, top if is_square else self.vector(B, count))
            self.unit.double(high)
            self.add_moved_up([*self.lows, low], [*self.highs, high], self.passed_up)
            for index, column in enumerate([*self.lows, low], count):
                self.move(self.column(index), column)

    def _pattern(self, first: int, late: int | None) -> Pattern:
        """In the later half of a square's phases, a row meets the diagonal one view further on."""
        count = self.vectors
        pattern = {
            view: [
                row for row in range(count) if 0 <= row + view - first < count and (late is None or row + late <= view)
            ]
            for view in range(count + 1)
        }
        return {view: rows for view, rows in pattern.items() if rows}

    def _sum_half(self, first: int, *, is_square: bool) -> None:
        """Leaves the columns from vector `first` on in `lows`, but for `highs`, which belong one digit further up."""
        asm = self.asm
        self.zero(*self.lows, *self.highs)
        asm("mov", ROW, A)
        asm("mov", VIEW, A if is_square else B)
        asm("xor", low32(PHASE), low32(PHASE))
        with self.registers.borrow(2) as (lowest, loaded):
            if is_square:
                asm("lea", DIAGONAL, field("diagonal"))
            if not first:
                self.move(lowest, Mem(VIEW))
            elif not is_square:
                self.unit.broadcast(lowest, self.vector(A, first))
                for index, (low, high) in enumerate(zip(self.lows, self.highs, strict=True)):
                    self.move(loaded, self.vector(B, index))
                    self.unit.add_halves(low, high, lowest, loaded)
            for late, end in ((0, self.span // 2), (1, self.span)) if is_square else ((None, self.span),):
                pattern = self._pattern(first, late)
                with self._each_phase(end, is_square=is_square):
                    self._add_phase(pattern, first, late, lowest, loaded)
                    if 0 in pattern:
                        self.move_up(lowest, lowest, None)  # there is nothing to load below the operand
        if is_square:
            self._finish_square(first)
        else:
            self.unit.double(*self.highs)

    @contextmanager
    def _each_phase(self, end: int, *, is_square: bool) -> Iterator[None]:
        """Each takes the next digit of every vector, and the views one digit further down."""
        with self.asm.repeat("jb"):
            if is_square:
                self.asm("kmovw", ABOVE_DIAGONAL, Mem(DIAGONAL).sized("word"))
                self.asm("add", DIAGONAL, VECTOR_SIZE)
            yield
            self.asm("add", ROW, self.unit.digit_size)
            self.asm("sub", VIEW, self.unit.digit_size)
            self.asm("inc", PHASE)
            self.asm("cmp", PHASE, end)

    def _add_phase(self, pattern: Pattern, first: int, late: int | None, lowest: str, loaded: str) -> None:
        """As many rows at a time as have registers. The last view is empty until the phase has crossed the gap."""
        all_rows, room = sorted({row for rows in pattern.values() for row in rows}), 30 - 2 * self.vectors
        groups = -(-len(all_rows) // room)
        for start, end in pairwise(len(all_rows) * i // groups for i in range(groups + 1)):
            with self.registers.borrow(end - start) as registers:
                digits = dict(zip(all_rows[start:end], registers, strict=True))
                for row, digit in digits.items():
                    self.unit.broadcast(digit, self.vector(ROW, row))
                for view, rows in pattern.items():
                    if not digits.keys() & rows:
                        continue
                    if view == self.vectors:
                        self.asm("cmp", PHASE, field("gap"))
                    with self.asm.unless("jb") if view == self.vectors else nullcontext():
                        if view:
                            self.asm("vmovdqu64", loaded, self.vector(VIEW, view))
                        for row in sorted(digits.keys() & rows):
                            column = row + view - first
                            mask = ABOVE_DIAGONAL if late is not None and view == row + late else ""
                            factor = loaded if view else lowest
                            self.unit.add_halves(self.lows[column], self.highs[column], digits[row], factor, mask)

    def _finish_square(self, first: int) -> None:
        """Doubles the sums and adds each digit's square, whose high half is doubled with its odd column."""
        with self.registers.borrow(3) as (x, *lane_maps):
            self.move(lane_maps[0], field("low_digits_twice"))
            self.move(lane_maps[1], field("high_digits_twice"))
            for index, (low, high) in enumerate(zip(self.lows, self.highs, strict=True), first):
                self.asm("vpermq", x, lane_maps[index % 2], self.vector(A, index // 2))
                self.unit.add_half("h", f"{low}{{{ODD_DIGITS}}}", x, x)
                self.unit.double(low)
                self.unit.add_half("l", f"{low}{{{EVEN_DIGITS}}}", x, x)
                self.asm("vpsllq", high, high, 2)
