"""Every public call, with each of its allocations and each of its draws failing in turn: see tour/faults.c."""

import pytest
from places import output_of, run
from routes import EVERY_CALL, EVERYWHERE, keys

DRAWING = "random_below prime_test prime_generate prime_generate_safe dh_generate dh_group_new rsa_key_generate"
DRAWING += " ".join(f" rsa_{name} rsa_{name}_batch" for name in ("private", "sign", "encrypt", "decrypt"))


def test_each_failure_gives_its_status_and_leaves_no_trace():
    rows = [line.split() for line in output_of("faults", "none", *EVERYWHERE, "own-group", stdin=keys()).splitlines()]
    assert {name for name, _, _ in rows} == EVERY_CALL
    assert {name.removeprefix("modlane_") for name, _, draws in rows if int(draws)} == set(DRAWING.split())
    allocating = {name for name, allocations, _ in rows if int(allocations)}
    assert allocating >= {name for name in EVERY_CALL if name.endswith(("_new", "_batch", "_load", "powmod"))}
    assert {name for name in allocating if "_ring_" in name} == {"modlane_ring_new"}


@pytest.mark.parametrize(
    ("plant", "report"),
    [("leak", "leaked a block"), ("unwiped", "unwiped"), ("written", "wrote an output"), ("ignored", "wrong status")],
)
def test_a_planted_fault_is_found(plant, report):
    done = run("faults", plant, "powers=32", stdin=keys())
    assert done.returncode == 1
    assert report in done.stderr
