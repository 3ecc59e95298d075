import pytest
from places import IS_INTERPRETED, output_of, run


@pytest.mark.parametrize(
    ("number", "is_prime"),
    [
        ("0", False),
        ("1", False),
        ("2", True),
        ("0x61", True),
        (2**67 - 1, False),
        (2**127 - 1, True),
        (2**64 - 2**32 + 1, True),
    ],
)
def test_a_number(number, is_prime):
    done = run("modlane", "prime", number)
    assert (done.returncode, done.stdout, done.stderr) == ((0, "prime\n", "") if is_prime else (1, "not prime\n", ""))


def test_new_primes():
    bits = 97 if IS_INTERPRETED else 257
    plain = int(output_of("modlane", "prime", "--generate", bits))
    safe = int(output_of("modlane", "prime", "--generate", bits, "--safe", "--hex"), 0)
    assert plain.bit_length() == safe.bit_length() == bits
    assert all(pow(3, p - 1, p) == 1 for p in (plain, safe, safe // 2))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "either N or --generate"),
        (("7", "--generate", "9"), "either N or --generate"),
        (("7", "9"), "too many arguments"),
        (("-7",), "cannot be negative"),
        (("ff",), "needs 0x"),
        (("1e9x",), "not a whole number"),
        (("0x1" + "0" * 8192,), "32768 bits"),
        (("7", "--safe"), "--safe goes with --generate"),
        (("--generate", "1"), "at least 2 bits"),
        (("--generate", "2", "--safe"), "a safe prime 3"),
        (("--generate", "32769"), "1 to 32768"),
    ],
)
def test_refusals(arguments, cause):
    done = run("modlane", "prime", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
