"""Checks the generated kernels of each build."""

import argparse
import sys
from pathlib import Path

from verify.checker.check import architecture_of, check, contracts_of, generated_objects
from verify.checker.faults import CheckError

parser = argparse.ArgumentParser(prog="python -m verify.checker", description=__doc__)
parser.add_argument("builds", nargs="+", type=Path, metavar="BUILD", help="a folder such as build/test")
for build in parser.parse_args().builds:
    if not (objects := generated_objects(build)):
        parser.error(f"{build} has no generated kernel")
    architecture = architecture_of(objects[0])
    try:
        summary = check(architecture, objects, contracts_of(build, architecture))
    except CheckError as error:
        sys.exit(f"{build}: {error}")
    print(f"{build}: {summary}")
    if summary.unreached:
        sys.exit(1)
