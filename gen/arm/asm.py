"""Assembly in the Arm state, for the standard calling convention."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gen.listing import Listing

ARGUMENTS = ("r0", "r1", "r2", "r3")
CALLEE_SAVED = tuple(f"r{i}" for i in range(4, 12))
LIMB = 4


def listed(registers: Sequence[str]) -> str:
    return "{" + ", ".join(registers) + "}"


class Assembly(Listing):
    head = ("\t.syntax unified", "\t.cfi_sections .debug_frame", "\t.arm")
    alignment = 3

    @contextmanager
    def function(self, name: str, saved: Sequence[str], banner: str) -> Iterator[None]:
        """Callable from C through a table. The body may use lr, and finds a fifth argument above what is saved."""
        with self.symbol(name, is_global=False, banner=banner):
            self("push", listed([*saved, "lr"]))
            self(".cfi_def_cfa_offset", LIMB * (len(saved) + 1))
            for i, register in enumerate([*saved, "lr"]):
                self(".cfi_rel_offset", register, LIMB * i)
            yield
            self("pop", listed([*saved, "pc"]))

    @contextmanager
    def count_down(self, counter: str, keeps_carry: bool) -> Iterator[None]:
        """Runs the body `counter` times, which may be none. teq with zero leaves the carry flag alone."""
        end = self.new_label()
        self("teq", counter, "#0")
        self("beq", end)
        top = self.here()
        yield
        self("sub" if keeps_carry else "subs", counter, counter, "#1")
        if keeps_carry:
            self("teq", counter, "#0")
        self("bne", top)
        self.place(end)

    def carry_into(self, register: str, is_borrow: bool = False) -> None:
        """With no conditional instruction, since one that is skipped may take less time."""
        if is_borrow:
            self("sbc", register, register, register)
            self("and", register, register, "#1")
        else:
            self("mov", register, "#0")
            self("adc", register, register, register)
