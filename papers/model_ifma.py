"""Models the time of a power on the IFMA kernels with llvm-mca, for a machine that cannot run them.

One window's instructions, traced in the emulator, are scaled to the whole exponent. llvm-mca assumes perfect caches
and branch prediction and no wait between a store and its load, so real times will be longer.
"""

import argparse
import re
import subprocess
from pathlib import Path

TRACER = Path(__file__).resolve().parent.parent / "build" / "test" / "ifma_trace"
METHODS = ("ifma-x1/fold", "ifma-x2/fold", "ifma-x8/integrated")
CPUS = ("icelake-server", "sapphirerapids", "znver4")


def cycles_per_job(method: str, bits: int, cpu: str) -> float:
    """With full-length exponents."""
    first, _, trace = subprocess.check_output([TRACER, method, str(bits)], text=True).partition("\n")
    # llvm-mca charges a call 100 cycles, since it cannot see the callee. Here the callee follows.
    trace = re.sub(r"^(call.*|ret)$", "jmp target", trace, flags=re.MULTILINE)
    trace = re.sub(r"BCST (\[.*\])", r"PTR \1{1to8}", trace).replace("{vex} ", "")
    command = ["llvm-mca-19", f"-mcpu={cpu}", "-iterations=1", "-all-views=false", "-summary-view"]
    report = subprocess.check_output(command, input=f".intel_syntax noprefix\n{trace}", text=True)
    window = int(re.findall(r"Total Cycles: +(\d+)", report)[0])
    width, jobs = map(int, first.split())
    return window * (bits / width + (1 << width) / (width + 1)) / jobs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bits", type=int, nargs="*", default=[256, 512, 1024, 1536, 2048])
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--cpus", nargs="+", default=CPUS)
    arguments = parser.parse_args()
    print("Modelled thousands of cycles for each job, on", " / ".join(arguments.cpus), "\n")
    print("| Bits |", " | ".join(arguments.methods), "|\n|---:|" + "---:|" * len(arguments.methods))
    for bits in arguments.bits:
        cells = [
            " / ".join(f"{cycles_per_job(method, bits, cpu) / 1000:.0f}" for cpu in arguments.cpus)
            for method in arguments.methods
        ]
        print(f"| {bits} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
