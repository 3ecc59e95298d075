"""IFMA at either width: unsigned digits below X = 2^52. paired.py narrows them by a bit.

A digit is the low 52 bits of its lane, which is all that the multiplier reads; the bits above may hold anything.
The low halves of a column's products go to `sums` and the high halves to `highs`, which moves up a digit when the
tile ends. avx512.py and avx_ifma.py have the instructions that differ.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from gen.x86_64.asm import Assembly, Mem
from gen.x86_64.unit import VectorUnit

SPLIT, NARROW_RADIX = 52, 51


class Ifma(VectorUnit):
    radix = SPLIT
    doubles_rows = False
    may_fill_columns = False
    entries_per_value = 1
    bitwise_and: ClassVar[str]
    mask: str | Mem  # X - 1

    def __init__(self, asm: Assembly, jobs: int, tile: int) -> None:
        super().__init__(asm, jobs, tile)
        self.highs = self.take_highs()
        self.accumulators = list(dict.fromkeys([*self.sums, *self.highs]))

    def take_highs(self) -> list[str]:
        return self.registers.take_many(self.tile)

    @abstractmethod
    def add_half(self, half: str, total: str, a: str, b: str | Mem) -> None:
        """Of a b: "l" is its low 52 bits, and "h" the rest."""

    @abstractmethod
    def move_up(self, out: str, current: str, below: str, digits: int = 1) -> str:
        """Returns the register that holds `current` moved up, with the top digits of `below` under it."""

    @abstractmethod
    def add_squares(self, column: int, digits: Mem, half: int) -> None:
        """Half a vector of digits has its squares in the even digits of one vector of columns."""

    @abstractmethod
    def ripple(self, spares: Sequence[str]) -> None:
        """Digits are now below X + 2^12, so each passes on one bit at most: always if it is above X - 1, and only
        if it gets one if it is equal. Adding those two bit masks as integers carries in just that way."""

    def double(self, *registers: str) -> None:
        for register in registers:
            self.asm("vpaddq", register, register, register)

    def store_views(self, out: Mem, current: str, below: str) -> None:
        with self.registers.borrow(1) as (view,):
            for digits in range(1, self.span):
                self.asm(self.move, self.vector(out, -digits), self.move_up(view, current, below, digits))

    def start_carry(self) -> None:
        self.zero(self.carry)

    def start_tile(self, addend: Mem | None) -> None:
        for column, register in enumerate(self.accumulators):
            if addend and column < self.tile:
                self.asm(self.move, register, self.vector(addend, column))
            else:
                self.zero(register)

    def add_halves(self, low: str, high: str, a: str, b: str | Mem, mask: str = "") -> None:
        lanes = f"{{{mask}}}" if mask else ""
        self.add_half("l", low + lanes, a, b)
        self.add_half("h", high + lanes, a, b)

    def add_product(self, column: int, a: str, b: str | Mem, mask: str = "") -> None:
        self.add_halves(self.sums[column], self.highs[column], a, b, mask)

    def finish_square(self, parity: int, digits: Mem) -> None:
        self.double(*self.accumulators)
        for column in range(self.tile):
            vector, half = divmod(parity * self.tile + column, 2)
            if self.span > 1:
                self.add_squares(column, self.vector(digits, vector), half)
            elif not half:
                with self.registers.borrow(1) as (x,):
                    self.asm(self.move, x, self.vector(digits, vector))
                    self.add_product(column, x, x)

    def keep_raw(self) -> None:
        with self.registers.borrow(1) as (spare,):
            for value, high, below in zip(self.sums, self.highs, [self.carry, *self.highs], strict=False):
                self.asm("vpaddq", value, value, self.move_up(spare, high, below))
        self.asm(self.move, self.carry, self.highs[-1])

    def keep_carried(self) -> None:
        for value in self.sums:
            self.asm(self.bitwise_and, value, value, self.mask)

    def carry_along(self, shift: str) -> None:
        """For one digit in a vector."""
        with self.registers.borrow(1) as (excess,):
            for value, following in zip(self.sums, [*self.sums[1:], self.carry], strict=True):
                self.asm(shift, excess, value, self.radix)
                self.asm("vpaddq", following, following, excess)

    def carry_tile(self, spares: Sequence[str]) -> None:
        self.keep_raw()
        if self.span == 1:
            self.carry_along("vpsrlq")
            return
        with self.registers.borrow(2) as (spare, nothing):
            self.zero(nothing)
            for value, excess, below in zip(self.sums, self.highs, [nothing, *self.highs], strict=False):
                self.asm("vpsrlq", excess, value, self.radix)
                self.asm(self.bitwise_and, value, value, self.mask)
                self.asm("vpaddq", value, value, self.move_up(spare, excess, below))
        self.asm("vpaddq", self.carry, self.carry, self.highs[-1])
        self.ripple(spares)

    def sum_digits(self, total: str, spare: str) -> None:
        """Each job's sum, in all of its lanes."""
        for digits in (1, 2, 4):
            if digits < self.span:
                self.asm("vpaddq", total, total, self.move_up(spare, total, total, digits))

    def start_seam(self) -> None:
        self.start_tile(None)

    def add_seam(self, index: int, digits: Mem, weights: Mem) -> None:
        with self.registers.borrow(2) as (q, weight):
            self.asm(self.move, q, digits)
            self.asm(self.move, weight, weights)
            self.add_product(index, q, weight)
            self.asm(self.move, weight, self.vector(weights, 1))
            self.add_half("h", self.sums[(index + 1) % self.tile], q, weight)

    def finish_seam(self, top_digits: Mem, weight: Mem) -> None:
        # The columns below carry less than X into the top one, and leave it a multiple of X.
        with self.registers.borrow(2) as (t, top_one):
            self.asm(self.move, t, top_digits)
            self.asm(self.move, top_one, weight)
            self.add_half("l", self.sums[0], t, top_one)
            for total, *addends in (self.sums, self.highs):
                for addend in addends:
                    self.asm("vpaddq", total, total, addend)
                self.sum_digits(total, t)
        low = self.sums[0]
        if self.radix < SPLIT:
            self.double(self.highs[0])
        self.asm("vpaddq", low, low, self.mask)
        self.asm("vpsrlq", low, low, self.radix)
        self.asm("vpaddq", self.carry, low, self.highs[0])

    def finish_select(self) -> None:
        """Each value is one entry."""
