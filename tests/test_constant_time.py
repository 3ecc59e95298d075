"""valgrind follows marked secrets through the objects that ship. It sees the IFMA kernels through the emulator."""

import pytest
from operands import rsa_key
from places import BUILD, HAS_EMULATOR, as_hex, need, output_of, run

VALGRIND = ["valgrind", "-q", "--error-exitcode=9", "--exit-on-first-error=yes"]
REGISTRY = [
    line.split() for line in output_of("kernel_driver_emulated" if HAS_EMULATOR else "kernel_driver").splitlines()
]
KERNELS = [(name, kind) for name, kind, runs_here, _ in REGISTRY if runs_here == "1"]


def under_valgrind(*arguments):
    need("valgrind", BUILD / "taint")
    two, three = rsa_key(256, 257), rsa_key(130, 200, 200)
    numbers = [two.n, two.e, two.d, *two.primes, three.n, *three.primes, *rsa_key(1024, 1024).primes]
    return run("taint", *arguments, stdin=" ".join(map(as_hex, numbers)), runner=VALGRIND)


@pytest.mark.parametrize("kernel", ["default", *(name for name, _ in KERNELS)])
def test_no_secret_decides_a_branch_or_an_address(kernel):
    done = under_valgrind(kernel)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("kernel", [name for name, kind in KERNELS if kind == "montgomery"])
@pytest.mark.parametrize(("leak", "report"), [("branch", "Conditional jump"), ("address", "Use of uninitialised")])
def test_a_planted_leak_is_found(kernel, leak, report):
    """It depends on a result, so the marks must have come all the way through the kernel."""
    done = under_valgrind(kernel, leak)
    assert done.returncode == 9
    assert report in done.stderr.splitlines()[0]
    assert "main" in done.stderr.splitlines()[1]
