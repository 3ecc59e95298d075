"""The inputs that each fuzzer starts from, and the words that it may splice in."""

import random
from collections.abc import Callable, Iterator

CHOICES = 200  # seeds for a fuzzer whose input is nothing but choices
WORDS = {
    "jobs": [
        *(b"0x", b"0X", b"+", b"-", b'""', b",000", b"\r\n", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"),
        *(b"#N/A", b"#DIV/0!", b"#NAME?", b"#NULL!", b"#NUM!", b"#REF!", b"#SPILL!", b"#VALUE!", b"#ERROR!"),
    ],
    "tuning": [b"modlane-tuning", b"cpu", b"end", b"32768", b"\r\n", b"\xef\xbb\xbf", b" portable-comba", b" ifma-x8"],
}


def job_files(rng: random.Random) -> Iterator[bytes]:
    """Numbers on either side of the limit, which is the input's first byte."""
    for limit in (0, 1, 4, 5, 17, 32):
        for separator, ending in ((" ", "\n"), (",", "\r\n"), (";\t", " # a comment\r")):
            numbers = (256**limit - 1, 256**limit, rng.getrandbits(8 * limit))
            spellings = (str, hex, '"+00{}"'.format)
            text = "".join(separator.join(map(spell, numbers)) + ending for spell in spellings)
            yield bytes([limit]) + rng.randbytes(2) + text.encode()


def tuning_files(rng: random.Random) -> Iterator[bytes]:
    kernels = ("portable-cios", "portable-fips", "avx2-x4", "a-retired-kernel", "another-retired-kernel")
    for ends in ((32768,), (1, 32768), (256, 4096, 32768)):
        lines = ["modlane-tuning 1", "cpu a fuzzed cpu", "# a comment"]
        for before, end in zip((0, *ends), ends, strict=False):
            lines.append(f"{before + 1} {end} portable-scanning {' '.join(rng.choices(kernels, k=8))}")
        yield bytes([0, 63]) + "\n".join([*lines, "end", ""]).encode()
        yield bytes([1]) + rng.randbytes(100)


def choices(length: int) -> Callable[[random.Random], Iterator[bytes]]:
    return lambda rng: (rng.randbytes(length) for _ in range(CHOICES))


SEEDS = {"jobs": job_files, "tuning": tuning_files, "padding": choices(64), "api": choices(400)}
