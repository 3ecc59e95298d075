"""Every generated file."""

from gen import groups, tables
from gen.aarch64 import outputs as aarch64
from gen.arm import outputs as arm
from gen.sparc import outputs as sparc
from gen.x86_64 import outputs as x86_64


def generate() -> dict[str, str]:
    """The text of each, by its path in the tree."""
    targets = {
        "x86_64": x86_64.generate(),
        "aarch64": aarch64.generate(),
        "arm": arm.generate(),
        "sparc": sparc.generate(),
        "choice": tables.generate(),
    }
    return {"src/dh/generated/groups.inc": groups.generate()} | {
        f"src/kernel/{target}/generated/{name}": text
        for target, files in targets.items()
        for name, text in files.items()
    }
