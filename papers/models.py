"""Cycles from llvm-mca's models of Arm cores, for a trace of the instructions that really ran.

The models assume perfect caches and branch prediction, and no wait between a store and its load.
"""

import re
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

from papers.traces import Job, pieces


@dataclass(frozen=True)
class Core:
    name: str
    cpu: str
    is_64_bit: bool

    @property
    def qemu(self) -> tuple[str, ...]:
        return ("qemu-aarch64", "-cpu", "cortex-a72") if self.is_64_bit else ("qemu-arm", "-cpu", "cortex-a15")


A9, CYCLONE = Core("A9", "cortex-a9", False), Core("Cyclone", "cyclone", True)
ARMV7 = (A9, Core("A57", "cortex-a57", False), Core("Swift", "swift", False))
AARCH64 = (
    CYCLONE,
    Core("A53", "cortex-a53", True),
    Core("A55", "cortex-a55", True),
    Core("A57", "cortex-a57", True),
    Core("N1", "neoverse-n1", True),
    Core("V1", "neoverse-v1", True),
)


def modelled_form(text: str) -> list[str]:
    """The 32-bit models cannot cost a list of registers, so each register moves by itself. They make a vector
    access's new address wait for its data, so that is a step of its own. The C library's Thumb code is read as Arm."""
    found = re.fullmatch(r"(v?)(push|pop|ldm|stm)\S* (?:(\w+)(!?), )?\{(.*)\}", text)
    if stepped := re.fullmatch(r"(v(?:ld|st)1.*\[(\w+).*\])!", text):
        return [stepped[1], f"add {stepped[2]}, {stepped[2]}, #4"]
    if not found:
        text = re.sub(r"^cb(n?)z (\w+), .*", r"cmp \2, #0", text)
        return [] if re.match(r"it[te]* ", text) else [re.sub(r"^(\w+)\.[wn] ", r"\1 ", text)]
    vector, kind, base, updates, registers = found.groups()
    mnemonic, base = vector + ("ldr" if kind in ("pop", "ldm") else "str"), base or "sp"
    moves = [f"{mnemonic} {register.replace('pc', 'lr')}, [{base}]" for register in registers.split(", ")]
    return [*moves, *([f"add {base}, {base}, #4"] if updates or kind in ("push", "pop") else [])]


@cache
def cycles_of_piece(core: Core, piece: tuple[str, ...]) -> tuple[int, int]:
    """And how many instructions the model could not cost."""
    lines = list(piece) if core.is_64_bit else [line for text in piece for line in modelled_form(text)]
    command = [
        "llvm-mca-19",
        f"-mcpu={core.cpu}",
        "-iterations=1",
        "-all-views=false",
        "-summary-view",
        "-call-latency=1",
    ]
    command += ["-mtriple=aarch64"] if core.is_64_bit else ["-mtriple=armv7a", "-mattr=+neon"]
    command += ["-skip-unsupported-instructions=any"]
    report = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True, check=True).stdout
    counted, cycles = map(int, re.findall(r"(?:Instructions|Total Cycles): +(\d+)", report))
    return cycles, len(lines) - counted


def cycles(core: Core, job: Job) -> int:
    total = dropped = length = 0
    for piece, times in pieces(core.qemu, job).items():
        piece_cycles, piece_dropped = cycles_of_piece(core, piece)
        total += times * piece_cycles
        dropped += times * piece_dropped
        length += times * len(piece)
    if dropped > length / 100:
        raise RuntimeError(f"{core.cpu} has no cost for {dropped} of the {length} instructions of {job}")
    return total


def all_cycles(cores: Sequence[Core], job: Job) -> list[int]:
    """For cores of one kind, which share the trace."""
    pieces(cores[0].qemu, job)
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda core: cycles(core, job), cores))
