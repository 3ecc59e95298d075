"""A short seeded run of each fuzzer, on the product and on a planted fault. `make check-fuzz` runs this."""

import subprocess

import pytest

from verify.fuzz.running import prepare

RUNS = {"api": 4000, "padding": 6000, "jobs": 8000, "tuning": 8000}
# What exposes each fault that verify/fuzz/CMakeLists.txt plants.
SYMPTOMS = {
    "api": "check failed: status",
    "padding": "check failed: status == MODLANE_ERR_RSA_DECRYPTION",
    "jobs": "check failed: is_refused",
    "tuning": "heap-buffer-overflow",
}


def fuzz(command, runs):
    """Neither the clock decides anything, nor an address, which libFuzzer would copy from a comparison."""
    flags = ["-seed=1", f"-runs={runs}", "-timeout=0", "-reload=0", "-use_cmp=0"]
    return subprocess.run([*command, *flags], capture_output=True, text=True, errors="replace", check=False)


@pytest.mark.parametrize("target", RUNS)
def test_the_product_passes(target, tmp_path):
    done = fuzz(prepare(target, tmp_path), RUNS[target])
    assert done.returncode == 0, done.stderr[-5000:]
    assert f"Done {RUNS[target]} runs" in done.stderr


@pytest.mark.parametrize("target", RUNS)
def test_a_planted_fault_is_found(target, tmp_path):
    # Far more runs than it takes, since another CPU's kernels lead the search elsewhere.
    done = fuzz(prepare(target, tmp_path, "planted"), 50 * RUNS[target])
    assert SYMPTOMS[target] in done.stderr, done.stderr[-5000:]
    assert done.returncode
    assert list(tmp_path.glob("crash-*"))
