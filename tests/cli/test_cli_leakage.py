"""`modlane leakage` on a scripted clock, so that no result depends on a real time."""

import contextlib
import ctypes as c
import os
import pty
import subprocess
from statistics import fmean, median_high, variance

import pytest
from places import BUILD, run

PLANTED = ["planted-vartime", "planted-scan"]
OPERATIONS = ["power", "rsa-private", "oaep-message", "oaep-padding", "oaep-failure", "pkcs1-message", "pkcs1-padding"]
BLOCK = 1000


def groups(count):
    """The command's own order, which is the same in every run."""
    seed, libc = (c.c_ushort * 3)(4, 5, 6), c.CDLL(None)
    return [libc.nrand48(seed) >> 30 for _ in range(count)]


def times(rng, count, gap=0):
    """The first group is slower by `gap`."""
    return [round(rng.gauss(600_000, 100)) + gap * (1 - group) for group in groups(count)]


def welch(samples):
    first, second = ([time for time, group in samples if group == wanted] for wanted in (0, 1))
    difference = fmean(first) - fmean(second)
    return difference / (variance(first) / len(first) + variance(second) / len(second)) ** 0.5, difference


def cropped(samples, percent):
    medians = [median_high(time for time, _ in samples[i : i + 10]) for i in range(0, len(samples), 10)]
    centred = [(time - medians[i // 10], group) for i, (time, group) in enumerate(samples)]
    for start in range(0, len(samples), BLOCK):
        block = centred[start : start + BLOCK]
        limit = sorted(abs(time) for time, _ in block)[len(block) * percent // 100]
        yield from ((time, group) for time, group in block if abs(time) <= limit)


@pytest.fixture
def clock(tmp_path):
    def environment(*scripts):
        (tmp_path / "script").write_text("".join(f"{time}\n" for script in scripts for time in script))
        preloaded = f"{os.environ.get('LD_PRELOAD', '')} {BUILD / 'libscripted_clock.so'}"
        return {"LD_PRELOAD": preloaded, "CLOCK_SCRIPT": str(tmp_path / "script")}

    return environment


def leakage(env, samples, *options, bits=576):
    done = run("modlane", "leakage", "--bits", bits, "--samples", samples, *options, env=env)
    title, header, *lines = done.stdout.splitlines()
    assert title.startswith(f"{bits} bits on ")
    return done, {line.split()[0]: dict(zip(header.split(), line.split(), strict=True)) for line in lines}


@pytest.mark.parametrize("bits", [576, 577])
def test_every_operation_runs(clock, rng, bits):
    """The command itself fails if a call's status is not that of its group."""
    done, rows = leakage(clock(*(times(rng, BLOCK, gap) for gap in [500] * 2 + [0] * 7)), BLOCK, bits=bits)
    assert (done.returncode, done.stderr) == (0, "")
    assert [(name, row["verdict"]) for name, row in rows.items()] == [
        *((name, "caught") for name in PLANTED),
        *((name, "ok") for name in OPERATIONS),
    ]
    assert all(name in run("modlane", "leakage", "--help").stdout for name in OPERATIONS)


def test_cropping_finds_a_leak_under_drift_and_interruptions(clock, rng):
    count = 3 * BLOCK + 505
    script = [t + 5000 * (i // 50) + (rng.random() < 0.03) * 10**8 for i, t in enumerate(times(rng, count, 40))]
    planted = times(rng, BLOCK, 500)
    done, rows = leakage(clock(planted, planted, script), count, "--operation", "power")
    samples = list(zip(script, groups(count), strict=True))
    t, difference = max((welch(list(cropped(samples, p))) for p in (99, 90, 75, 50)), key=lambda c: abs(c[0]))
    assert abs(welch(samples)[0]) < 4.5 < t
    found = [float(rows["power"][column]) for column in ("raw-t", "cropped-t", "difference-ns")]
    assert found == [pytest.approx(welch(samples)[0], abs=0.01), pytest.approx(t, abs=0.01), round(difference, 1)]
    assert [row["samples"] for row in rows.values()] == ["1000", "1000", "3505"]
    assert (done.returncode, rows["power"]["verdict"]) == (1, "LEAKS")


def test_the_raw_times_find_a_leak_that_every_crop_drops(clock, rng):
    count, planted = 8 * BLOCK, times(rng, BLOCK, 500)
    script = [600_000 + 9000 * (group and i % 120 == 0) for i, group in enumerate(groups(count))]
    done, rows = leakage(clock(planted, planted, script), count, "--operation", "pow*")
    assert float(rows["power"]["raw-t"]) < -4.5
    assert (done.returncode, rows["power"]["cropped-t"], rows["power"]["microseconds"]) == (1, "0.00", "600.0")


@pytest.mark.parametrize(("gaps", "status"), [((0, 500, 0), 2), ((500, 0, 0), 2), ((500, 0, -500), 1)])
def test_a_missed_plant_is_no_pass(clock, rng, gaps, status):
    done, rows = leakage(clock(*(times(rng, BLOCK, gap) for gap in gaps)), BLOCK, "--operation", "power")
    assert [rows[name]["verdict"] for name in PLANTED] == ["caught" if gap else "MISSED" for gap in gaps[:2]]
    assert (done.returncode, "planted leak was missed" in done.stderr) == (status, status == 2)


def test_progress_on_a_terminal(clock, rng):
    ours, theirs = pty.openpty()
    command = [BUILD / "modlane", "leakage", "--bits", "576", "--samples", "1000", "--operation", "power"]
    env = os.environ | clock(*(times(rng, BLOCK, gap) for gap in (500, 500, 0)))
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, env=env, check=True)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # which is how a terminal says that its other end has closed
        while piece := os.read(ours, 4096):
            shown += piece
    assert b"1000 of 1000 samples of power" in shown
    assert b" of " not in done.stdout
    os.close(ours)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--samples 999", "--samples takes 1000 to 1000000000"),
        ("--samples 1e6", "not '1e6'"),
        (f"--samples {1000 - 2**64}", "--samples takes"),  # which strtoul wraps to 1000
        ("--bits 575", "--bits takes 576 to 16384"),
        ("--bits 16385", "--bits takes 576 to 16384"),
        ("--operation power,pss", "no such operation as 'pss'"),
        ("--operation", "needs a value"),
        ("power", "too many arguments"),
    ],
)
def test_refusals(arguments, cause):
    done = run("modlane", "leakage", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
