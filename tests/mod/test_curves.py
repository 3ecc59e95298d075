"""The curve examples against their published vectors, on the build's own target and its kernels of that size."""

import json
import random

import pytest
from places import IS_INTERPRETED, TARGET_NAME, is_tested_here, needs_vectors, output_of, run
from stanzas import running_records

KERNELS = [
    kernel["name"]
    for kernel in json.loads(output_of("modlane", "kernels", "--json"))
    if kernel["available"] and kernel["kind"] == "montgomery" and is_tested_here(kernel["name"])
]
if TARGET_NAME:
    KERNELS = [name for name in KERNELS if not name.startswith("portable")]
# The default kernel runs every vector, and so do Liu et al.'s; any other runs one for each curve.
IN_FULL = {"", "aarch64-karatsuba-mont"} if TARGET_NAME in (None, "aarch64") else set()
NINE = "09" + "00" * 31
ONE_256 = f"{1:064x}"


def example(name, kernel, *arguments):
    done = run(f"example_{name}", *arguments, env={"MODLANE_KERNEL": kernel})
    assert done.returncode == 0, done.stderr
    assert not kernel or done.stderr == f"kernel: {kernel}\n"
    return done.stdout.split()


@needs_vectors
@pytest.mark.parametrize("kernel", ["", *KERNELS])
def test_x25519(ran, kernel):
    records = list(running_records("ecdh/rfc7748.txt", "OUTPUT_U"))
    for r in records:
        assert example("x25519", kernel, r["INPUT_SCALAR"], r["INPUT_U"]) == [r["OUTPUT_U"]]
    assert len(records) == 3
    ran("rfc7748.txt", "3 on each kernel")


@needs_vectors
@pytest.mark.parametrize("kernel", ["", *KERNELS])
def test_ecdh(ran, kernel):
    records = list(running_records("ecdh/ecdh_tests.txt", "Z"))
    assert len(records) == 100
    for r in records if kernel in IN_FULL else records[25:26] if IS_INTERPRETED else records[25::25]:
        assert example("ecdh", kernel, r["Curve"], r["Private"], r["PeerX"], r["PeerY"]) == [r["Z"]]
        assert kernel or example("ecdh", kernel, r["Curve"], r["Private"]) == [r["X"], r["Y"]]
    if kernel in IN_FULL:
        ran("ecdh_tests.txt", f"100 on {kernel or 'the default kernel'}")


def test_both_sides_agree():
    a, b = (random.Random(side).randbytes(32).hex() for side in "ab")
    assert example("x25519", "", a, *example("x25519", "", b, NINE)) == example(
        "x25519", "", b, *example("x25519", "", a, NINE)
    )
    assert example("ecdh", "", "P-256", a, *example("ecdh", "", "P-256", b)) == example(
        "ecdh", "", "P-256", b, *example("ecdh", "", "P-256", a)
    )


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("x25519", (NINE, "00" * 32), "infinity"),
        ("x25519", (NINE, "09"), "two digits for each byte"),
        ("ecdh", ("P-256", "00" * 32), "infinity"),
        ("ecdh", ("P-256", ONE_256, ONE_256, ONE_256), "not on the curve"),
        ("ecdh", ("P-256", ONE_256, "ff" * 32, ONE_256), "not below"),
        ("ecdh", ("P-192", ONE_256), "the curves are"),
    ],
)
def test_refusals(name, arguments, cause):
    done = run(f"example_{name}", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
