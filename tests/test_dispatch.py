"""The release build on CPUs with fewer features: emulated by qemu, or hidden."""

import json
import random
import subprocess
import sys

import pytest
from places import BUILD, HAS_EMULATOR, ROOT, need, output_of, run

pytestmark = pytest.mark.skipif(not HAS_EMULATOR, reason="needs the x86-64 kernels")


def families(**settings):
    kernels = json.loads(output_of("modlane", "kernels", "--json", **settings))
    return {kernel["name"].split("-")[0] for kernel in kernels if kernel["available"]}


@pytest.mark.parametrize(
    ("cpu", "expected"),
    [
        ("qemu64", {"portable", "sse2"}),
        ("Nehalem", {"portable", "sse2"}),
        ("Haswell", {"portable", "sse2", "avx2"}),
        ("Haswell,-xsave", {"portable", "sse2"}),
        ("Broadwell", {"portable", "sse2", "avx2", "adx"}),
        ("Broadwell,-xsave", {"portable", "sse2", "adx"}),
    ],
)
def test_older_cpus(cpu, expected):
    need("qemu-x86_64")
    runner, rng = ["qemu-x86_64", "-cpu", f"{cpu},check=off"], random.Random(cpu)
    assert families(runner=runner) == expected
    output_of("modlane", "selftest", runner=runner)
    sizes = [64, 256, 256, *[1024] * 7, 2048, 2049, 4096]
    jobs = [(rng.getrandbits(bits), rng.getrandbits(200), rng.getrandbits(bits)) for bits in sizes]
    text = "".join(f"{base} {exp} {m}\n" for base, exp, m in jobs)
    results = output_of("modlane", "powmod", "--file", "-", stdin=text, runner=runner)
    assert [int(line) for line in results.split()] == [pow(*job) for job in jobs]


@pytest.mark.parametrize(
    ("hidden", "gone"),
    [
        ("avx512", {"ifma"}),
        ("adx", {"adx"}),
        ("avx2", {"avx2", "ifma"}),
        ("avx512,avx2,adx", {"ifma", "avx2", "adx"}),
        ("sse2", {"sse2", "avx2", "ifma"}),
        (" BMI2, ifma ,", {"adx", "ifma"}),
        ("avx5,nonsense", set()),
    ],
)
def test_hiding_features(hidden, gone):
    assert families(env={"MODLANE_HIDE_CPU": hidden}) == families() - gone


def kernel_for_2048_bits(library, **environment):
    """In a new process, since the environment is read once."""
    script = f"from library import *; l = LIBRARIES['{library}']; print(l.raw.mod_kernel(l.mod(2**2048 - 1)).decode())"
    environment |= {"PYTHONPATH": str(ROOT / "tests"), "MODLANE_TEST_BUILD": str(BUILD)}
    return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip()


def test_the_environment_prefers_a_kernel():
    assert kernel_for_2048_bits("emulated") == "ifma-x1"
    assert kernel_for_2048_bits("emulated", MODLANE_KERNEL="ifma-x8") == "ifma-x8"
    assert kernel_for_2048_bits("emulated", MODLANE_HIDE_CPU="sse2,adx") == "portable-cios"
    for unusable in ("no-such", "portable-scanning"):
        assert kernel_for_2048_bits("emulated", MODLANE_KERNEL=unusable) == "ifma-x1"
    assert kernel_for_2048_bits("emulated", MODLANE_KERNEL="ifma-x1", MODLANE_HIDE_CPU="ifma") != "ifma-x1"


def test_a_kernel_that_fails_its_known_answer_is_passed_over(tmp_path):
    """Plants a fault in a copy of the command: each vpmuldq becomes a vpmulld."""
    if "avx2" not in families():
        pytest.skip("needs AVX2")
    listing = subprocess.check_output(["objdump", "-d", BUILD / "modlane"], text=True)
    program = (BUILD / "modlane").read_bytes()
    for code in {bytes.fromhex(line.split("\t")[1])[:5] for line in listing.splitlines() if "\tvpmuldq" in line}:
        program = program.replace(code, code[:3] + b"\x40" + code[4:])
    broken = tmp_path / "modlane"
    broken.write_bytes(program)
    broken.chmod(0o755)

    done = run(broken, "selftest")
    assert done.returncode == 1
    assert [line.split()[0] for line in done.stdout.splitlines() if "FAILED" in line] == [
        "avx2-x1",
        "avx2-x2",
        "avx2-x4",
    ]
    m = 2**2048 - 1557
    assert int(output_of(broken, "powmod", 3, 2**100, m, env={"MODLANE_HIDE_CPU": "avx512"})) == pow(3, 2**100, m)
