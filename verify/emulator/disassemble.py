"""disassemble.py OBJDUMP OUTPUT OBJECT...: writes the objects' machine code as C data for machine.c."""

import re
import subprocess
import sys
from pathlib import Path

NAMES = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"]
GENERAL = {f"r{name}": (i, 8) for i, name in enumerate(NAMES)} | {f"e{name}": (i, 4) for i, name in enumerate(NAMES)}
GENERAL |= {f"r{i}{suffix}": (i, size) for i in range(8, 16) for suffix, size in (("", 8), ("d", 4))}
SIZES = {"WORD": 2, "DWORD": 4, "QWORD": 8, "XMMWORD": 16, "YMMWORD": 32, "ZMMWORD": 64, None: 8}
SIZES |= {"xmm": 16, "ymm": 32, "zmm": 64}
ADDRESS = re.compile(r"(?:(\w+) (?:PTR|BCST) )?\[(\w+)(?:\+(\w+)\*(\d))?([+-]0x\w+)?\]")
PADDING = re.compile(r"\b(nop[wl]?|endbr64)\b|xchg +ax,ax")


def operand(text: str) -> str:
    if text in GENERAL:
        number, size = GENERAL[text]
        return f"{{GENERAL, {size}, {number}, 0, 0, 0}}"
    if match := re.fullmatch(r"([xyz]mm|k)(\d+)", text):
        return f"{{{'MASK, 8' if match[1] == 'k' else f'VECTOR, {SIZES[match[1]]}'}, {match[2]}, 0, 0, 0}}"
    if match := ADDRESS.fullmatch(text):
        kind, base, indexed_by, scale, offset = match.groups()
        index = GENERAL[indexed_by][0] if indexed_by else 0
        return (
            f"{{MEMORY, {SIZES[kind]}, {GENERAL[base][0]}, {index}, {scale or 0}, {int(offset or '0', 16) % 2**64}U}}"
        )
    return f"{{IMMEDIATE, 8, 0, 0, 0, {int(text, 0)}U}}"


def instruction(text: str, positions: dict[int, int]) -> str:
    if PADDING.search(text):
        return '{op_nop, 0, false, {{0}}, "nop"}'
    text = text.removeprefix("{vex} ")
    mnemonic, _, rest = " ".join(text.split()).partition(" ")
    if target := re.fullmatch(r"(\w+) <.*>", rest):
        rest, text = str(positions[int(target[1], 16)]), f"{mnemonic} target"
    mask = re.search(r"\{k(\d)\}", rest)
    operands = [operand(part) for part in re.sub(r"\{\w+\}", "", rest).split(",") if part] or ["{0}"]
    fields = [f"op_{mnemonic.removesuffix('abs')}", mask[1] if mask else "0", str("{z}" in rest).lower()]
    return f'{{{", ".join(fields)}, {{{", ".join(operands)}}}, "{text}"}}'


def main(objdump: str, output: str, *objects: str) -> None:
    program: list[str] = []
    entries = []
    for path in objects:
        listing = subprocess.check_output([objdump, "-dt", "-Mintel", "--no-show-raw-insn", path], text=True)
        code = re.findall(r"^ +(\w+):\t(.*\S)", listing, re.MULTILINE)
        positions = {int(address, 16): len(program) + i for i, (address, _) in enumerate(code)}
        program += [f"    {instruction(text, positions)}," for _, text in code]
        for address, name in re.findall(r"^(\w+) g +F .* (\w+)$", listing, re.MULTILINE):
            arguments = ", ".join(f"uint64_t {argument}" for argument in "abcde")
            call = f"emulate({positions[int(address, 16)]}, (const uint64_t[]){{a, b, c, d, e}})"
            entries.append(f"void {name}({arguments}) {{ {call}; }}")
    lines = ['#include "machine.h"', "const instruction PROGRAM[] = {", *program, "};", *entries]
    Path(output).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
