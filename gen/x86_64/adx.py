"""Scalar kernels on mulx, adcx and adox, which keep two carry chains going at once. B = 2^64.

All of it is rows: sum += digit * number. With the sum below B^n the result is below B^(n + 1), so both chains end
in the row's top limb and nothing carries out of that. The Montgomery product is separated: t = a b, then n rows
that each clear one limb of t. For a, b < m they leave less than 2m, and one masked subtraction finishes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from gen.banners import OPERATIONS, banner
from gen.registers import Registers
from gen.x86_64.asm import ARGUMENTS, CALLEE_SAVED, CALLER_SAVED, Assembly, Mem, low32

LIMB = 8
# Up to this many limbs, a row's whole sum fits the registers.
MAX_FIXED = 10
# Of mlane_limb_state.
STATE_OFFSETS = {"negated_inverse": 0, "inverse_high": 8, "limbs": 16, "modulus": 56}
DIGIT = "rdx"  # mulx's hidden operand


def field(state: str, name: str) -> Mem:
    return Mem(state, STATE_OFFSETS[name])


def limbs(array: Mem, count: int) -> list[Mem]:
    return [array + LIMB * i for i in range(count)]


def clear_flags(asm: Assembly, spare: str) -> None:
    asm("xor", low32(spare), low32(spare))


class FixedSize:
    """Straight-line code for n limbs. `columns` maps the limbs of the running sum to their registers."""

    def __init__(self, asm: Assembly, n: int) -> None:
        self.asm = asm
        self.n = n
        self.name = f"mlane_adx_limbs{n}"
        self.columns: dict[int, str] = {}
        names = [name for name in CALLER_SAVED + CALLEE_SAVED if name != DIGIT]
        # A row needs the sum, the two halves of a product and two pointers. Spare registers keep limbs that the next
        # step waits for out of memory.
        self.usable = names[: max(2 * n + 4, len(CALLER_SAVED) - 1)]
        self.spare = len(self.usable) - (n + 4)
        self.pool = Registers(self.usable)
        self.scratch = self.pool.take(ARGUMENTS[4])
        self.t = limbs(Mem(self.scratch), 2 * n)

    def _spill(self, column: int) -> None:
        self.asm("mov", self.t[column], self.columns[column])
        self._drop(column)

    def _drop(self, column: int) -> None:
        self.pool.give(self.columns.pop(column))

    def _row(self, first: int, number: Sequence[Mem], retire: Callable[[int], None] | None = None) -> None:
        """Adds DIGIT * number from column `first` up. `retire` gets that column as soon as it is final."""
        asm, columns = self.asm, self.columns
        with self.pool.borrow(2) as (low, high):
            clear_flags(asm, low)
            uses_overflow = False
            for column, operand in enumerate(number, first):
                new = [i for i in (column, column + 1) if i not in columns]
                columns.update((i, self.pool.take()) for i in new)
                asm("mulx", columns[column + 1] if new else high, columns[column] if column in new else low, operand)
                if column not in new:
                    asm("adcx", columns[column], low)
                if not new:
                    asm("adox", columns[column + 1], high)
                    uses_overflow = True
                if retire and column == first:
                    retire(column)
            top = columns[first + len(number)]
            if uses_overflow:
                asm("mov", low32(low), 0)
                asm("adox", top, low)
            asm("adc", top, 0)

    def _product(self, a: str, b_slot: Mem) -> None:
        self.asm.comment("t = a b")
        for i in range(self.n):
            self.asm("mov", DIGIT, b_slot)
            self.asm("mov", DIGIT, Mem(DIGIT, LIMB * i))
            self._row(i, limbs(Mem(a), self.n), self._spill if i >= self.spare - 1 else None)
        for column in range(self.n, 2 * self.n):
            self._spill(column)
        self.pool.give(a)

    def _square(self, a: str) -> None:
        asm, n, digits = self.asm, self.n, limbs(Mem(a), self.n)
        for i in range(n - 1):
            asm("mov", DIGIT, digits[i])
            self._row(2 * i + 1, digits[i + 1 :])
            for column in (2 * i + 1, 2 * i + 2):
                if column >= n or i >= self.spare:
                    self._spill(column)
        asm.comment("CF doubles the products above the diagonal, and OF adds the diagonal")
        with self.pool.borrow(2) as halves:
            clear_flags(asm, halves[0])
            for column in range(2 * n):
                if column % 2 == 0:
                    asm("mov", DIGIT, digits[column // 2])
                    asm("mulx", halves[1], halves[0], DIGIT)
                if column not in self.columns:
                    self.columns[column] = self.pool.take()
                    source = self.t[column] if 0 < column < 2 * n - 1 else 0 if column else halves[0]
                    asm("mov", self.columns[column], source)
                value = self.columns[column]
                if column:
                    asm("adcx", value, value)
                    asm("adox", value, halves[column % 2])
                if column >= min(n, len(self.usable) - 5):
                    self._spill(column)
        self.pool.give(a)

    def _quotient_limb(self, i: int, state: str) -> None:
        """Into DIGIT. They are made in pairs, so that only every other row waits for the one before.

        The second waits in t[0], which a register has taken over.
        """
        asm, inverse = self.asm, field(state, "negated_inverse")
        if i % 2:
            asm("mov", DIGIT, self.t[0])
        elif i + 1 == self.n:
            asm("mov", DIGIT, inverse)
            asm("imul", DIGIT, self.columns[i])
        else:
            with self.pool.borrow(2) as (second, cross):
                asm("mov", DIGIT, self.columns[i])
                asm("mov", cross, field(state, "inverse_high"))
                asm("imul", cross, DIGIT)
                asm("mulx", second, DIGIT, inverse)
                asm("add", second, cross)
                asm("mov", cross, inverse)
                asm("imul", cross, self.columns[i + 1])
                asm("add", second, cross)
                asm("mov", self.t[0], second)

    def _reduce(self, state_slot: Mem, result_slot: Mem) -> None:
        """What `columns` does not hold of t is in scratch."""
        asm, n = self.asm, self.n
        asm.comment("each row clears one limb of t")
        for column in range(len(self.columns), n):
            self.columns[column] = self.pool.take()
            asm("mov", self.columns[column], self.t[column])
        with self.pool.borrow(1) as (state,):
            asm("mov", state, state_slot)
            modulus = limbs(field(state, "modulus"), n)
            for i in range(n):
                self._quotient_limb(i, state)
                self._row(i, modulus, self._drop)
            with self.pool.borrow(2) as (result, top), self.pool.borrow(min(n, self.spare)) as spares:
                values, out = [self.columns[n + i] for i in range(n)], limbs(Mem(result), n)
                copies: list[Mem | str] = [*out[: n - len(spares)], *spares]
                asm.comment("add the high half of t, and take m off if that leaves no borrow")
                asm("mov", result, result_slot)
                clear_flags(asm, top)
                for value, high, copy in zip(values, self.t[n:], copies, strict=True):
                    asm("adc", value, high)
                    asm("mov", copy, value)
                asm("adc", top, 0)
                for i, value in enumerate(values):
                    asm("sbb" if i else "sub", value, modulus[i])
                asm("sbb", top, 0)
                for value, copy, place in zip(values, copies, out, strict=True):
                    asm("cmovc", value, copy)
                    asm("mov", place, value)
        for column in sorted(self.columns):
            self._drop(column)

    @contextmanager
    def _entry(self, operation: str) -> Iterator[str]:
        """Yields a register with the first operand. The state, the result and the fourth argument are on the stack."""
        saved = [name for name in self.usable if name in CALLEE_SAVED]
        with self.asm.function(
            f"{self.name}_{operation}", [*saved, ARGUMENTS[3], ARGUMENTS[1], ARGUMENTS[0]], OPERATIONS[operation]
        ):
            a = self.pool.take(ARGUMENTS[1])
            self.asm("mov", a, ARGUMENTS[2])
            yield a

    def _select(self) -> None:
        """Needs AVX2. Entries are padded to an even count of limbs, so the last vector may be half of one."""
        asm, size = self.asm, LIMB * (self.n + self.n % 2)
        _, out, table, entries, wanted = ARGUMENTS[:5]
        index, counter, minus_one, mask, kept, *rest = (f"ymm{i}" for i in range(16))
        sums = dict(zip(range(0, size, 32), rest, strict=False))

        def fit(register: str, offset: int) -> str:
            return register if offset + 32 <= size else register.replace("y", "x")

        with asm.function(f"{self.name}_select", (), OPERATIONS["select"]):
            asm("vpbroadcastq", index, Mem(wanted).sized("qword"))
            asm("vpcmpeqq", minus_one, minus_one, minus_one)
            for register in (counter, *sums.values()):
                asm("vpxor", register, register, register)
            with asm.count_down(entries):
                asm("vpcmpeqq", mask, index, counter)
                asm("vpsubq", counter, counter, minus_one)
                for offset, register in sums.items():
                    asm("vpand", fit(kept, offset), fit(mask, offset), Mem(table, offset))
                    asm("vpor", register, register, kept)
                asm("add", table, size)
            for offset, register in sums.items():
                asm("vmovdqu", Mem(out, offset), fit(register, offset))
            asm("vzeroupper")

    def emit(self) -> None:
        state, result, fourth = limbs(Mem("rsp"), 3)
        with self._entry("mul") as a:
            self._product(a, fourth)
            self._reduce(state, result)
        with self._entry("sqr") as a, self.asm.repeat("jnz"):
            self._square(a)
            self._reduce(state, result)
            self.asm("mov", a, result)
            self.asm("dec", fourth.sized("qword"))
        self._select()


class AnySize:
    """Loops over rows whose sums are in memory."""

    SUM, NUMBER, LOW, CARRY, HIGH, ZERO = "rax", "r10", "r11", "rbx", "rbp", "r12"
    BLOCKS, ROWS, DIGITS = "r13", "r14", "r15"
    BLOCK_LIMBS = 8

    def __init__(self, asm: Assembly) -> None:
        self.asm = asm

    def _block(self, count: int) -> None:
        asm, carry, high = self.asm, self.CARRY, self.HIGH
        clear_flags(asm, self.ZERO)
        for place, operand in zip(limbs(Mem(self.SUM), count), limbs(Mem(self.NUMBER), count), strict=True):
            asm("mulx", high, self.LOW, operand)
            asm("adcx", self.LOW, carry)
            asm("adox", self.LOW, place)
            asm("mov", place, self.LOW)
            carry, high = high, carry
        asm("adcx", carry, self.ZERO)
        asm("adox", carry, self.ZERO)
        if carry != self.CARRY:
            asm("mov", self.CARRY, carry)
        asm("add", self.SUM, LIMB * count)
        asm("add", self.NUMBER, LIMB * count)

    def _row(self, total: Mem, number: Mem, length: str) -> None:
        """total[0..length) += DIGIT * number. Leaves the top limb in CARRY, and SUM past the end."""
        asm = self.asm
        asm("lea", self.SUM, total)
        asm("lea", self.NUMBER, number)
        clear_flags(asm, self.CARRY)
        for count in (1, 2, 4):
            asm("test", length, count)
            with asm.unless("jz"):
                self._block(count)
        asm("mov", self.BLOCKS, length)
        asm("shr", self.BLOCKS, 3)
        with asm.unless("jz"), asm.count_down(self.BLOCKS):
            self._block(self.BLOCK_LIMBS)

    def _add_product(self) -> None:
        asm = self.asm
        r, a, _, b, rows = ARGUMENTS[:5]
        with asm.function("mlane_adx_add_product", CALLEE_SAVED, banner("r = r[0..an) + a b", "r, a, an, b, bn")):
            asm("mov", self.ROWS, ARGUMENTS[2])
            with asm.count_down(rows):
                asm("mov", DIGIT, Mem(b))
                self._row(Mem(r), Mem(a), self.ROWS)
                asm("mov", Mem(self.SUM), self.CARRY)
                asm("add", r, LIMB)
                asm("add", b, LIMB)

    def _add_square(self) -> None:
        asm = self.asm
        r, a, _, count, total = ARGUMENTS[:5]  # count is rcx, for jrcxz
        with asm.function("mlane_adx_add_square", CALLEE_SAVED, banner("r = a^2, given r = 0", "r, a, n")):
            asm("mov", count, ARGUMENTS[2])
            asm("mov", total, r)
            asm("mov", self.DIGITS, a)
            asm("mov", self.ROWS, count)
            asm("dec", self.ROWS)
            with asm.unless("jz"), asm.count_down(self.ROWS):
                asm("mov", DIGIT, Mem(self.DIGITS))
                asm("add", self.DIGITS, LIMB)
                self._row(Mem(total, LIMB), Mem(self.DIGITS), self.ROWS)
                asm("mov", Mem(self.SUM), self.CARRY)
                asm("add", total, 2 * LIMB)
            asm.comment("CF doubles the products above the diagonal, and OF adds the diagonal")
            clear_flags(asm, self.LOW)
            done = asm.new_label()
            with asm.repeat("jmp"):
                asm("mov", DIGIT, Mem(a))
                asm("mulx", self.HIGH, self.LOW, DIGIT)
                for place, half in zip(limbs(Mem(r), 2), (self.LOW, self.HIGH), strict=True):
                    asm("mov", self.CARRY, place)
                    asm("adcx", self.CARRY, self.CARRY)
                    asm("adox", self.CARRY, half)
                    asm("mov", place, self.CARRY)
                for register, step in ((a, LIMB), (r, 2 * LIMB), (count, -1)):
                    asm("lea", register, Mem(register, step))
                asm("jrcxz", done)
            asm.place(done)

    @contextmanager
    def _each_limb(self, length: str) -> Iterator[Callable[[str], Mem]]:
        """Keeps the carry flag. Yields a function that finds the current limb of an array, given its end."""
        self.asm("imul", self.ROWS, length, -1)
        self.asm("clc")
        with self.asm.repeat("jnz"):
            yield lambda end: Mem(f"{end}+{LIMB}*{self.ROWS}")
            self.asm("inc", self.ROWS)

    def _reduce(self) -> None:
        asm, value = self.asm, self.LOW
        state, r, _, t, n, high = ARGUMENTS
        with asm.function("mlane_adx_reduce", CALLEE_SAVED, banner("r = t / R mod m. Overwrites t", "state, r, t")):
            asm("mov", t, ARGUMENTS[2])
            asm("mov", n, field(state, "limbs"))
            asm("mov", self.ROWS, n)
            with asm.count_down(self.ROWS):
                asm("mov", DIGIT, Mem(t))
                asm("imul", DIGIT, field(state, "negated_inverse"))
                self._row(Mem(t), field(state, "modulus"), n)
                asm("mov", Mem(t), self.CARRY)  # in the limb just cleared, to be added n limbs further up
                asm("add", t, LIMB)
            modulus = self.NUMBER  # the row has left it at the end
            asm("lea", high, Mem(f"{t}+{LIMB}*{n}"))
            asm("lea", r, Mem(f"{r}+{LIMB}*{n}"))
            with self._each_limb(n) as limb:
                asm("mov", value, limb(t))
                asm("adc", value, limb(high))
                asm("mov", limb(t), value)
            asm("adc", self.ZERO, 0)
            with self._each_limb(n) as limb:
                asm("mov", value, limb(t))
                asm("sbb", value, limb(modulus))
                asm("mov", limb(high), value)
            asm("sbb", self.ZERO, 0)  # all ones if the sum is below m
            with self._each_limb(n) as limb:
                asm("mov", value, limb(high))
                asm("test", self.ZERO, self.ZERO)
                asm("cmovnz", value, limb(t))
                asm("mov", limb(r), value)

    def emit(self) -> None:
        self._add_product()
        self._add_square()
        self._reduce()


def generate() -> str:
    asm = Assembly()
    for n in range(1, MAX_FIXED + 1):
        FixedSize(asm, n).emit()
    AnySize(asm).emit()
    return asm.text()


def declarations() -> list[str]:
    lines = [
        f'_Static_assert(offsetof(mlane_limb_state, {name}) == {offset}, "see gen/x86_64/adx.py");'
        for name, offset in STATE_OFFSETS.items()
    ]
    names = [f"mlane_adx_limbs{n}" for n in range(1, MAX_FIXED + 1)]
    lines += [f"mlane_{op}_fn {name}_{op};" for name in names for op in ("mul", "sqr", "select")]
    lines += ["static const mlane_operations FIXED_SIZES[] = {"]
    return [*lines, *(f"    {{{name}_mul, {name}_sqr, {name}_select}}," for name in names), "};"]
