"""Describes the interface of a source tree: the libraries' symbols and types, and the headers' constants."""

import json
import os
import re
import subprocess
from pathlib import Path

LIBRARIES = ("libmodlane.xml", "libmodlane-openssl.xml")
CONSTANTS = "constants.json"
HEADER_FOLDERS = ("include", "adapters/openssl/include")
NOT_CONSTANTS = re.compile(r"MODLANE_(API|LINKAGE|VERSION|(\w+_)?H)")
# Nothing private, and nothing that changes with the machine or when a line moves.
ABIDW = (
    *("abidw", "--exported-interfaces-only", "--drop-private-types", "--drop-undefined-syms", "--no-elf-needed"),
    *("--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--short-locs", "--no-parameter-names"),
    *("--type-id-style", "hash"),
)


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def describe_libraries(tree: Path, build: Path) -> None:
    if not (build / "Makefile").exists():
        run("cmake", "-S", tree, "-B", build, "-GUnix Makefiles", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_COMPILER=gcc")
    run("cmake", "--build", build, "--target", "modlane_openssl", "--parallel", str(os.cpu_count()))
    # By path, since abidw would take the private headers of the same names for public ones.
    headers = [f for folder in HEADER_FOLDERS for h in (tree / folder).rglob("*.h") for f in ("--header-file", h)]
    for name in LIBRARIES:
        run(*ABIDW, *map(str, headers), "--out-file", build / name, (build / name).with_suffix(".so"))


def describe_constants(tree: Path, build: Path) -> None:
    """Macros and unnamed enumerations are in no function's type, so abidw leaves them out."""
    compiler = ("gcc", "-xc", "-", *(f"-I{tree / folder}" for folder in HEADER_FOLDERS))
    includes = "#include <modlane/openssl.h>\n#include <stdio.h>\n"
    words = re.findall(r"\bMODLANE_\w+", run(*compiler, "-E", "-dD", stdin=includes))
    names = [word for word in dict.fromkeys(words) if not NOT_CONSTANTS.fullmatch(word)]
    prints = "".join(f'printf("%jd\\n", (intmax_t)({name}));' for name in names)
    run(*compiler, "-o", build / "constants", stdin=f"{includes}int main(void) {{ {prints} }}")
    values = map(int, run(build / "constants").split())
    (build / CONSTANTS).write_text(json.dumps(dict(zip(names, values, strict=True)), indent=2) + "\n")


def describe(tree: Path, build: Path) -> None:
    """Leaves the files of a record in `build`."""
    describe_libraries(tree, build)
    describe_constants(tree, build)
