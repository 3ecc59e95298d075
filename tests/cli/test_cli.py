import json
import os
import pty
import random
import re
import select
import subprocess
import sys

import operands
import pytest
from places import BUILD, IS_INTERPRETED, RUNNER, output_of, run

COMMANDS = ("powmod", "kernels", "bench", "tune", "selftest", "leakage")
CLEAN = "4 13 497\n0xff 0x3 0x1ab\n2 100 1000\n"
ANSWERS = f"445\n{pow(255, 3, 0x1AB)}\n376\n"
ROWS_WITH_ERRORS = [
    *(
        f"{error};3;7"
        for error in ("#WERT!", "#NV", "#¡VALOR!", "#ЗНАЧ!", "#DEĞER!", "#NOM ?", "#Fehler", "#####", "#名前?")
    ),
    *("#N/A,3,5", "#N/A 3 5", "#NV\t0x3\t7", '#NV,"3","7"', " #NV; 3; 7;;", "#NV;3;7 # a note", "#NV;3;1.2E+20"),
    *("#NV;#NV;#NV", "#NV;3;#BEZUG!", "#WERT!;;", "2,3,#DIV/0!", "2;#NV;7", ";#NV;7"),
]
COMMENTS = [
    *("#base;exp;mod", "#BASE,EXP,MOD", "#base\texp\tmod", "# base, exp, mod", "#base;#exp;#mod", "#JOBS;;"),
    *("#2;3;7", "#0xff,3,7", "#2 3 7", "# 2 3 7", "##2;3;7", '#"2","3","7"', "#-2;3;7", "# WERT!;3;7", "### 3 7"),
    *("#", "########", "#IMPORTANT!", "#bits;2048", "#case 3 7", "#sizes,1024,2048,4096", "#made;2026-01-02;10:00"),
    *("#!/usr/bin/env modlane", "#TODO check 3 7", ",,#note"),
]
only_native = pytest.mark.skipif(bool(RUNNER) or "LD_PRELOAD" in os.environ, reason="needs a plain native build")

getattr(sys, "set_int_max_str_digits", lambda _: None)(0)


def powmod_file(text, *options):
    return run("modlane", "powmod", "--file", "-", *options, stdin=text)


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("4 13 497", "445"),
        ("0X4 0xD 0x1F1 --hex", "0x1bd"),
        ("--hex 5 3 5", "0x0"),
        ("0 0 7", "1"),
        ("+007 1 0x000a", "7"),
        ("10 18 100000000000000000000", "1000000000000000000"),
    ],
)
def test_one_power(arguments, answer):
    assert output_of("modlane", "powmod", *arguments.split()) == answer + "\n"


@pytest.mark.parametrize("spell", [str, hex])
def test_numbers_of_every_length(spell):
    rng = random.Random(1)
    sizes = [*range(1, 300), 1024, 1024, 2048, 4096, 32768]
    jobs = [
        (operands.awkward(rng, 2 * bits), rng.getrandbits(9), operands.awkward(rng, bits) + 1 >> (bits == 32768))
        for bits in sizes
    ]
    jobs = [(base, exp, m or 1) for base, exp, m in jobs]
    done = powmod_file("".join(" ".join(map(spell, job)) + "\n" for job in jobs), *(["--hex"] if spell is hex else []))
    assert done.stdout.split() == [spell(pow(*job)) for job in jobs]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.upper(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        "\ufeff# jobs\r\n\r\n" + CLEAN.replace("\n", " # née\n \t\n,,\n"),
        *(CLEAN.replace(" ", separator) for separator in ("\t", ",", ";", ", ", " ; ", "   ", "\t\t")),
        CLEAN.replace(" ", ",").replace("\n", ",\n"),
        "\n".join([*COMMENTS, CLEAN.replace("\n", " #NOTE!\n")]),
        re.sub(r"(\w+)", r'"\1"', CLEAN).replace(" ", ","),
        "4,13;497\n0xff\t0x3, 0x1ab\n2; 100 1000",
    ],
    ids=repr,
)
def test_files_as_people_save_them(tmp_path, text):
    path = tmp_path / "jobs file.csv"
    path.write_bytes(text.encode())
    done = run("modlane", "powmod", "--file", path)
    assert (done.returncode, done.stdout, done.stderr) == (0, ANSWERS, "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2 3", "expected 3 fields (base, exponent, modulus), found 2"),
        ("2 3 5 7", "found 4"),
        ("2,,3,5", "a field is empty"),
        (",2,3,5", "a field is empty"),
        ("1,000 7", "a comma may group digits"),
        *((row, "a cell holds a spreadsheet error") for row in ROWS_WITH_ERRORS),
        ("2 3 0", "the modulus is zero"),
        ("2 -3 5", "the exponent '-3' is negative"),
        ("2 3 ff", "hexadecimal needs 0x"),
        ("base exp mod", "the base 'base' is not a whole number"),
        ("2 3 1.23E+20", "the modulus '1.23E+20' is not a whole number"),
        ("0x 3 5", "the base '0x' is not"),
        ("\x1b[31m 3 5", "the base '?[31m' is not"),
        ("2 3\x00 5", "UTF-16 or binary"),
        pytest.param(f"2 3 {1 << 32768}", "longer than 32768 bits", id="wide modulus"),
        pytest.param(f"{1 << 8 * 131072:#x} 3 5", "the base is longer than 131072 bytes", id="long base"),
        pytest.param(f"2 {'9' * 400000} 5", "the exponent is longer than 131072 bytes", id="long exponent"),
        pytest.param("1" * 3000000, "longer than 1 MiB", id="endless line"),
    ],
)
def test_a_bad_line_is_named_after_the_results_before_it(line, cause):
    done = powmod_file(f"{CLEAN}\r\n# note\r\n{line}\n2 3 5\n")
    assert (done.returncode, done.stdout) == (2, ANSWERS)
    assert done.stderr.startswith("modlane: standard input, line 6: ")
    assert cause in done.stderr


def test_the_largest_numbers():
    base, m = (1 << 8 * 131072) - 1, (1 << 32768) - 3
    assert int(powmod_file(f"{base:#x} 2 {m}").stdout) == pow(base % m, 2, m)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_named(encoding):
    done = powmod_file(CLEAN.encode(encoding))
    assert (done.returncode, done.stdout) == (2, "")
    assert "line 1: the file is UTF-16" in done.stderr


def test_line_numbers_survive_a_crlf_split_between_reads(tmp_path):
    (tmp_path / "jobs").write_bytes(b"#" * 65535 + b"\r\nx 3 5\r\n")
    assert "line 2:" in run("modlane", "powmod", "--file", tmp_path / "jobs").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Usage: modlane"),
        ("frobnicate", "unknown command 'frobnicate'"),
        ("powmod 2 3", "either BASE EXP MOD or --file F"),
        ("powmod 2 3 5 --file -", "either BASE EXP MOD or --file F"),
        ("powmod 2 3 5 7", "too many arguments"),
        ("powmod 2 -13 5", "cannot be negative"),
        ("powmod 2 3 0", "the modulus is zero"),
        ("powmod --file", "--file needs a value"),
        ("powmod --file no/such", "cannot open no/such: No such file"),
        ("powmod --file .", "Is a directory"),
        ("kernels --xml", "unknown option --xml"),
        ("selftest now", "too many arguments"),
        ("bench --bits 12x", "--bits takes 1 to 32768"),
        ("bench --kernel no-such", "no such kernel"),
    ],
)
def test_bad_arguments(arguments, cause):
    done = run("modlane", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_full_disk_is_an_error():
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        command = [*RUNNER, BUILD / "modlane", "powmod", "2", "3", "5"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, "modlane: cannot write the output: No space left on device\n")


def test_help_and_version():
    assert all(name in output_of("modlane", "--help") for name in COMMANDS)
    assert all(output_of("modlane", name, "--help").startswith(f"Usage: modlane {name}") for name in COMMANDS)
    assert re.fullmatch(r"modlane \d+\.\d+\.\d+\n", output_of("modlane", "--version"))


def test_kernels_and_selftest_agree():
    kernels = json.loads(output_of("modlane", "kernels", "--json"))
    assert all(list(kernel) == ["name", "kind", "available", "min_bits", "max_bits", "jobs"] for kernel in kernels)
    assert {kernel["kind"] for kernel in kernels} == {"montgomery", "product"}
    assert output_of("modlane", "kernels").split()[6::6] == [kernel["name"] for kernel in kernels]
    available = [kernel["name"] for kernel in kernels if kernel["available"]]
    assert re.findall(r"(\S+) +ok\n", output_of("modlane", "selftest")) == available


def test_a_kernel_that_cannot_be_used_gets_a_warning():
    done = run("modlane", "powmod", 4, 13, 497, env={"MODLANE_KERNEL": "no-such"})
    assert (done.returncode, done.stdout) == (0, "445\n")
    assert "ignoring MODLANE_KERNEL=no-such" in done.stderr


def start_powmod(**streams):
    command = [*RUNNER, BUILD / "modlane", "powmod", "--file", "-"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **streams)


def ask(process, line):
    process.stdin.write(line)
    process.stdin.flush()
    return process.stdout.readline()


def test_answers_come_before_the_input_ends():
    with start_powmod() as process:
        assert (ask(process, b"4 13 497\n"), ask(process, b"2 3 5\n")) == (b"445\n", b"3\n")


@pytest.mark.skipif(IS_INTERPRETED, reason="the interpreter has no terminals")
def test_progress_shows_on_a_terminal_and_is_cleared():
    screen, terminal = pty.openpty()
    shown = b""
    with start_powmod(stderr=terminal) as process:
        while b"powers" not in shown:  # it appears once the run has taken a moment
            assert ask(process, b"2 3 5\n") == b"3\n"
            shown += os.read(screen, 9999) if select.select([screen], [], [], 0.05)[0] else b""
    assert select.select([screen], [], [], 30)[0]
    assert os.read(screen, 9999).endswith(b"\r\x1b[K")


@only_native
def test_a_million_lines_in_constant_memory(tmp_path):
    path, count = tmp_path / "jobs", 1_000_000
    path.write_text("".join(f"{i} 65537 {i // 3 + 1}\n" for i in range(count)))
    limited = ["sh", "-c", 'ulimit -v 16000 && exec "$@"', "sh"]  # KiB; the file alone is larger
    results = output_of("modlane", "powmod", "--file", path, runner=limited).split()
    assert results == [str(pow(i, 65537, i // 3 + 1)) for i in range(count)]
