"""The carry chains. Neither masking nor counting touches the flags."""

from gen.aarch64.asm import ARGUMENTS, CALLER_SAVED, ZERO, Assembly
from gen.chains import Chain, write_chains

ODD, LEFT, RIGHT = CALLER_SAVED[8], CALLER_SAVED[9:11], CALLER_SAVED[11:13]


def step(asm: Assembly, chain: Chain, register: dict[str, str], count: int) -> None:
    """One limb, or two."""
    load, store = ("ldr", "str") if count == 1 else ("ldp", "stp")
    for array, limbs in ((chain.left, LEFT), (chain.right, RIGHT)):
        if array:
            asm(load, *limbs[:count], f"[{register[array]}]" + ("" if array == "r" else f", {8 * count}"))
    for i in range(count):
        if chain.masking:
            asm({"and": "and", "xor": "eor"}[chain.masking], RIGHT[i], RIGHT[i], register["value"])
        right = RIGHT[i] if chain.right else ZERO if i else register["value"]
        asm("sbcs" if chain.subtracts else "adcs", LEFT[i], LEFT[i] if chain.left else ZERO, right)
    if not chain.right:
        asm("mov", register["value"], ZERO)
    asm(store, *LEFT[:count], f"[{register['r']}], {8 * count}")


def write(asm: Assembly, name: str, chain: Chain) -> None:
    register = dict(zip(chain.arguments, ARGUMENTS, strict=False))
    n = register["n"]
    with asm.function(name, chain.banner):
        # A set carry flag is a carry of one, or no borrow.
        asm("cmp" if chain.subtracts else "cmn", *((register["value"], 1) if chain.masking == "xor" else (ZERO, ZERO)))
        asm("and", ODD, n, 3)
        asm("lsr", n, n, 2)
        with asm.count_down(ODD, may_be_zero=True):
            step(asm, chain, register, 1)
        with asm.count_down(n, may_be_zero=True):
            step(asm, chain, register, 2)
            step(asm, chain, register, 2)
        asm("cset", ARGUMENTS[0], "cc" if chain.subtracts else "cs")


def generate() -> str:
    return write_chains(Assembly(), write)
