"""Runs one row through the `race` program."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.rows import Series

BUILD = Path(__file__).resolve().parent.parent / "build" / os.environ.get("MODLANE_COMPARE_PRESET", "compare")


@dataclass(frozen=True)
class Entrant:
    name: str
    library: str = ""
    symbol_prefix: str = ""


@dataclass(frozen=True)
class Result:
    """Medians over alternating pairs of runs. The ratio is the peer's time over ours."""

    name: str
    ratio: float
    our_us: float
    peer_us: float
    pairs: int


def cpu_facts() -> dict[str, str]:
    return dict(re.findall(r"^(\w.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE))


def cpu_name() -> str:
    cpu = cpu_facts()
    return (
        f"{cpu['model name']} (family {cpu['cpu family']}, model {cpu['model']})" if "cpu family" in cpu else "this CPU"
    )


def core() -> str:
    """The class of an x86 core, as src/base/cpu_detect.c sorts them."""
    cpu = cpu_facts()
    if cpu.get("vendor_id") not in ("AuthenticAMD", "HygonGenuine"):
        return "intel"
    family, series = int(cpu["cpu family"]), int(cpu["model"]) >> 4
    return "zen5" if family > 25 else "zen4" if family == 25 and (series == 1 or series >= 6) else "zen3"


def cpu_class() -> str:
    """Whose targets apply, by the kernels that can run."""
    sets = {name.partition("-")[0] for name in available_kernels()}
    if "ifma" in sets:
        return f"IFMA, {core()}"
    if "avxifma" in sets:
        return "AVX-IFMA"
    return f"AVX2, {'intel' if core() == 'intel' else 'amd'}" if "avx2" in sets else "no vector kernels"


def available_kernels() -> list[str]:
    kernels = json.loads(subprocess.check_output([BUILD / "modlane", "kernels", "--json"]))
    return [kernel["name"] for kernel in kernels if kernel["available"]]


def add_hide_ifma(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--hide-ifma", action="store_true", help="hide IFMA from modlane and from every peer")


def has_ifma_after(arguments: argparse.Namespace) -> bool:
    """Hides it from the programs that start from now on, if the arguments ask."""
    if arguments.hide_ifma:
        os.environ.update(MODLANE_HIDE_CPU="ifma", OPENSSL_ia32cap=":~0x200000:~0x80000000000000")
    return any(name.startswith("ifma") for name in available_kernels())


def race(
    series: Series, bits: int, entrants: list[Entrant], *, is_brief: bool = False, runner: Sequence[str] = ()
) -> tuple[list[str], list[Result]]:
    """The kernels that served, and a result for each entrant that does such work. Exits if any answers differ."""
    command = [*runner, str(BUILD / "race"), *["--brief"] * is_brief, series.operation, str(bits), str(series.jobs)]
    command += [word for entrant in entrants for word in (entrant.name, entrant.library, entrant.symbol_prefix)]
    # crypto_mb does not know where its own run-time libraries are.
    search = [str(Path(entrant.library).parent) for entrant in entrants if entrant.name == "crypto_mb"]
    environment = os.environ | ({"LD_LIBRARY_PATH": search[0]} if search else {})
    done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=False)
    if done.returncode:
        sys.exit(f"{series.title} at {bits} bits failed")
    answer = json.loads(done.stdout)
    return answer["kernels"], [Result(**peer) for peer in answer["peers"]]
