"""Seo, Liu, Großschädl and Kim, on the ARMv7 models."""

from papers.models import A9, ARMV7, all_cycles
from papers.native import nanoseconds, native
from papers.page import cell, must_hold, table
from papers.peers import GMP_A9, GMP_A15
from papers.traces import mnemonics, ours

MUL, SQR = "montgomery-multiply", "montgomery-square"
SECTION_4_1 = {
    ("vmull", "vmlal"): 100,
    ("vtrn",): 103,
    ("veor",): 100,
    ("vadd",): 104,
    ("vand",): 0,
    ("vsra",): 0,
    ("vext",): 24,
    ("vshr", "vshl", "vsri"): 4,
    ("vmov", "vorr"): 9,
}
# Each row's kernel and operation, and by size its cycles on Cortex-A9 and Cortex-A15.
Figures = dict[int, tuple[int, int] | None]
NONE: Figures = dict.fromkeys((512, 1024, 2048))
ROWS: dict[str, tuple[str, str, Figures]] = {
    "COS": ("neon-cos", "multiply", {512: (1050, 658), 1024: (4298, 2810), 2048: (17080, 10672)}),
    "KCOS": ("neon-kcos", "multiply", {512: (1048, 640), 1024: (3791, 2464), 2048: (13736, 8320)}),
    "DOS": ("neon-cos", "square", {512: (850, 516), 1024: None, 2048: None}),
    "KDOS": ("neon-kcos", "square", {1024: (3315, 1856), 2048: (9180, 6288)}),
    "2-way": ("neon-2way", MUL, {512: (5236, 2473), 1024: (17464, 8527), 2048: (63900, 33441)}),
    "CICOS": ("neon-cicos", MUL, {512: (2254, 1485), 1024: (8358, 5600), 2048: (32732, 26232)}),
    "SKCOS": ("neon-skcos", MUL, {512: (2210, 1408), 1024: (8245, 5392), 2048: (30940, 19680)}),
    "SKDOS": ("neon-skcos", SQR, {512: (1938, 1280), 1024: (7837, 4784), 2048: (26860, 17584)}),
    "`umaal` product": ("armv7-umaal", MUL, {512: (3175, 2373), 1024: (10167, 8681), 2048: (36746, 33961)}),
    "`umaal` square": ("armv7-umaal", SQR, NONE),
    "RSA public, SKCOS": ("neon-skcos", "rsa-public", {1024: (156502, 95264), 2048: (535020, 367408)}),
    "RSA private, SKCOS": ("neon-skcos", "rsa-private", {1024: (2965820, 1957120), 2048: (20977660, 14250720)}),
    "RSA public, `umaal`": ("armv7-umaal", "rsa-public", {1024: (245167, 195212), 2048: (872468, 725336)}),
    "RSA private, `umaal`": ("armv7-umaal", "rsa-private", {1024: (4233862, 3288177), 2048: (27547434, 23177617)}),
}


def modelled(row: str, bits: int) -> list[int]:
    kernel, operation, _ = ROWS[row]
    return all_cycles(ARMV7, ours("armv7", kernel, operation, bits))


def counts() -> str:
    found = mnemonics(A9.qemu, ours("armv7", "neon-cos", "square", 512))
    mine = [sum(found[mnemonic] for mnemonic in group) for group in SECTION_4_1]
    must_hold(mine[0] == 100, "DOS makes 100 vector products")
    rows = [["modlane", *mine, sum(mine)], ["The paper", *SECTION_4_1.values(), sum(SECTION_4_1.values())]]
    return table(["512-bit DOS", *(", ".join(group) for group in SECTION_4_1), "Total"], rows)


def cycle_tables() -> str:
    rows = [
        [name, str(bits), *modelled(name, bits), *(map(cell, published) if published else ("", ""))]
        for name, (_, _, figures) in ROWS.items()
        for bits, published in figures.items()
    ]
    return table(["Cycles", "Bits", *(f"{core.name} model" for core in ARMV7), "Paper, A9", "Paper, A15"], rows)


def rankings() -> str:
    for square, product in (("KDOS", "KCOS"), ("SKDOS", "SKCOS")):
        pairs = zip(modelled(square, 2048), modelled(product, 2048), strict=True)
        must_hold(all(a < b for a, b in pairs), f"{square} beats {product} at 2048 bits")
    methods, sizes = ("SKCOS", "CICOS", "2-way"), (512, 1024, 2048)

    def ranking(core: int, bits: int) -> str:
        return ", ".join(sorted(methods, key=lambda method: modelled(method, bits)[core]))

    rows = [[f"{core.name} model", *(ranking(i, bits) for bits in sizes)] for i, core in enumerate(ARMV7)]
    return table(["Fastest first", *sizes], [*rows, ["Paper, both cores", *[", ".join(methods)] * len(sizes)]])


def figure_2() -> str:
    rows = []
    for name, operation in (("KCOS", "multiply"), ("KDOS", "square")):
        for bits in (512, 1024, 2048, 4096, 8192):
            builds = [all_cycles(ARMV7, peer.job(operation, bits)) for peer in (GMP_A9, GMP_A15)]
            pairs = zip(all_cycles(ARMV7, ours("armv7", "neon-kcos", operation, bits)), map(min, *builds), strict=True)
            rows.append([name, str(bits), *(f"{mine:,} / {gmp:,} = {mine / gmp:.2f}" for mine, gmp in pairs)])
    return table(["Our cycles over GMP's", "Bits", *(f"{core.name} model" for core in ARMV7)], rows)


def wider_layers() -> str:
    groups = {
        "multiply": ("sse2-cos", "sse2-kcos", "avx2-cos", "avx2-kcos", "adx-scanning"),
        "square": ("sse2-cos", "sse2-kcos", "avx2-cos", "avx2-kcos", "adx-scanning"),
        MUL: ("sse2-cicos", "sse2-skcos", "avx2-cicos", "avx2-skcos", "adx-sos"),
    }
    rows = [
        [
            operation,
            str(bits),
            *(time / 1000 for time in nanoseconds([native(kernel, operation, bits) for kernel in kernels])),
        ]
        for operation, kernels in groups.items()
        for bits in (512, 2048, 8192)
    ]
    return table(["Microseconds", "Bits", "SSE2", "SSE2, Karatsuba", "AVX2", "AVX2, Karatsuba", "ADX"], rows)


EXPERIMENTS = {
    "neon-counts": counts,
    "neon-cycles": cycle_tables,
    "neon-rankings": rankings,
    "neon-gmp": figure_2,
    "neon-on-x86": wider_layers,
}
