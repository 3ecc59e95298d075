"""The carry chains, rolled. V8 has no branch without the flags, so the carry waits in a register."""

from gen.chains import Chain, write_chains
from gen.sparc.asm import LIMB, ZERO, Assembly

ARGUMENTS = ("%o0", "%o1", "%o2", "%o3")
LEFT, RIGHT, CARRY = "%o4", "%o5", "%g1"


def write(asm: Assembly, name: str, chain: Chain) -> None:
    """A leaf, in its caller's window. The index counts up to zero from the arrays' ends."""
    register = dict(zip(chain.arguments, ARGUMENTS, strict=False))
    index = register["n"]
    with asm.symbol(name, is_global=False, banner=chain.banner):
        asm("sll", index, 2, index)
        for end in map(register.get, chain.arrays):
            asm("add", end, index, end)
        asm("neg", index)
        asm("and", register["value"] if chain.masking == "xor" else ZERO, 1, CARRY)
        asm("addcc", CARRY, -1, ZERO)
        top = asm.here()
        for array, limb in ((chain.right, RIGHT), (chain.left, LEFT)):
            if array:
                asm("ld", f"[{register[array]} + {index}]", limb)
        if chain.masking:
            asm(chain.masking, RIGHT, register["value"], RIGHT)
        right = RIGHT if chain.right else register["value"]
        asm("subxcc" if chain.subtracts else "addxcc", LEFT if chain.left else ZERO, right, LEFT)
        asm("addx", ZERO, ZERO, CARRY)
        asm("st", LEFT, f"[{register['r']} + {index}]")
        asm("addcc", index, LIMB, index)
        if not chain.right:
            asm("clr", right)
        asm("bne", top)
        asm("addcc", CARRY, -1, ZERO)
        asm("retl")
        asm("mov", CARRY, ARGUMENTS[0])


def generate() -> str:
    return write_chains(Assembly(), write)
