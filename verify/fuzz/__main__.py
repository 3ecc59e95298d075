"""Runs the fuzzers one after another, and stops at the first failure. Their corpora stay in build/fuzz."""

import argparse
import subprocess
import sys

from .running import BUILD, prepare
from .seeds import SEEDS

parser = argparse.ArgumentParser(
    prog="python -m verify.fuzz", description=__doc__, epilog="Other flags go to libFuzzer."
)
parser.add_argument("--target", action="append", choices=SEEDS, help="only this one; may be repeated")
parser.add_argument("--seconds", type=int, default=600, help="for each (600); 0 runs until interrupted")
arguments, flags = parser.parse_known_args()
for target in arguments.target or SEEDS:
    print(f"Fuzzing {target}", file=sys.stderr)
    limits = [f"-max_total_time={arguments.seconds}", "-entropic_scale_per_exec_time=1"]
    if subprocess.call([*prepare(target, BUILD / target), *limits, *flags]):
        sys.exit(f"The {target} fuzzer failed. To repeat that, give the saved input to {BUILD}/fuzz_{target}")
