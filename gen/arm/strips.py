"""The members of mlane_strip, on umaal. A strip of w limbs stays in registers, and so do w limbs of the running sum.

umaal gives (high, low) = a x + low + high, which is at most B^2 - 1. In a row, each takes the high limb of the one
before and the next limb of the sum, so the sum moves down a limb with no flags and no moves.
"""

from gen.arm.asm import ARGUMENTS, CALLEE_SAVED, LIMB, Assembly, listed
from gen.banners import DIAGONAL, STRIPS

WIDEST = 4
T, SOURCE = ARGUMENTS[:2]
X, LOW = "ip", "lr"


class Strip:
    def __init__(self, asm: Assembly, width: int) -> None:
        self.asm = asm
        self.width = width
        self.saved = CALLEE_SAVED[: 2 * width]
        self.kept, self.total = self.saved[:width], self.saved[width:]

    def _row(self, x: str, width: int) -> None:
        """LOW comes in as a limb to add, and goes out as the lowest limb."""
        for below, limb, factor in zip((LOW, *self.total), self.total, self.kept[:width], strict=False):
            self.asm("umaal", below, limb, factor, x)

    def _row_through_t(self, x: str, width: int) -> None:
        self.asm("ldr", LOW, f"[{T}]")
        self._row(x, width)
        self.asm("str", LOW, f"[{T}], #{LIMB}")

    def _rows(self, pointer: str, count: str) -> None:
        with self.asm.count_down(count, keeps_carry=False):
            self.asm("ldr", X, f"[{pointer}], #{LIMB}")
            self._row_through_t(X, self.width)

    def _start(self) -> None:
        self.asm("ldm", f"{SOURCE}!", listed(self.kept))
        for limb in self.total:
            self.asm("mov", limb, "#0")

    def add_product(self) -> None:
        self._start()
        self._rows(*ARGUMENTS[2:])
        self.asm("stm", T, listed(self.total))

    def add_triangle(self) -> None:
        self._start()
        for i in range(1, self.width):
            self._row_through_t(self.kept[i], i)
        self._rows(SOURCE, ARGUMENTS[2])
        self.asm("stm", T, listed(self.total))

    def clear(self) -> None:
        asm, (count, inverse) = self.asm, ARGUMENTS[2:]
        asm("ldm", f"{SOURCE}!", listed(self.kept))
        asm("ldm", T, listed(self.total))
        for _ in range(self.width):
            asm("mul", X, self.total[0], inverse)
            asm("mov", LOW, "#0")
            self._row(X, self.width)
            asm("str", X, f"[{T}], #{LIMB}")
        asm("ldmdb", T, listed(self.kept))
        self._rows(SOURCE, count)
        asm("ldr", X, f"[sp, #{LIMB * (len(self.saved) + 1)}]")
        asm("ldm", T, listed(self.kept))
        asm("cmp", X, "#1")
        for limb, held in zip(self.total, self.kept, strict=True):
            asm("adcs", limb, limb, held)
        asm("stm", T, listed(self.total))
        asm.carry_into(ARGUMENTS[0])


def add_diagonal(asm: Assembly, name: str) -> None:
    """The flags double, and umaal adds: (carry, low) = a^2 + low + carry, then (carry, high) = high + carry."""
    low, high, carry, zero = CALLEE_SAVED[:4]
    with asm.function(name, CALLEE_SAVED[:4], DIAGONAL):
        asm("mov", zero, "#0")
        asm("adds", carry, zero, zero)
        with asm.count_down(ARGUMENTS[2], keeps_carry=True):
            asm("ldr", X, f"[{SOURCE}], #{LIMB}")
            asm("ldm", T, listed([low, high]))
            asm("adcs", low, low, low)
            asm("adcs", high, high, high)
            asm("umaal", low, carry, X, X)
            asm("umaal", high, carry, zero, zero)
            asm("stm", f"{T}!", listed([low, high]))


def generate() -> str:
    asm = Assembly()
    names = ["mlane_add_diagonal"]
    add_diagonal(asm, names[0])
    for width in range(1, WIDEST + 1):
        strip = Strip(asm, width)
        for write in (strip.add_product, strip.add_triangle, strip.clear):
            names.append(f"mlane_scalar_{write.__name__}_{width}")
            with asm.function(names[-1], strip.saved, STRIPS[write.__name__]):
                write()
    asm.table("mlane_scalar_strips", names)
    return asm.text()
