"""Which kernels exist, and the files that they go to."""

from gen.listing import BANNER
from gen.x86_64 import adx, chains, tile_state
from gen.x86_64.asm import Assembly
from gen.x86_64.avx2 import Avx2
from gen.x86_64.fold import MOST_VECTORS, FoldedKernel
from gen.x86_64.ifma import Ifma
from gen.x86_64.karatsuba import KernelWithParts
from gen.x86_64.shared import SharingKernel
from gen.x86_64.signed_fold import SignedFoldKernel
from gen.x86_64.tiles import TiledKernel
from gen.x86_64.unit import VectorUnit

# For each instruction set and count of jobs, the vectors in a tile. A number takes a whole count of tiles, so more
# sizes here mean less padding and more code. Where two fit equally well, the later one serves.
TILE_SIZES: dict[tuple[type[VectorUnit], int], tuple[int, ...]] = {
    (Avx2, 1): (11, 9, 8, 7, 5, 6),
    (Avx2, 2): (9, 8, 7, 5, 6),
    (Avx2, 4): (9, 7, 5, 6),
    (Ifma, 1): (4, 5, 6, 7),
    (Ifma, 2): (4, 5, 6, 7),
    (Ifma, 8): (4, 5, 6, 7),
}
# Jobs and tiles for which more strands of a smaller tile always win.
NEVER_IN_PARTS = ((4, 9),)
# The counts of vectors for which one or two IFMA jobs fold. Tiles serve only longer numbers.
FOLDED_SIZES = range(2, MOST_VECTORS + 1)
# The tiles in which eight IFMA jobs pair their rows.
PAIRED_SIZES = (5, 7, 6, 8)


def record(kernel: FoldedKernel | TiledKernel) -> str:
    fields = [f".{name} = {value}" for name, value in kernel.facts.items()]
    for field, operations in kernel.exports.items():
        fields.append(f".{field} = {{{', '.join(f'{kernel.name}_{op}' for op in operations)}}}")
    return f"{{{', '.join(fields)}}}"


def generate() -> dict[str, str]:
    """The text of each generated file, by its name."""
    files = {"adx.S": adx.generate(), "chains.S": chains.generate()}
    declarations = [BANNER, *tile_state.assertions()]
    for (unit, jobs), sizes in TILE_SIZES.items():
        family = f"{unit.name}_x{jobs}"
        asm = Assembly()
        kernels: list[FoldedKernel | TiledKernel] = []
        if unit is Ifma and jobs < unit.lanes:
            kernels += [FoldedKernel(asm, jobs, size, f"mlane_{family}_fold{size}") for size in FOLDED_SIZES]
        for size in sizes:
            signed = SignedFoldKernel if (jobs, size) in NEVER_IN_PARTS else KernelWithParts
            tiled = signed if unit is Avx2 else TiledKernel
            kernels.append(tiled(unit(asm, jobs, size), f"mlane_{family}_tile{size}"))
        if unit is Ifma and jobs == unit.lanes:
            kernels += [SharingKernel(asm, size, f"mlane_{family}_paired{size}") for size in PAIRED_SIZES]
        for kernel in kernels:
            kernel.emit()
        wipe = f"mlane_{family}_wipe"
        with asm.function(wipe):
            kernels[0].unit.wipe()
        files[f"{family}.S"] = asm.text()
        declarations += ["", f"void {wipe}(void);"]
        entries = [(kernel.name, op) for kernel in kernels for found in kernel.exports.values() for op in found]
        declarations += [f"mlane_{op.split('_')[0]}_fn {name}_{op};" for name, op in entries]
        declarations += [f"static const mlane_tile_body {family.upper()}_BODIES[] = {{"]
        declarations += [f"    {record(kernel)}," for kernel in kernels] + ["};"]
    files["tiles.inc"] = "\n".join(declarations) + "\n"
    files["adx.inc"] = "\n".join([BANNER, *adx.declarations()]) + "\n"
    return files
