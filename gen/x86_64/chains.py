"""The carry chains. Masking would clear the carry flag, so each turn of a loop keeps it in rax, as 0 or -1."""

from gen.chains import Chain, write_chains
from gen.x86_64.asm import ARGUMENTS, Assembly, Mem

LIMBS = ("r8", "r9", "r10", "r11")
CARRY = "rax"


def turn(asm: Assembly, chain: Chain, register: dict[str, str], limbs: tuple[str, ...]) -> None:
    def place(array: str, i: int) -> Mem:
        return Mem(register[array], 8 * i)

    # The operand that may need masking is the one that goes through registers.
    loaded, other = (chain.right, chain.left) if chain.masking else (chain.left, chain.right)
    assert loaded
    for i, limb in enumerate(limbs):
        asm("mov", limb, place(loaded, i))
        if chain.masking:
            asm(chain.masking, limb, register["value"])
    asm("neg", CARRY)
    for i, limb in enumerate(limbs):
        addend = place(other, i) if other else register["value"] if not chain.right and not i else 0
        asm("sbb" if chain.subtracts else "adc", limb, addend)
        asm("mov", place("r", i), limb)
    asm("sbb", CARRY, CARRY)
    if not chain.right:
        asm("xor", register["value"], register["value"])
    for array in chain.arrays:
        asm("add", register[array], 8 * len(limbs))


def write(asm: Assembly, name: str, chain: Chain) -> None:
    register = dict(zip(chain.arguments, ARGUMENTS, strict=False))
    n = register["n"]
    with asm.function(name, (), chain.banner):
        asm("mov", CARRY, register["value"] if chain.masking == "xor" else 0)
        asm("test", n, len(LIMBS) - 1)
        with asm.unless("jz"), asm.repeat("jnz"):
            turn(asm, chain, register, LIMBS[:1])
            asm("dec", n)
            asm("test", n, len(LIMBS) - 1)
        asm("test", n, n)
        with asm.unless("jz"), asm.repeat("jnz"):
            turn(asm, chain, register, LIMBS)
            asm("sub", n, len(LIMBS))
        asm("neg", CARRY)


def generate() -> str:
    return write_chains(Assembly(), write)
