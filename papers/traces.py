"""The instructions that one operation of a workload runs, from qemu."""

import re
import subprocess
import tempfile
from array import array
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from verify.targets import QEMU_PLUGIN, TARGETS

# A trace of more instructions than the second of these is cut into pieces that average at least the first.
SHORTEST_PIECE, LONGEST_PIECE = 3000, 30000


@dataclass(frozen=True)
class Job:
    """One run of papers/workload.c, or of a peer's program, which takes no kernel."""

    program: Path
    operation: str
    bits: int
    kernel: str = ""

    def command(self, seconds: float = 0) -> list[str]:
        return [str(self.program), self.operation, str(self.bits), str(seconds), *filter(None, [self.kernel])]


def ours(target: str, kernel: str, operation: str, bits: int) -> Job:
    return Job(TARGETS[target].build / "workload", operation, bits, kernel)


@dataclass(frozen=True)
class Program:
    instructions: list[str]
    index_of: dict[int, int]
    functions: dict[str, range]


@cache
def disassemble(path: Path) -> Program:
    listing = subprocess.check_output(["llvm-objdump-19", "-d", "--no-show-raw-insn", path], text=True)
    instructions: list[str] = []
    index_of, starts = {}, []
    for line in listing.splitlines():
        if found := re.match(r"[0-9a-f]+ <(.*)>:", line):
            starts.append((found[1], len(instructions)))
        elif found := re.match(r" *([0-9a-f]+):\s+(.*)", line):
            index_of[int(found[1], 16)] = len(instructions)
            text = re.sub(r"\s*(//|@|# ).*", "", found[2])
            instructions.append(re.sub(r"0x[0-9a-f]+ <.*", ".", text).replace("\t", " "))
    functions = {name: range(start, end) for (name, start), (_, end) in pairwise(starts)}
    return Program(instructions, index_of, functions)


def blocks_between_marks(qemu: tuple[str, ...], job: Job) -> "array[int]":
    """Each is its address, and its count of instructions above 32 bits."""
    with tempfile.NamedTemporaryFile() as file:
        subprocess.run(
            [*qemu, "-plugin", f"{QEMU_PLUGIN},blocks={file.name}", *job.command()],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        blocks = array("Q", file.read())
    program = disassemble(job.program)
    mark = program.functions["mark"]
    address = next(address for address, index in program.index_of.items() if index == mark.start)
    marker = next(block for block in blocks if block & 0xFFFFFFFF == address)
    start = blocks.index(marker) + 1
    return blocks[start : blocks.index(marker, start)]


def cut(trace: bytes) -> Counter[bytes]:
    """Cuts come before each run of one block, so the turns of a loop become equal pieces."""
    blocks = array("Q", trace)
    counts = Counter(blocks)
    length = sum(count * (block >> 32) for block, count in counts.items())
    rare = [block for block, count in counts.items() if 1 < count <= length // SHORTEST_PIECE]
    if length <= LONGEST_PIECE or not rare:
        return Counter([trace])
    chosen, cuts = max(rare, key=counts.__getitem__), [0]
    for _ in range(counts[chosen] - (blocks[0] == chosen)):
        cuts.append(blocks.index(chosen, cuts[-1] + 1))
    found: Counter[bytes] = Counter()
    for piece, times in Counter(blocks[start:end].tobytes() for start, end in pairwise([*cuts, len(blocks)])).items():
        found.update({part: times * count for part, count in cut(piece).items()})
    return found


@cache
def pieces(qemu: tuple[str, ...], job: Job) -> Counter[tuple[str, ...]]:
    """The trace in pieces, and how often each runs. A power repeats a few pieces thousands of times."""
    program = disassemble(job.program)
    found: Counter[tuple[str, ...]] = Counter()
    for piece, count in cut(blocks_between_marks(qemu, job).tobytes()).items():
        firsts = [(program.index_of[block & 0xFFFFFFFF], block >> 32) for block in array("Q", piece)]
        found[tuple(text for first, length in firsts for text in program.instructions[first : first + length])] += count
    return found


def mnemonics(qemu: tuple[str, ...], job: Job) -> Counter[str]:
    """How often each runs, without its suffix of data types."""
    counts: Counter[str] = Counter()
    for piece, times in pieces(qemu, job).items():
        for text in piece:
            counts[re.split(r"[ .]", text)[0]] += times
    return counts
