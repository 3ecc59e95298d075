"""valgrind follows marked secrets through the objects that ship. It sees the IFMA kernels through the emulator."""

import pytest
from places import BUILD, HAS_EMULATOR, need, run
from routes import CRYPTOGRAPHY, EVERY_CALL, EVERYWHERE, kernels_of, keys, paths_of

VALGRIND = ["valgrind", "-q", "--error-exitcode=9", "--exit-on-first-error=yes"]
DRIVER = "kernel_driver_emulated" if HAS_EMULATOR else "kernel_driver"
KERNELS = kernels_of(DRIVER)
# The default would be IFMA, on which a new key takes the emulator half a minute.
QUICK_KERNEL = next(name for name in ("avx2-x4", "portable-cios") if name in KERNELS)
EVERYWHERE_QUICKLY = [stop.replace("default", QUICK_KERNEL) for stop in EVERYWHERE]


def under_valgrind(route, plant="none", program="taint"):
    need("valgrind", BUILD / program)
    return run(program, plant, *route, stdin=keys(), runner=VALGRIND)


def calls_without_leaks(route, program="taint"):
    done = under_valgrind(route, program=program)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def check_planted_leak(kernel, leak, program="taint"):
    """It depends on a result, so the marks must have come all the way through the kernel."""
    done = under_valgrind([f"kernel={kernel}", "residues=32"], leak, program)
    assert done.returncode == 9
    assert {"branch": "Conditional jump", "address": "Use of uninitialised"}[leak] in done.stderr.splitlines()[0]
    assert "main" in done.stderr.splitlines()[1]


def test_every_call():
    assert calls_without_leaks(EVERYWHERE_QUICKLY) == EVERY_CALL


def test_the_cryptography_on_the_default_kernels():
    assert calls_without_leaks([*CRYPTOGRAPHY, "products=104,even"])


@pytest.mark.parametrize("kernel", ["default", *KERNELS])
def test_no_secret_decides_a_branch_or_an_address(kernel):
    """Each piece of code that the plan can choose, and sizes between for the loops' ends and Karatsuba's levels."""
    planned = paths_of(kernel, DRIVER) if KERNELS.get(kernel) == "montgomery" else []
    lengths = dict.fromkeys([*planned, 4, *range(12, 132, 8), 130, *range(132, 401, 26), "104,even"])
    moduli = [f"residues={length}" for length in lengths]
    # Batches have code of their own only for short moduli that the jobs share.
    moduli += [f"powers={length}" for length in lengths if isinstance(length, str) or length <= 400]
    assert calls_without_leaks([f"kernel={kernel}", *moduli, "integers=5", "integers=123", "products=20", "rsa"])


@pytest.mark.parametrize("kernel", [name for name, kind in KERNELS.items() if kind == "montgomery"])
@pytest.mark.parametrize("leak", ["branch", "address"])
def test_a_planted_leak_is_found(kernel, leak):
    check_planted_leak(kernel, leak)
