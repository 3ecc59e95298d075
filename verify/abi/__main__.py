"""Checks the tree against the record in verify/abi/record, which is for x86-64 Linux."""

import argparse
import shutil
import sys

from .compare import RECORD, compare
from .describe import CONSTANTS, LIBRARIES, describe

ROOT = RECORD.parents[2]
BUILD = ROOT / "build" / "abi"

parser = argparse.ArgumentParser(prog="python -m verify.abi", description=__doc__)
parser.add_argument("--record", action="store_true", help="take additions into the record, or make one if none exists")
records = parser.parse_args().record

describe(ROOT, BUILD)
if RECORD.exists() or not records:
    changes = compare(RECORD, BUILD)
    if changes.breaks:
        sys.exit("\n".join([*changes.breaks, "This would break programs that are already built."]))
    if not changes.additions:
        sys.exit()
    if not records:
        sys.exit(
            "\n".join([*changes.additions, "The interface has grown. Run `make record-abi`, and commit the record."])
        )
RECORD.mkdir(exist_ok=True)
for name in (*LIBRARIES, CONSTANTS):
    shutil.copyfile(BUILD / name, RECORD / name)
