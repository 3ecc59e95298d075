"""AVX-512 IFMA: unsigned digits below X = 2^52. paired.py narrows them by a bit.

A digit is the low 52 bits of its lane, which is all that the multiplier reads; the bits above may hold anything.
The low halves of a column's products go to `sums` and the high halves to `highs`, which moves up a digit when the
tile ends.
"""

from collections.abc import Sequence

from gen.x86_64.asm import Assembly, Mem, low32
from gen.x86_64.tile_state import field
from gen.x86_64.unit import Term, VectorUnit

SPLIT, NARROW_RADIX = 52, 51
EQUAL, GREATER = 0, 6  # predicates of vpcmpuq
ALL_ONES, A_OR_B_AND_C = 0xFF, 0xF8  # truth tables of vpternlogq
ABOVE_DIAGONAL, EVEN_DIGITS, GENERATES, PROPAGATES = "k1", "k2", "k3", "k4"


class Ifma(VectorUnit):
    name = "ifma"
    lanes = 8
    radix = SPLIT
    register_names = tuple(f"zmm{i}" for i in range(32))
    move = "vmovdqa64"
    most_windows = 8
    doubles_rows = False
    may_fill_columns = False
    entries_per_value = 1

    def __init__(self, asm: Assembly, jobs: int, tile: int) -> None:
        super().__init__(asm, jobs, tile)
        self.highs = self.registers.take_many(tile)
        self.mask, self.nothing, self.minus_one = self.registers.take_many(3)

    def broadcast_pair(self, register: str, digits: Mem) -> None:
        self.asm("vbroadcasti32x4", register, digits)

    def zero(self, register: str) -> None:
        short = register.replace("z", "x")  # clears all 512 bits, and is free on more CPUs
        self.asm("vpxorq", short, short, short)

    def double(self, *registers: str) -> None:
        for register in registers:
            self.asm("vpaddq", register, register, register)

    def load_constants(self, spare: str) -> None:
        self.asm(self.move, self.mask, field("mask"))
        if self.span == 1:
            return
        self.zero(self.nothing)
        self.asm("vpternlogq", self.minus_one, self.mask, self.mask, ALL_ONES)
        self.set_mask(EVEN_DIGITS, range(0, self.span, 2), spare)

    def set_mask(self, mask: str, digits: Sequence[int], spare: str) -> None:
        self.asm("mov", low32(spare), sum(1 << lane for lane in range(self.lanes) if lane // self.jobs in digits))
        self.asm("kmovw", mask, low32(spare))

    def wipe(self) -> None:
        self.asm("vzeroall")
        for register in self.register_names[16:]:
            self.zero(register)
        for register in (GENERATES, PROPAGATES):
            self.asm("kxorw", register, register, register)

    def move_up(self, out: str, current: str, below: str | Mem, digits: int = 1) -> str | Mem:
        """Returns the register that holds `current` moved up, with the top digits of `below` under it."""
        if digits == self.span:
            return below
        self.asm("valignq", out, current, below, self.lanes - digits * self.jobs)
        return out

    def store_windows(self, out: Mem, current: str, below: str) -> None:
        with self.registers.borrow(1) as (window,):
            for digits in range(1, self.span):
                self.asm(self.move, self.vector(out, -digits), self.move_up(window, current, below, digits))

    def start_carry(self) -> None:
        self.zero(self.carry)

    def start_tile(self, addend: Mem | None) -> None:
        for column, (low, high) in enumerate(zip(self.sums, self.highs, strict=True)):
            if addend:
                self.asm(self.move, low, self.vector(addend, column))
            else:
                self.zero(low)
            self.zero(high)

    def add_halves(self, low: str, high: str, a: str, b: str | Mem, mask: str = "") -> None:
        lanes = f"{{{mask}}}" if mask else ""
        self.asm("vpmadd52luq", low + lanes, a, b)
        self.asm("vpmadd52huq", high + lanes, a, b)

    def add_product(self, column: int, a: str, b: str | Mem, mask: str = "") -> None:
        self.add_halves(self.sums[column], self.highs[column], a, b, mask)

    def clear_column(self, q: str, carry: str, low: str, high: str) -> None:
        """For narrow digits. Makes q, from zero, the digit for which q m0 clears the column, and leaves its carry."""
        self.asm("vpmadd52luq", q, low, field("m0_inverse"))
        self.add_halves(low, high, q, field("m0"))
        self.asm("vpsrlq", low, low, SPLIT)
        self.asm("vpaddq", carry, high, low)
        self.double(carry)

    def start_diagonal(self, lanes: Mem) -> None:
        if self.span > 1:
            self.asm("kmovw", ABOVE_DIAGONAL, lanes.sized("word"))

    def add_row(self, digit: Mem, terms: Sequence[Term]) -> None:
        with self.registers.borrow(2) as (factor, loaded):
            self.broadcast(factor, digit)
            for term in terms:
                if isinstance(term.window, Mem):
                    self.asm(self.move, loaded, term.window)
                window = loaded if isinstance(term.window, Mem) else term.window
                self.add_product(term.column, factor, window, ABOVE_DIAGONAL if term.on_diagonal else "")

    def add_diagonal_row(self, digit: Mem, plain_digit: Mem, lanes: Mem, terms: Sequence[Term]) -> None:  # noqa: ARG002
        # The diagonal itself waits for finish_square.
        if above := terms[self.span == 1 :]:
            self.add_row(digit, above)

    def finish_square(self, parity: int, digits: Mem) -> None:
        self.double(*self.sums, *self.highs)
        with self.registers.borrow(3) as (x, *lane_maps):
            if self.span > 1:
                self.asm(self.move, lane_maps[0], field("low_digits_twice"))
                self.asm(self.move, lane_maps[1], field("high_digits_twice"))
            for column in range(self.tile):
                # Half a vector of digits has its squares in one vector of columns.
                vector, half = divmod(parity * self.tile + column, 2)
                if self.span > 1:
                    self.asm("vpermq", x, lane_maps[half], self.vector(digits, vector))
                    self.add_product(column, x, x, EVEN_DIGITS)
                elif not half:
                    self.asm(self.move, x, self.vector(digits, vector))
                    self.add_product(column, x, x)

    def keep_raw(self) -> None:
        with self.registers.borrow(1) as (spare,):
            for value, high, below in zip(self.sums, self.highs, [self.carry, *self.highs], strict=False):
                self.asm("vpaddq", value, value, self.move_up(spare, high, below))
        self.asm(self.move, self.carry, self.highs[-1])

    def keep_carried(self) -> None:
        for value in self.sums:
            self.asm("vpandq", value, value, self.mask)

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
        with self.registers.borrow(1) as (spare,):
            for value, excess, below in zip(self.sums, self.highs, [self.nothing, *self.highs], strict=False):
                self.asm("vpsrlq", excess, value, self.radix)
                self.asm("vpandq", value, value, self.mask)
                self.asm("vpaddq", value, value, self.move_up(spare, excess, below))
        self.asm("vpaddq", self.carry, self.carry, self.highs[-1])
        self._ripple(spares)

    def _gather_mask(self, bits: str, spare: str, mask: str, predicate: int) -> None:
        """bits = one bit for each lane of the tile: whether it compares so with X - 1."""
        for column, value in enumerate(self.sums):
            self.asm("vpcmpuq", mask, value, self.mask, predicate)
            self.asm("kmovw", low32(spare if column else bits), mask)
            if column:
                self.asm("shl", spare, self.lanes * column)
                self.asm("or", bits, spare)

    def _ripple(self, spares: Sequence[str]) -> None:
        """Digits are now below X + 2^12, so each passes on one bit at most: always if it is above X - 1, and only
        if it gets one if it is equal. Adding those two bit masks as integers carries in just that way."""
        if self.lanes * (self.tile + 1) > 64:
            raise ValueError("the tile's lanes and its carry must fit a register")
        generates, propagates, carries, spare, through = spares
        self._gather_mask(generates, spare, GENERATES, GREATER)
        self._gather_mask(propagates, spare, PROPAGATES, EQUAL)
        if self.jobs == 1:
            self.asm("lea", carries, Mem(f"{propagates}+2*{generates}"))
            self.asm("xor", carries, propagates)
        else:
            # The jobs' bits alternate. Each job adds alone, with the other's bits set to let its carries through.
            # A bit generated in lane i starts in lane i + 1, which is one of those.
            self.asm("movabs", spare, "0x5555555555555555")
            self.asm("mov", carries, generates)
            self.asm("and", carries, spare)
            self.asm("xor", generates, carries)
            for bits in (carries, generates):
                self.asm("mov", through, spare)
                self.asm("not", through)
                self.asm("or", through, propagates)
                self.asm("lea", bits, Mem(f"{through}+2*{bits}"))
                self.asm("xor", bits, through)
                self.asm("and", bits, spare)
                self.asm("not", spare)
            self.asm("or", carries, generates)
        for column, value in enumerate([*self.sums, self.carry]):
            # The carry out of the tile belongs in the top digit of the carry vector.
            shift = self.lanes * column if column < self.tile else self.lanes * (column - 1) + self.jobs
            self.asm("mov", spare, carries)
            if shift:
                self.asm("shr", spare, shift)
            self.asm("kmovw", GENERATES, low32(spare))
            self.asm("vpsubq", f"{value}{{{GENERATES}}}", value, self.minus_one)

    def add_lanes(self, total: str, spare: str) -> None:
        """Every lane gets the sum of its job's lanes."""
        for digits in (1, 2, 4):
            if digits < self.span:
                self.asm("vpaddq", total, total, self.move_up(spare, total, total, digits))

    def start_guard(self) -> None:
        self.start_tile(None)

    def add_guard(self, index: int, digits: Mem, weights: Mem) -> None:
        with self.registers.borrow(2) as (q, weight):
            self.asm(self.move, q, digits)
            self.asm(self.move, weight, weights)
            self.add_product(index, q, weight)
            self.asm("vpmadd52huq", self.sums[(index + 1) % self.tile], q, self.vector(weights, 1))

    def finish_guard(self, top_digits: Mem, weight: Mem) -> None:
        # The columns below carry less than X into the top one, and leave it a multiple of X.
        with self.registers.borrow(1) as (t,):
            self.asm(self.move, t, top_digits)
            self.asm("vpmadd52luq", self.sums[0], t, weight)
            for total, *parts in (self.sums, self.highs):
                for part in parts:
                    self.asm("vpaddq", total, total, part)
                self.add_lanes(total, t)
        low = self.sums[0]
        if self.radix < SPLIT:
            self.double(self.highs[0])
        self.asm("vpaddq", low, low, self.mask)
        self.asm("vpsrlq", low, low, self.radix)
        self.asm("vpaddq", self.carry, low, self.highs[0])

    def start_select(self, wanted: Mem) -> None:
        self.broadcast(self.highs[0], wanted)
        for register in (self.carry, *self.sums):
            self.zero(register)
        self.asm("vpternlogq", self.minus_one, self.carry, self.carry, ALL_ONES)

    def select_from(self, value: Mem) -> None:
        # A mask in a vector, because a load under a mask register may skip memory.
        with self.registers.borrow(1) as (mask,):
            self.asm("vpcmpuq", GENERATES, self.highs[0], self.carry, EQUAL)
            self.asm(self.move, f"{mask}{{{GENERATES}}}{{z}}", self.minus_one)
            for column, register in enumerate(self.sums):
                self.asm("vpternlogq", register, mask, self.vector(value, column), A_OR_B_AND_C)
            self.asm("vpsubq", self.carry, self.carry, self.minus_one)

    def finish_select(self) -> None:
        """Each value is one entry."""
