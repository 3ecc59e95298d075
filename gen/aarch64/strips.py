"""The members of mlane_strip. A strip of w limbs stays in registers, and so do w limbs of the running sum.

A row is sum + strip x + t, for limbs x and t, which is at most B^(w + 1) - 1. The low halves of its products go in
with one carry chain. A second adds t and the high halves, retires the lowest limb and moves the others down.
"""

from collections.abc import Callable, Iterator, Sequence

from gen.aarch64.asm import ARGUMENTS, LIMB, ZERO, Assembly, Block, Operand, free_registers
from gen.banners import DIAGONAL, STRIPS

WIDEST = 8
T, SOURCE = ARGUMENTS[:2]


class Strip:
    """In scalar registers alone."""

    family = "scalar"

    def __init__(self, asm: Assembly, width: int, arguments: int) -> None:
        self.asm = asm
        self.width = width
        self.pool = free_registers(arguments)
        self.x = self.pool.take()
        self.total = self.pool.take_many(width)
        self.kept = self.pool.take_many(width)

    def straight(self, write: Callable[[Block], object]) -> None:
        code = Block()
        write(code)
        code.emit(self.asm, self.pool)

    def load_kept(self, pointer: str) -> None:
        self.straight(lambda code: code.load(pointer, 0, self.width, self.kept))

    def halves(self, code: Block, mnemonic: str, x: str, width: int) -> Iterator[Operand]:
        return (code(mnemonic, limb, x) for limb in self.kept[:width])

    def add_lows(self, code: Block, lows: Iterator[Operand], width: int) -> Operand:
        """Returns the carry."""
        for i, (limb, low) in enumerate(zip(self.total[:width], lows, strict=True)):
            code("adcs" if i else "adds", limb, low, into=limb)
        return code("adc", ZERO, ZERO)

    def add_highs(self, code: Block, highs: Iterator[Operand], top: Operand, width: int, adds_t: bool) -> None:
        """Without t the lowest limb is dropped, since a quotient digit has cleared it."""
        if adds_t:
            code.effect("str", code("adds", self.total[0], code("ldr", rest=f"[{T}]")), rest=f"[{T}], {LIMB}")
        above: Sequence[Operand] = [*self.total[1:width], top]
        for i, (limb, high) in enumerate(zip(above, highs, strict=True)):
            code("adcs" if i or adds_t else "adds", limb, high, into=self.total[i])

    def row(self, code: Block, x: str, width: int, adds_t: bool = True) -> None:
        top = self.add_lows(code, self.halves(code, "mul", x, width), width)
        self.add_highs(code, self.halves(code, "umulh", x, width), top, width, adds_t)

    def rows(self, pointer: str, count: str) -> None:
        with self.asm.count_down(count, may_be_zero=True):
            self.asm("ldr", self.x, f"[{pointer}], {LIMB}")
            self.straight(lambda code: self.row(code, self.x, self.width))

    def quotient_rows(self, inverse: str, count: str) -> None:
        """Leaves the digits in t."""
        with self.asm.count_down(count):
            self.asm("mul", self.x, self.total[0], inverse)
            self.asm("str", self.x, f"[{T}], {LIMB}")
            self.straight(lambda code: self.row(code, self.x, self.width, adds_t=False))

    def triangle(self) -> None:
        """The row of each limb of the strip against those below it."""
        code = Block()
        for i in range(1, self.width):
            self.row(code, self.kept[i], i)
        code.emit(self.asm, self.pool)

    def start(self) -> None:
        self.load_kept(SOURCE)
        for limb in self.total:
            self.asm("mov", limb, ZERO)

    def store_total(self) -> None:
        self.straight(lambda code: code.store(T, 0, self.total))


def add_product(kind: type[Strip], asm: Assembly, width: int) -> None:
    strip = kind(asm, width, 4)
    strip.start()
    strip.rows(*ARGUMENTS[2:4])
    strip.store_total()


def add_triangle(kind: type[Strip], asm: Assembly, width: int) -> None:
    strip = kind(asm, width, 3)
    strip.start()
    asm("add", SOURCE, SOURCE, LIMB * width)
    strip.triangle()
    strip.rows(SOURCE, ARGUMENTS[2])
    strip.store_total()


def clear(kind: type[Strip], asm: Assembly, width: int) -> None:
    strip = kind(asm, width, 5)
    count, inverse, carry = ARGUMENTS[2:5]
    strip.load_kept(SOURCE)
    strip.straight(lambda code: code.load(T, 0, width, strip.total))
    with strip.pool.borrow(1) as (spare,):
        asm("mov", spare, width)
        strip.quotient_rows(inverse, spare)
        asm("sub", spare, T, LIMB * width)
        strip.load_kept(spare)
    asm("add", SOURCE, SOURCE, LIMB * width)
    strip.rows(SOURCE, count)
    strip.straight(lambda code: code.load(T, 0, width, strip.kept))
    asm("cmp", carry, 1)
    for limb, held in zip(strip.total, strip.kept, strict=True):
        asm("adcs", limb, limb, held)
    strip.store_total()
    asm("cset", ARGUMENTS[0], "cs")


def add_diagonal(asm: Assembly) -> None:
    pool = free_registers(3)
    below = pool.take()
    asm("adds", below, ZERO, ZERO)
    with asm.count_down(ARGUMENTS[2]):
        code = Block()
        limb = code("ldr", rest=f"[{SOURCE}], {LIMB}")
        low, high = code.load(T, 0, 2)
        square = [code("mul", limb, limb), code("umulh", limb, limb)]
        doubled = [code("extr", low, below, rest="63"), code("extr", high, low, rest="63")]
        code("mov", high, into=below)
        code.effect(
            "stp", *(code("adcs", *pair) for pair in zip(doubled, square, strict=True)), rest=f"[{T}], {2 * LIMB}"
        )
        code.emit(asm, pool, lead=0)


def generate(kinds: dict[type[Strip], int]) -> str:
    """Each kind comes with its narrowest width; below that, its table has the first kind's functions."""
    asm = Assembly()
    diagonal = "mlane_add_diagonal"
    with asm.function(diagonal, DIAGONAL):
        add_diagonal(asm)
    for kind, narrowest in kinds.items():
        names = [diagonal]
        for width in range(1, WIDEST + 1):
            for write in (add_product, add_triangle, clear):
                names.append(f"mlane_{kind.family if width >= narrowest else Strip.family}_{write.__name__}_{width}")
                if width >= narrowest:
                    with asm.function(names[-1], STRIPS[write.__name__]):
                        write(kind, asm, width)
        asm.table(f"mlane_{kind.family}_strips", names)
    return asm.text()
