"""Product scanning on umac, umac2 and shacr: Comba's product and square, FIPS, and KCM's reduction.

src/kernel/limbs/columns.inc has the formulas. A column of 256 products and the carry from the one before is at most
256 (B - 1)^2 + 2^40 + B < 2^72, so it fits the accumulator; the kernels' largest sizes follow from that.

A column's products are x[last - k] y[k], for k from 0 to `last`. In the lower half of the columns `last` grows; in
the upper half it shrinks, and x and y move up.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gen.banners import banner
from gen.registers import Registers
from gen.sparc.asm import LIMB, ZERO, Assembly


class Factors(NamedTuple):
    x: str
    y: str
    twice: bool = False


class Columns:
    """One function. Counts and indices are in bytes. A loop takes `unroll` products of each pair of factors a turn."""

    def __init__(self, asm: Assembly, unroll: int, arguments: str) -> None:
        self.asm = asm
        self.unroll = unroll
        names = arguments.split()
        self.argument = {name: f"%i{i}" for i, name in enumerate(names)}
        spare = [f"%i{i}" for i in range(len(names), 6)]
        self.pool = Registers(
            [*(f"%l{i}" for i in range(8)), *(f"%o{i}" for i in (0, 1, 2, 3, 4, 5, 7)), "%g1", *spare]
        )
        self.last, self.down, self.up, self.p, self.q = self.pool.take_many(5)
        self.size = self.argument["n"]
        for register in ("%y", "%asr18", "%asr20"):
            asm("wr", ZERO, ZERO, register)
        asm("sll", self.size, 2, self.size)

    def copy(self, register: str, offset: int = 0) -> str:
        made = self.pool.take()
        self.asm("add", register, offset, made)
        return made

    def _unrolled_turns(self, pairs: Sequence[Factors]) -> None:
        """As many as fit. Each product's loads start before the product before it, so that nothing waits."""
        asm, span, end = self.asm, LIMB * self.unroll, self.asm.new_label()
        asm("subcc", self.down, span - LIMB, ZERO)
        asm("bl", end)
        with self.pool.borrow(3) as (x_at, y_at, other):
            asm("nop")
            top = asm.here()
            turn, waiting = [self.p, other], None
            for x, y, twice in pairs:
                asm("add", x, self.down, x_at)
                asm("add", y, self.up, y_at)
                for k in range(self.unroll):
                    turn.reverse()
                    asm("ld", f"[{x_at} + {-LIMB * k}]", turn[0])
                    if waiting:
                        asm.accumulate(*waiting)
                    asm("ld", f"[{y_at} + {LIMB * k}]", self.q)
                    waiting = Factors(turn[0], self.q, twice)
            assert waiting
            asm("sub", self.down, span, self.down)
            asm("subcc", self.down, span - LIMB, ZERO)
            asm.accumulate(*waiting)
            asm("bge", top)
            asm("add", self.up, span, self.up)
        asm.place(end)

    def products(self, pairs: Sequence[Factors], last: str, may_be_empty: bool, goes_on: bool = False) -> None:
        """For one pair of factors, the loop is the paper's Figure 3. One that `goes_on` starts where y stopped."""
        asm, end = self.asm, self.asm.new_label()
        asm("orcc", last, ZERO, self.down)
        if may_be_empty:
            asm("bl", end)
        asm(*(("nop",) if goes_on else ("clr", self.up)))
        if self.unroll > 1:
            self._unrolled_turns(pairs)
            asm("tst", self.down)
            asm("bl", end)
            asm("nop")
        top = asm.here()
        with self.pool.borrow(len(pairs) - 1) as others:
            for i, ((x, y, _), p) in enumerate(zip(pairs, [self.p, *others], strict=True)):
                asm("ld", f"[{x} + {self.down}]", p)
                if i:
                    asm.accumulate(self.p, self.q, pairs[0].twice)
                asm("ld", f"[{y} + {self.up}]", self.q)
            asm("subcc", self.down, LIMB, self.down)
            asm.accumulate(p, self.q, pairs[-1].twice)
        asm("bge", top)
        asm("add", self.up, LIMB, self.up)
        asm.place(end)

    def square_products(self, a: str, last: str, fused: Factors | None = None) -> None:
        """Those of a with itself: each pair once and doubled, and the middle one where `last` is even. A `fused`
        column, which ends at the function's own `last`, shares that loop as far as it goes."""
        asm, end = self.asm, self.asm.new_label()
        with self.pool.borrow(2) as (half, upper):
            asm("srl", last, 3, half)
            asm("sll", half, 2, half)
            asm("add", a, half, upper)
            asm("andcc", last, LIMB, ZERO)
            asm("bne", end)
            asm("ld", f"[{upper}]", self.p)
            asm("sub", half, LIMB, half)
            asm.accumulate(self.p, self.p)
            asm.place(end)
            asm("add", upper, LIMB, upper)
            if not fused:
                self.products([Factors(upper, a, twice=True)], half, may_be_empty=True)
                return
            with self.pool.borrow(1) as (x,):
                asm("sub", self.last, half, x)
                asm("add", fused.x, x, x)
                self.products([Factors(upper, a, twice=True), Factors(x, fused.y)], half, may_be_empty=True)
            asm("sub", self.last, self.up, half)
            self.products([fused], half, may_be_empty=True, goes_on=True)

    def add_next_limb(self, pointer: str) -> None:
        self.asm("ld", f"[{pointer}]", self.p)
        self.asm("mov", 1, self.q)
        self.asm.accumulate(self.p, self.q)
        self.asm("add", pointer, LIMB, pointer)

    def retire(self, out: str) -> None:
        self.asm.shift_out(self.p)
        self.asm("st", self.p, f"[{out}]")
        self.asm("add", out, LIMB, out)

    @contextmanager
    def lower_half(self, first: int) -> Iterator[None]:
        """n columns, with `last` from `first` up. Then `last` is n - 2."""
        asm = self.asm
        asm("add", self.size, LIMB * (first - 1), self.size)
        asm("mov", LIMB * first, self.last)
        top = asm.here()
        yield
        asm("cmp", self.last, self.size)
        asm("bne", top)
        asm("add", self.last, LIMB, self.last)
        asm("sub", self.size, LIMB * (first + 1), self.last)

    @contextmanager
    def upper_half(self, moving: Sequence[str]) -> Iterator[None]:
        """n - 1 columns, before each of which the `moving` pointers go up a limb."""
        asm, end = self.asm, self.asm.new_label()
        asm("tst", self.last)
        asm("bl", end)
        asm("nop")
        top = asm.here()
        for pointer in moving:
            asm("add", pointer, LIMB, pointer)
        yield
        asm("tst", self.last)
        asm("bne", top)
        asm("sub", self.last, LIMB, self.last)
        asm.place(end)


def comba(c: Columns, add_column: Callable[[], None], moving: Sequence[str]) -> None:
    for half in (c.lower_half(0), c.upper_half(moving)):
        with half:
            add_column()
            c.retire(c.argument["r"])
    c.retire(c.argument["r"])


def comba_mul(c: Columns) -> None:
    a, b = c.argument["a"], c.argument["b"]
    comba(c, lambda: c.products([Factors(a, b)], c.last, may_be_empty=False), [a, b])


def comba_sqr(c: Columns) -> None:
    a = c.argument["a"]
    comba(c, lambda: c.square_products(a, c.last), [a])


def divide_by_r(c: Columns, add_column: Callable[[Factors, bool], None], moving: Sequence[str], y: str = "") -> None:
    """`add_column` gets the factors z and m, and hears whether the column is a lower one. There, column i has the
    products z[j] m[i - j] for j < i, so `last` is i - 1 and m starts at its second limb, and so does any other `y`."""
    asm, z, m = c.asm, c.argument["z"], c.argument["m"]
    out, m0 = c.copy(z), c.pool.take()
    asm("ld", f"[{m}]", m0)
    ys = [m, y] if y else [m]
    for pointer in ys:
        asm("add", pointer, LIMB, pointer)
    with c.lower_half(-1):
        add_column(Factors(z, m), True)
        # umul overwrites %y, which is part of the accumulator. A write to %y may take three instructions to land.
        asm("rd", "%asr18", c.p)
        asm("rd", "%y", c.q)
        asm("umul", c.p, c.argument["inverse"], c.p)
        asm("wr", c.q, ZERO, "%y")
        asm("st", c.p, f"[{out}]")
        asm("add", out, LIMB, out)
        asm("nop")
        asm.accumulate(c.p, m0)
        asm.shift_out(ZERO)
    asm("mov", z, out)
    for pointer in ys:
        asm("sub", pointer, LIMB, pointer)
    with c.upper_half([*moving, z, *ys]):
        add_column(Factors(z, m), False)
        c.retire(out)
    if "t" in c.argument:
        c.add_next_limb(c.argument["t"])
    c.retire(out)
    asm.shift_out("%i0")


def fips_mul(c: Columns) -> None:
    a, b = c.argument["a"], c.argument["b"]
    a_i, b0 = c.copy(a, LIMB), c.pool.take()
    c.asm("ld", f"[{b}]", b0)

    def add_column(quotient: Factors, is_lower: bool) -> None:
        c.products([Factors(a, b), quotient], c.last, may_be_empty=is_lower)
        if is_lower:
            c.asm("ld", f"[{a_i} + {c.last}]", c.p)
            c.asm.accumulate(c.p, b0)

    divide_by_r(c, add_column, [a], b)


def fips_sqr(c: Columns) -> None:
    a, last = c.argument["a"], c.pool.take()

    def add_column(quotient: Factors, is_lower: bool) -> None:
        if is_lower:
            c.asm("add", c.last, LIMB, last)
        c.square_products(a, last if is_lower else c.last, quotient)

    divide_by_r(c, add_column, [a])


def reduce(c: Columns) -> None:
    def add_column(quotient: Factors, is_lower: bool) -> None:
        c.products([quotient], c.last, may_be_empty=is_lower)
        c.add_next_limb(c.argument["t"])

    divide_by_r(c, add_column, [])


QUOTIENT = "z and the returned bit = ({} + q m) / R"
FUNCTIONS = {
    comba_mul: ("r = a b", "r a n b"),
    comba_sqr: ("r = a^2", "r a n"),
    fips_mul: (QUOTIENT.format("a b"), "z a m n inverse b"),
    fips_sqr: (QUOTIENT.format("a^2"), "z a m n inverse"),
    reduce: (QUOTIENT.format("t"), "z t m n inverse"),
}


def generate(unroll: int = 1) -> str:
    asm = Assembly()
    for write, (formula, arguments) in FUNCTIONS.items():
        with asm.function(f"mlane_cis_{write.__name__}", banner(formula, arguments.replace(" ", ", "))):
            write(Columns(asm, unroll, arguments))
    return asm.text()
