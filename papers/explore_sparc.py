"""Asks what other SPARC hardware would choose: runs `modlane bench` on the extension kernels in the LEON-2 interpreter.

Its microseconds are thousands of modelled cycles. Other arguments go to `bench`.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from verify.targets import BUILDS, LEON


def build(unroll: int) -> Path:
    """The folder of a SPARC build whose inner loops take that many products a turn."""
    folder = BUILDS / ("sparc" if unroll == 1 else f"sparc-unroll-{unroll}")
    configure = ["cmake", "--preset", "sparc", "-B", str(folder), f"-DMODLANE_SPARC_UNROLL={unroll}"]
    for command in (configure, ["cmake", "--build", str(folder), "--parallel", str(os.cpu_count())]):
        subprocess.run(command, cwd=BUILDS.parent, stdout=subprocess.DEVNULL, check=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(prog="make explore-sparc ARGS=", description=__doc__, allow_abbrev=False)
    parser.add_argument("--latency", default="2", help="the multiplier's cycles, 1 to 35 (2)")
    parser.add_argument("--unroll", type=int, choices=range(1, 33), metavar="UNROLL", default=1, help="1 to 32 (1)")
    arguments, rest = parser.parse_known_args()
    bench = [
        "bench",
        "--kernel=cis-*",
        "--operation=multiply,square,montgomery-*",
        "--bits=512,1024,1536,2048,3072,4096",
    ]
    command = [str(LEON), "--latency", arguments.latency, str(build(arguments.unroll) / "modlane"), *bench, *rest]
    sys.exit(subprocess.run(command, check=False).returncode)


if __name__ == "__main__":
    main()
