"""Strips whose upper products come from NEON while the scalar multiplier makes the lower ones.

With W = 2^32, a = a0 + a1 W and x likewise, two lanes each compute

    p0 = a0 x0,   p1 = a1 x0 + p0 / W,   p2 = a0 x1 + p1 mod W,
    low = p0 mod W + (p2 mod W) W,   high = a1 x1 + p1 / W + p2 / W.

Each is at most (W - 1)^2 + 2 (W - 1), which fits. NEON runs half a row ahead: it makes the high halves while the
scalar unit adds the low ones, and the next row's low halves while that adds the high ones.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from gen.aarch64.asm import LIMB, Assembly, Block, Operand, Step
from gen.aarch64.strips import Strip, T
from gen.registers import Registers

# The quotient's next digit depends on the lowest two products, which must not wait for NEON.
SCALAR_PRODUCTS = 2
NARROWEST = SCALAR_PRODUCTS + 2


@dataclass(frozen=True)
class Pair:
    """The vector registers for two limbs of the strip. ld2 needs the first two to be neighbours."""

    a0: str
    a1: str
    low: str
    p1: str
    p2: str
    high: str


def vector(mnemonic: str, *operands: str) -> Step:
    return Step(mnemonic, (), (), operands)


def interleave(scalar: list[Step], vectors: list[Step]) -> list[Step]:
    """Spreads both evenly, each in its own order."""
    placed = [((i + 1) / len(steps), step) for steps in (vectors, scalar) for i, step in enumerate(steps)]
    return [step for _, step in sorted(placed, key=lambda pair: pair[0])]


class MixedStrip(Strip):
    family = "mixed"

    def __init__(self, asm: Assembly, width: int, arguments: int) -> None:
        super().__init__(asm, width, arguments)
        count = (width - SCALAR_PRODUCTS) // 2
        self.scalars = width - 2 * count
        # v8 to v15 belong to the caller.
        vectors = Registers(f"v{i}" for i in chain(range(8), range(16, 32)))
        self.digit, self.zero = vectors.take_many(2)
        self.pairs = [Pair(*vectors.take_many(6)) for _ in range(count)]
        self.next_x = self.pool.take()
        asm("movi", f"{self.zero}.2d", 0)

    def load_kept(self, pointer: str) -> None:
        super().load_kept(pointer)
        for i, pair in enumerate(self.pairs):
            self.asm("add", self.x, pointer, LIMB * (self.scalars + 2 * i))
            self.asm("ld2", f"{{{pair.a0}.2s, {pair.a1}.2s}}", f"[{self.x}]")

    def _in_turn(self, steps_of: Callable[[Pair], list[Step]], pairs: list[Pair] | None = None) -> list[Step]:
        return [step for steps in zip(*map(steps_of, pairs or self.pairs), strict=True) for step in steps]

    def _make_lows(self, pair: Pair) -> list[Step]:
        x0, x1, zero = f"{self.digit}.s[0]", f"{self.digit}.s[1]", f"{self.zero}.4s"
        return [
            vector("umull", f"{pair.low}.2d", f"{pair.a0}.2s", x0),
            vector("trn2", f"{pair.p1}.4s", f"{pair.low}.4s", zero),
            vector("umlal", f"{pair.p1}.2d", f"{pair.a1}.2s", x0),
            vector("trn1", f"{pair.p2}.4s", f"{pair.p1}.4s", zero),
            vector("umlal", f"{pair.p2}.2d", f"{pair.a0}.2s", x1),
            vector("trn1", f"{pair.low}.4s", f"{pair.low}.4s", f"{pair.p2}.4s"),
        ]

    def _make_highs(self, pair: Pair) -> list[Step]:
        return [
            vector("trn2", f"{pair.high}.4s", f"{pair.p1}.4s", f"{self.zero}.4s"),
            vector("umlal", f"{pair.high}.2d", f"{pair.a1}.2s", f"{self.digit}.s[1]"),
            vector("usra", f"{pair.high}.2d", f"{pair.p2}.2d", "32"),
        ]

    def _mixed_halves(self, code: Block, mnemonic: str, x: str, width: int) -> Iterator[Operand]:
        pairs = self._pairs_within(width)
        yield from self.halves(code, mnemonic, x, min(self.scalars, width))
        for register in (pair.low if mnemonic == "mul" else pair.high for pair in pairs):
            yield from (code("umov", rest=f"{register}.d[{lane}]") for lane in (0, 1))
        yield from (code(mnemonic, limb, x) for limb in self.kept[self.scalars + 2 * len(pairs) : width])

    def _pairs_within(self, width: int) -> list[Pair]:
        return self.pairs[: max(width - self.scalars, 0) // 2]

    def triangle(self) -> None:
        """Its rows' factors are known from the start, so the core can run NEON ahead by itself."""
        for i, x in enumerate(self.kept[1:], 1):
            code = Block()
            if pairs := self._pairs_within(i):
                code.effect("fmov", f"d{self.digit[1:]}", x)
                code.steps += self._in_turn(self._make_lows, pairs) + self._in_turn(self._make_highs, pairs)
            top = self.add_lows(code, self._mixed_halves(code, "mul", x, i), i)
            self.add_highs(code, self._mixed_halves(code, "umulh", x, i), top, i, adds_t=True)
            # A lane must not be read before the vector step that the scheduler cannot see write it.
            code.emit(self.asm, self.pool, lead=0)

    def _first_lows(self) -> None:
        for step in self._in_turn(self._make_lows):
            self.asm(step.mnemonic, *step.rest)

    def _pipelined_row(self, adds_t: bool, fetch: Callable[[Block], None] | None) -> None:
        """`fetch` puts the next x in next_x and in the vector register, once the sum's lowest limb is final."""
        first, second = Block(), Block()
        top = self.add_lows(first, self._mixed_halves(first, "mul", self.x, self.width), self.width)
        highs = self._mixed_halves(second, "umulh", self.x, self.width)
        self.add_highs(second, highs, top, self.width, adds_t)
        whole = Block()
        whole.steps = interleave(first.scheduled(), self._in_turn(self._make_highs))
        rest = second.scheduled()
        if fetch:
            lowest = next(i for i, step in enumerate(rest) if self.total[0] in step.writes) + 1
            whole.steps += rest[:lowest]
            fetch(whole)
            rest = interleave(rest[lowest:], self._in_turn(self._make_lows))
        whole.steps += rest
        if fetch:
            whole("mov", self.next_x, into=self.x)
        whole.emit(self.asm, self.pool, lead=0)

    def _pipelined_rows(self, adds_t: bool, count: str, fetch: Callable[[Block, str], None]) -> None:
        """For at least one row. The last fetches nothing."""
        self.straight(lambda code: fetch(code, self.x))
        self._first_lows()
        self.asm("sub", count, count, 1)
        with self.asm.count_down(count, may_be_zero=True):
            self._pipelined_row(adds_t, lambda code: fetch(code, self.next_x))
        self._pipelined_row(adds_t, None)

    def rows(self, pointer: str, count: str) -> None:
        def fetch(code: Block, x: str) -> None:
            code.effect("ldr", f"d{self.digit[1:]}", rest=f"[{pointer}]")
            code("ldr", into=x, rest=f"[{pointer}], {LIMB}")

        end = self.asm.new_label()
        self.asm("cbz", count, end)
        self._pipelined_rows(True, count, fetch)
        self.asm.place(end)

    def quotient_rows(self, inverse: str, count: str) -> None:
        def fetch(code: Block, x: str) -> None:
            code("mul", self.total[0], inverse, into=x)
            code.effect("fmov", f"d{self.digit[1:]}", x)
            code.effect("str", x, rest=f"[{T}], {LIMB}")

        self._pipelined_rows(False, count, fetch)
