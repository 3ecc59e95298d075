"""AArch64, and the Arm state of 32-bit Arm, whose syntax is much the same.

The tables have no conditional instruction of 32-bit Arm but a branch, since one that is skipped may take less time.
"""

import re
from collections.abc import Sequence

from verify.checker import steps
from verify.checker.image import Instruction
from verify.checker.steps import CARRY, FLAGS, NOWHERE, OVERFLOW, SECRET, Action, Source, Steps, Translation, each

GENERAL = re.compile(r"[xr]\d+|sp|lr")
VECTOR = re.compile(r"[vd](\d+)(\.\w+(\[\d+\])?)?")
ADDRESS = re.compile(r"\[(\w+)(?:, #(\S+))?\](!?)")


def target(text: str) -> str:
    """A vector register stands for its low half, which is what a callee saves."""
    if vector := VECTOR.fullmatch(text):
        return f"d{vector[1]}"
    if text != "xzr" and not GENERAL.fullmatch(text):
        raise ValueError("no such register")
    return NOWHERE if text == "xzr" else text


def source(text: str) -> Source:
    if text == "xzr" or text.startswith("#"):
        return int(text[1:], 0) if text != "xzr" else 0
    return SECRET if text.startswith("v") else target(text)


def listed(text: str) -> list[str]:
    return text.strip("{ }").split(", ")


def opaque(outputs: int = 1, *hidden: str) -> Translation:
    """Writes its first operands, and the `hidden` flags. It has no address."""
    return lambda instruction: steps.forget(*map(target, instruction.operands[:outputs]), *hidden)


def move(instruction: Instruction) -> Steps:
    result, value = instruction.operands
    return steps.move(target(result), SECRET if result.startswith("v") else source(value))


def arithmetic(action: Action, size: int, *, sets_flags: bool = False, writes: bool = True) -> Translation:
    """Of the flags, only zero and sign are modelled."""

    def translate(instruction: Instruction) -> Steps:
        result, a, b = instruction.operands if writes else ("xzr", *instruction.operands)
        if not sets_flags:
            return steps.compute(action, target(result), source(a), source(b), size)
        total = steps.compute_with_flags(action, target(result), source(a), source(b), size)
        return total + steps.forget(CARRY, OVERFLOW)

    return translate


def transfer(is_load: bool, registers: Sequence[str], base: str, offset: int, change: int, size: int) -> Steps:
    """Consecutive words from `offset` on. The base moves by `change`: first if that is downwards, for a push's sake."""
    moving = steps.compute(Action.ADD, base, base, change, size) if change else []
    # AArch64 faults on any access through a stack pointer that is not aligned.
    accesses = steps.load(NOWHERE, "base", 0, 0, 16) if base == "sp" and size == 8 else []
    for place, text in zip(range(offset, offset + size * len(registers), size), registers, strict=True):
        if is_load:
            accesses += steps.load(target(text), "base", place, size, size)
        else:
            accesses += steps.store(source(text), "base", place, size, size)
    return steps.move("base", target(base)) + (moving + accesses if change < 0 else accesses + moving)


def indexed(is_load: bool, count: int, size: int) -> Translation:
    """`count` registers, an address, and perhaps what to add to its base afterwards."""

    def translate(instruction: Instruction) -> Steps:
        address, *after = instruction.operands[count:]
        if not (match := ADDRESS.fullmatch(address)):
            raise ValueError("no such address")
        offset = int(match[2] or "0", 0)
        change = offset if match[3] else int(after[0].removeprefix("#"), 0) if after else 0
        return transfer(is_load, instruction.operands[:count], match[1], offset, change, size)

    return translate


def load_two_halves(instruction: Instruction) -> Steps:
    """ld2, into the low halves of two vectors."""
    registers, address = instruction.operands
    if not all(text.endswith(".2s") for text in listed(registers)):
        raise ValueError("another size")
    loading = steps.load(NOWHERE, target(address.strip("[]")), 0, 16, 8)
    return loading + steps.forget(*map(target, listed(registers)))


def multiple(is_load: bool, is_below: bool = False, base: str | None = None) -> Translation:
    """ldm, stm and their kin."""

    def translate(instruction: Instruction) -> Steps:
        pointer, text = (base, *instruction.operands) if base else instruction.operands
        registers = listed(text)
        span = 4 * len(registers) * (-1 if is_below else 1)
        returns = is_load and registers[-1] == "pc"
        if returns:
            registers[-1] = "r15"
        change = span if pointer.endswith("!") else 0
        moves = transfer(is_load, registers, pointer.removesuffix("!"), min(span, 0), change, 4)
        return moves + (steps.return_to("r15") if returns else [])

    return translate


def compare_and_branch(instruction: Instruction) -> Steps:
    register, address = source(instruction.operands[0]), int(instruction.operands[1], 0)
    return steps.jump_if_zero(address, register, 8) if instruction.mnemonic == "cbz" else steps.jump(address, register)


def shared_opcodes(size: int) -> dict[str, Translation]:
    return {
        "nop": steps.nothing,
        "mov": move,
        "add": arithmetic(Action.ADD, size),
        "sub": arithmetic(Action.SUB, size),
        "subs": arithmetic(Action.SUB, size, sets_flags=True),
        "and": arithmetic(Action.AND, size),
        "lsr": arithmetic(Action.SHR, size),
        "ldr": indexed(True, 1, size),
        "str": indexed(False, 1, size),
        **each("adc eor mul", opaque()),
        **each("adds adcs sbcs", opaque(1, *FLAGS)),
        **each("cmp cmn", opaque(0, *FLAGS)),
    }


AARCH64 = steps.Architecture(
    compiler=("aarch64-linux-gnu-gcc",),
    opcodes={
        **shared_opcodes(8),
        "bti": steps.nothing,
        "ldp": indexed(True, 2, 8),
        "stp": indexed(False, 2, 8),
        "ld2": load_two_halves,
        **each("cbz cbnz", compare_and_branch),
        "ret": lambda instruction: steps.return_to(target(*instruction.operands or ["x30"])),
        "ngcs": opaque(1, *FLAGS),
        **each("cneg csel cset csetm eon extr umulh", opaque()),
        **each("fmov movi trn1 trn2 umlal umull usra", opaque()),
    },
    word=8,
    arguments=[f"x{i}" for i in range(8)],
    preserved=[*(f"x{i}" for i in range(19, 30)), *(f"d{i}" for i in range(8, 16))],
    stack_pointer="sp",
    link_register="x30",
    stack_alignment=16,
)

ARM = steps.Architecture(
    compiler=("arm-linux-gnueabihf-gcc",),
    opcodes={
        **shared_opcodes(4),
        "teq": arithmetic(Action.XOR, 4, sets_flags=True, writes=False),
        "ldm": multiple(True),
        "ldmdb": multiple(True, is_below=True),
        "stm": multiple(False),
        "push": multiple(False, is_below=True, base="sp!"),
        "pop": multiple(True, base="sp!"),
        "beq": steps.branch("equal"),
        "bne": steps.branch("not equal"),
        "sbc": opaque(),
        "umaal": opaque(2),
    },
    word=4,
    arguments=[f"r{i}" for i in range(4)],
    preserved=[f"r{i}" for i in range(4, 12)],
    stack_pointer="sp",
    link_register="lr",
    stack_alignment=8,
)
