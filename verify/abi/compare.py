"""Sorts the differences between two records into breaks and additions."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .describe import CONSTANTS, LIBRARIES

RECORD = Path(__file__).resolve().parent / "record"
ABIDIFF_FAILED = 1 | 2  # of the bits in its exit status; the others tell of changes


@dataclass
class Changes:
    breaks: list[str] = field(default_factory=list)
    additions: list[str] = field(default_factory=list)


def abidiff(*arguments: str | Path) -> str:
    """Its report, if there is a difference."""
    done = subprocess.run(
        ["abidiff", "--no-default-suppression", *arguments], stdout=subprocess.PIPE, text=True, check=False
    )
    if done.returncode & ABIDIFF_FAILED or done.returncode < 0:
        done.check_returncode()
    return done.stdout if done.returncode else ""


def compare(old: Path, new: Path) -> Changes:
    changes = Changes()
    for name in LIBRARIES:
        if report := abidiff("--no-added-syms", old / name, new / name):
            changes.breaks.append(f"{name}:\n{report}")
        elif report := abidiff(old / name, new / name):
            changes.additions.append(f"{name}:\n{report}")
    before, now = (json.loads((folder / CONSTANTS).read_text()) for folder in (old, new))
    changes.breaks += [
        f"{name} was {value}, and is {now.get(name, 'gone')}"
        for name, value in before.items()
        if now.get(name) != value
    ]
    changes.additions += [f"{name} is new" for name in now if name not in before]
    return changes
