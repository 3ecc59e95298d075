"""Where the tiled kernels find the fields of `mlane_tile_state`, which tiles.h explains."""

from gen.x86_64.asm import ARGUMENTS, Mem

STATE = ARGUMENTS[0]
VECTOR_SIZE = 64  # of every vector field, whatever the instruction set reads of it
WORDS = ("tiles", "raw_tiles", "scanned_tiles", "value_size", "modulus_end", "inverse", "guard", "fold", "offsets")
VECTORS = (
    "mask",
    "radix",
    "centre",
    "column_bias",
    "carry_bias",
    "pair_step",
    "m0",
    "m0_inverse",
    "low_digits_twice",
    "high_digits_twice",
    "diagonal",
)

OFFSETS = {name: 8 * i for i, name in enumerate(WORDS)}
OFFSETS |= {name: VECTOR_SIZE * i for i, name in enumerate(VECTORS, 2)}


def field(name: str, index: str = "") -> Mem:
    """`index` is a register with an offset in bytes."""
    return Mem(f"{STATE}+{index}" if index else STATE, OFFSETS[name])


def assertions() -> list[str]:
    """C that fails to compile if the structure moves."""
    return [
        f'_Static_assert(offsetof(mlane_tile_state, {name}) == {offset}, "see gen/x86_64/tile_state.py");'
        for name, offset in OFFSETS.items()
    ]
