"""The method "fold", for one or two IFMA jobs whose numbers fit the registers.

A number has N + 1 digits in base X = 2^51: `vectors` whole vectors, and a top digit in one more. Lanes and windows
are those of tiles.py, but the windows slide through registers and are never stored. The multiplier splits a product
at 2X, so a column is its low halves plus twice the high halves of the column below.

A fold divides the columns T by X^(K + 1) mod m. With their lowest K carried into digits t_i, and F_i = X^(i - K) mod m
from a table,

    T' = (T's columns from K on + sum of t_i F_i + q m) / X + P,

where the one digit q clears the lowest column, and P is a multiple of m. One fold has K = N. Where its table would
outgrow the first-level cache, there are two with half the table.

The digits' spare bit halves the multiplications of that sum, by Winograd's inner product. For rows i and j = i + K/2,
and digits f_i and f_j of F_i and F_j in one column,

    t_i f_i + t_j f_j = (t_i + f_j)(t_j + f_i) - t_i t_j - f_i f_j.

The sum of t_i t_j is the same for all columns, and that of f_i f_j is known at set-up.

Bounds, for N <= 80 and K <= 56, which fold.c continues.
- An operand's digit is at most X + 2^11, so a column of the product is below 81 (2X + X + 2^13) < 2^59.
- A fold adds at most 29 (2X + 4X) < 2^59 to a column, and takes at most 56 (2X + X) < 2^59 - 2^57 from it. A bias of
  2^59, which the next column pays for, keeps it positive. After two folds it is below 2^62.
- So one pass of carries leaves digits below X + 2^11, and a second leaves t_i <= X. With f_j < X, the sum fits 52 bits.

Scratch holds T, and then the two vectors named below. Only the last step writes the result, which may therefore be an
operand. No branch or address depends on anything but the count of squarings.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gen.banners import OPERATIONS
from gen.registers import Registers
from gen.x86_64.asm import ARGUMENTS, Assembly, Mem, low32
from gen.x86_64.avx512 import ABOVE_DIAGONAL, EVEN_DIGITS, Avx512
from gen.x86_64.bounds import Bounds
from gen.x86_64.ifma import NARROW_RADIX
from gen.x86_64.scan import emit_scan
from gen.x86_64.tile_state import VECTOR_SIZE, field

MOST_VECTORS, MOST_ROWS, MOST_TABLE_BYTES = 10, 56, 28 << 10
_, RESULT, A, B, SCRATCH, ROW = ARGUMENTS
TIMES, TABLE, FOLDS, COUNT = B, "r10", "r11d", "rax"
ODD_DIGITS, ABOVE_LOWEST = "k5", "k6"


def constants() -> dict[str, int]:
    return Bounds(10, 8, 81).constants("fold") | {"fold_bias_bits": 59, "fold_largest_digit": 2**51 + 2**11}


class Fold:
    title = "fold"

    def __init__(self, asm: Assembly, jobs: int, vectors: int, family: str) -> None:
        self.asm, self.name, self.vectors = asm, f"{family}_{self.title}{vectors}", vectors
        self.unit = Avx512(asm, jobs, vectors + 1)
        self.span = self.unit.span
        self.folds = 1 if vectors * self.span * vectors * VECTOR_SIZE <= MOST_TABLE_BYTES else 2
        self.row_vectors = -(-vectors // self.folds)
        if vectors > MOST_VECTORS or self.row_vectors * self.span > MOST_ROWS:
            raise ValueError("the bounds do not cover this size")
        self.registers = Registers(Avx512.register_names)
        self.lows, self.highs = self.registers.take_many(vectors), self.registers.take_many(vectors)
        # Only the top digit of each counts: what the low half passes to the high half, and the t_i to column K.
        self.passed_up, self.carried_out = self._column(2 * vectors + 1), self._column(2 * vectors + 2)

    @property
    def fields(self) -> dict[str, int | tuple[str, ...]]:
        """Of its mlane_tile_body."""
        run = tuple(f"{self.name}_{operation}" for operation in ("mul", "sqr", "select"))
        return {"vectors": self.vectors, "folded_vectors": self.row_vectors, "run": run}

    def emit(self) -> None:
        with self._entry("mul"):
            self._product(is_square=False)
        with self._entry("sqr"), self.asm.count_down(TIMES):
            self._product(is_square=True)
            self.asm("mov", A, RESULT)
        emit_scan(self.unit, f"{self.name}_select")
        with self.asm.subroutine(f"{self.name}_retire", "Moves the product's lowest vector of columns to scratch."):
            self._retire()
        with self.asm.subroutine(f"{self.name}_reduce", "r = T / R mod m, as gen/x86_64/fold.py says."):
            self._reduce()

    @contextmanager
    def _entry(self, operation: str) -> Iterator[None]:
        with self.asm.function(f"{self.name}_{operation}", (), OPERATIONS[operation]):
            masks = {ABOVE_LOWEST: range(1, self.span)}
            if operation == "sqr":
                masks |= {EVEN_DIGITS: range(0, self.span, 2), ODD_DIGITS: range(1, self.span, 2)}
            for mask, digits in masks.items():
                self.unit.set_mask(mask, digits, COUNT)
            yield
            self.asm("vzeroupper")

    # Single steps

    def _vector(self, register: str, index: int) -> Mem:
        return self.unit.vector(Mem(register), index)

    def _column(self, index: int) -> Mem:
        return self._vector(SCRATCH, index)

    def _move(self, to: str | Mem, source: str | Mem) -> None:
        self.asm(self.unit.move, to, source)

    def _zero(self, *registers: str) -> None:
        for register in registers:
            self.unit.zero(register)

    def _move_up(self, out: str, current: str, below: str | Mem | None) -> None:
        """By one digit. With nothing below, a zero comes in."""
        if below:
            self.unit.move_up(out, current, below)
        else:
            self.unit.move_up(f"{out}{{{ABOVE_LOWEST}}}{{z}}", current, current)

    def _add_moved_up(self, totals: Sequence[str], parts: Sequence[str], below: str | Mem | None) -> None:
        with self.registers.borrow(1) as (moved,):
            for total, part, under in zip(totals, parts, [below, *parts], strict=False):
                self._move_up(moved, part, under)
                self.asm("vpaddq", total, total, moved)

    def _carry_once(self, count: int) -> None:
        """Each of the first columns keeps a digit, and gains the rest of the one below, which stays in `highs`."""
        for low, high in zip(self.lows[:count], self.highs, strict=False):
            self.asm("vpsrlq", high, low, NARROW_RADIX)
            self.asm("vpandq", low, low, field("mask"))
        self._add_moved_up(self.lows[:count], self.highs, None)

    # The product

    def _product(self, *, is_square: bool) -> None:
        count = self.vectors
        self._sum_half(0, is_square=is_square)
        self._add_moved_up(self.lows, self.highs, None)
        self._move(self.passed_up, self.highs[-1])
        self.asm("call", f"{self.name}_retire")

        self._sum_half(count, is_square=is_square)
        with self.registers.borrow(3) as (top, low, high):
            self._move(top, self._vector(A, count))
            self._zero(low, high)
            self.unit.add_halves(low, high, top, top if is_square else self._vector(B, count))
            self.unit.double(high)
            self._add_moved_up([*self.lows, low], [*self.highs, high], self.passed_up)
            for index, column in enumerate([*self.lows, low], count):
                self._move(self._column(index), column)
        self.asm("call", f"{self.name}_reduce")

    def _sum_half(self, first: int, *, is_square: bool) -> None:
        """Leaves the columns from vector `first` on in `lows`, but for `highs`, which belong one digit further up."""
        count, columns = self.vectors, range(first, first + self.vectors)
        # In the later half of a square's phases, a row meets the diagonal one vector further on.
        patterns = [
            [[c for c in columns if row + (row + late) * is_square <= c <= row + count] for row in range(count)]
            for late in range(1 + is_square)
        ]
        used = [column - row for row, found in enumerate(patterns[0]) for column in found]
        indices = range(max(min(used) - 1, 0), max(used) + 1)
        with self.registers.borrow(len(indices) + 1) as (digit, *registers):
            windows = dict(zip(indices, registers, strict=True))

            def add_row(row: int, targets: Sequence[int], diagonal: int | None) -> None:
                if targets:
                    self.unit.broadcast(digit, self._vector(ROW, row))
                for c in targets:
                    mask = ABOVE_DIAGONAL if c == diagonal else ""
                    self.unit.add_halves(self.lows[c - first], self.highs[c - first], digit, windows[c - row], mask)

            for index, window in windows.items():
                self._move(window, self._vector(A if is_square else B, index))
            self._zero(*self.lows, *self.highs)
            self.asm("mov", ROW, A)
            if is_square:
                self.asm("lea", TABLE, field("diagonal"))
            elif first:
                add_row(count, columns, None)
            for late, pattern in enumerate(patterns):
                with self._phases(self.span // len(patterns), registers, starts=not late):
                    if is_square:
                        self.asm("kmovw", ABOVE_DIAGONAL, Mem(TABLE).sized("word"))
                        self.asm("add", TABLE, VECTOR_SIZE)
                    for row, targets in enumerate(pattern):
                        add_row(row, targets, 2 * row + late if is_square else None)
        if is_square:
            self._finish_square(first)
        else:
            self.unit.double(*self.highs)

    @contextmanager
    def _phases(self, count: int, windows: Sequence[str], *, starts: bool) -> Iterator[None]:
        """Each phase but the very first takes the next digit of every vector, and moves the windows up by one."""
        body = self.asm.new_label()
        self.asm("mov", low32(COUNT), count)
        if starts:
            self.asm("jmp", body)
        with self.asm.count_down(low32(COUNT)):
            for window, below in reversed(list(zip(windows, [None, *windows], strict=False))):
                self._move_up(window, window, below)
            self.asm("add", ROW, self.unit.digit_size)
            self.asm.place(body)
            yield

    def _finish_square(self, first: int) -> None:
        """Doubles the sums and adds each digit's square, whose high half is doubled with its odd column."""
        with self.registers.borrow(3) as (x, *lane_maps):
            self._move(lane_maps[0], field("low_digits_twice"))
            self._move(lane_maps[1], field("high_digits_twice"))
            for index, (low, high) in enumerate(zip(self.lows, self.highs, strict=True), first):
                self.asm("vpermq", x, lane_maps[index % 2], self._vector(A, index // 2))
                self.asm("vpmadd52huq", f"{low}{{{ODD_DIGITS}}}", x, x)
                self.unit.double(low)
                self.asm("vpmadd52luq", f"{low}{{{EVEN_DIGITS}}}", x, x)
                self.asm("vpsllq", high, high, 2)

    # The reduction

    def _retire(self) -> None:
        """Stores `lows` as the start of T, the first K columns as digits."""
        count = self.row_vectors
        with self.registers.borrow(1) as (carried,):
            self._carry_once(count)
            self._move(carried, self.highs[count - 1])
            self._carry_once(count)
            self.asm("vpaddq", carried, carried, self.highs[count - 1])
            for index, low in enumerate(self.lows):
                self._move(self._column(index), low)
            self._move(self.carried_out, carried)

    def _reduce(self) -> None:
        count = self.vectors
        with self.registers.borrow(1) as (top,):
            done, again = self.asm.new_label(), self.asm.new_label()
            if self.folds > 1:
                self.asm("mov", FOLDS, self.folds)
                self.asm.place(again)
            self._fold(top)
            if self.folds > 1:
                self.asm("dec", FOLDS)
                self.asm("jz", done)
                self._move(self._column(count), top)
                for index in range(count + 1, self.row_vectors + count + 2):
                    self._load_remaining(top, index)
                    self._move(self._column(index), top)
                self.asm("call", f"{self.name}_retire")
                self.asm("jmp", again)
                self.asm.place(done)
            self._carry_once(count)
            self._add_top(top, self.highs[-1])
            for index, digits in enumerate([*self.lows, top]):
                self._move(self._vector(RESULT, index), digits)

    def _add_top(self, top: str, below: str) -> None:
        with self.registers.borrow(1) as (moved,):
            self._zero(moved)
            self._move_up(moved, moved, below)
            self.asm("vpaddq", top, top, moved)

    def _load_remaining(self, out: str, index: int) -> None:
        """That vector of T's columns from K + 1 on."""
        index += self.row_vectors
        if index < 2 * self.vectors:
            self._move(out, self._column(index + 1))
        else:
            self._zero(out)
        if index <= 2 * self.vectors:
            self.unit.move_up(out, out, self._column(index), self.span - 1)

    def _fold(self, top: str) -> None:
        """Leaves the first columns of T' in `lows` and `top`. Reads the arrays that fold.c lists, in order."""
        asm, count = self.asm, self.vectors
        with self.registers.borrow(4) as (q, carry, pairs_low, pairs_high):
            asm("mov", TABLE, field("table"))
            self._clear_lowest_column(q, carry)
            self._sum_pairs(pairs_low, pairs_high)
            for index, low in enumerate([*self.lows, top], self.row_vectors):
                self._move(low, self._vector(TABLE, index))
            self._zero(*self.highs)
            asm("add", TABLE, (self.row_vectors + count + 1) * VECTOR_SIZE)
            self._add_rows()
            with self.registers.borrow(1) as (spare,):
                for index, (low, high) in enumerate(zip(self.lows, self.highs, strict=True)):
                    self._move(spare, self._vector(TABLE, index))
                    self.unit.add_halves(low, high, q, spare)
                    self._load_remaining(spare, index)
                    asm("vpsubq", spare, spare, pairs_low)
                    asm("vpaddq", low, low, spare)
                    asm("vpsubq", high, high, pairs_high)
                    self.unit.double(high)
                self._load_remaining(spare, count)
                asm("vpaddq", top, top, spare)
            self._add_moved_up(self.lows, self.highs, carry)
            self._add_top(top, self.highs[-1])

    def _clear_lowest_column(self, q: str, carry: str) -> None:
        """The table's rows lack their lowest digits, so column K is summed here, across the lanes."""
        asm, unit = self.asm, self.unit
        low, t, spare = self.lows[0], self.highs[0], self.highs[1]
        self._zero(low, carry, q)
        for index in range(self.row_vectors):
            self._move(t, self._column(index))
            self.unit.add_halves(low, carry, t, self._vector(TABLE, index))
        for total in (low, carry):
            unit.sum_digits(total, spare)
        unit.broadcast(t, self._column(self.row_vectors))
        unit.broadcast(spare, self.carried_out + (VECTOR_SIZE - unit.digit_size))
        asm("vpaddq", t, t, spare)
        asm("vpaddq", low, low, t)
        unit.clear_column(q, carry, low, carry)

    def _sum_pairs(self, low: str, high: str) -> None:
        """The halves of the sum of t_i t_j, in every lane."""
        partner, (half, is_odd) = self.highs[0], divmod(self.row_vectors, 2)
        self._zero(low, high)
        for index in range(half + is_odd):
            if index < half:
                self._move(partner, self._column(index + half + is_odd))
            else:
                self._zero(partner)
            if is_odd:
                self.unit.move_up(partner, partner, self._column(index + half), self.span // 2)
            self.unit.add_halves(low, high, partner, self._column(index))
        for total in (low, high):
            self.unit.sum_digits(total, partner)

    def _add_rows(self) -> None:
        asm, unit = self.asm, self.unit
        pairs, pair_size, each_turn = self.row_vectors * self.span // 2, 2 * self.vectors * VECTOR_SIZE, 2
        asm("mov", ROW, SCRATCH)
        asm("mov", low32(COUNT), pairs // each_turn)
        with self.registers.borrow(4) as (t_i, t_j, left, right), asm.count_down(low32(COUNT)):
            for pair in range(each_turn):
                unit.broadcast(t_i, Mem(ROW, pair * unit.digit_size))
                unit.broadcast(t_j, Mem(ROW, (pair + pairs) * unit.digit_size))
                for index, (low, high) in enumerate(zip(self.lows, self.highs, strict=True)):
                    asm("vpaddq", left, t_j, self._vector(TABLE, index) + pair * pair_size)
                    asm("vpaddq", right, t_i, self._vector(TABLE, self.vectors + index) + pair * pair_size)
                    self.unit.add_halves(low, high, left, right)
            asm("add", ROW, each_turn * unit.digit_size)
            asm("add", TABLE, each_turn * pair_size)
