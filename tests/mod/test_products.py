"""Products of powers, fixed bases, public exponents and batches of inverses."""

import math

import operands
import pytest
from library import MAX_BITS, MAX_BYTES, Buffer, InvertJob, Null, Power, Status, array, as_buffer, output, structure

SUFFIXES = ("", "_vartime")


def moduli(rng, sizes=(1, 2, 64, 200, 521, 1030, 2048)):
    odd = [operands.modulus(rng, bits) for bits in sizes]
    return [*odd, 2, 1 << 130, odd[3] << 1, odd[2] << 700]


def powers_of(pairs):
    return array(Power, [structure(Power, *map(as_buffer, pair)) for pair in pairs])


def product(lib, mod, pairs, suffix=""):
    out = output(lib.raw.mod_size(mod))
    lib.call(f"mod_pow_product{suffix}", mod, out, powers_of(pairs), len(pairs))
    return out.number()


def fixed_power(lib, mod, base, exp, suffix=""):
    return lib.compute(f"fixed_base_pow{suffix}", lib.raw.mod_size(mod), exp, context=[base])


def invert_batch(lib, mod, values):
    """The call's status, and each inverse or the status of its job."""
    outputs = [output(lib.raw.mod_size(mod)) for _ in values]
    jobs = array(InvertJob, [structure(InvertJob, *pair) for pair in zip(outputs, map(as_buffer, values), strict=True)])
    status = lib.raw.mod_invert_batch(mod, jobs, len(jobs))
    assert all(out.is_untouched() for job, out in zip(jobs, outputs, strict=True) if job.status)
    return status, [
        Status(job.status).name if job.status else out.number() for job, out in zip(jobs, outputs, strict=True)
    ]


def test_products(lib, kernel, rng, heap):
    for m in moduli(rng):
        mod = lib.mod(m, lib.options(kernel, heap))
        for count in (0, 1, 2, rng.choice([3, 8, 9, 17])):
            pairs = [
                (
                    operands.awkward(rng, rng.randint(0, 2 * m.bit_length())),
                    operands.awkward(rng, rng.choice([0, 9, 70])),
                )
                for _ in range(count)
            ]
            expected = math.prod(pow(*pair, m) for pair in pairs) % m
            assert [product(lib, mod, pairs, suffix) for suffix in SUFFIXES] == [expected] * 2


@pytest.mark.parametrize("bits", [256, 4096, MAX_BITS])
def test_products_with_the_widest_windows(native, rng, bits):
    m = operands.modulus(rng, bits)
    pairs = [(rng.getrandbits(bits), rng.getrandbits(min(4000, 2**21 // bits))) for _ in range(10)]
    expected = math.prod(native.powmod(*pair, m) for pair in pairs) % m
    assert [product(native, native.mod(m), pairs, suffix) for suffix in SUFFIXES] == [expected] * 2


def test_fixed_bases(lib, kernel, rng, heap):
    for m in moduli(rng):
        mod, g, most = (
            lib.mod(m, lib.options(kernel, heap)),
            operands.awkward(rng, m.bit_length() + 9),
            rng.choice([0, 1, 3, 11]),
        )
        base = lib.new("fixed_base", mod, Buffer(g), most)
        for exp in (0, 256**most - 1, rng.getrandbits(8 * most), operands.awkward(rng, 4 * most)):
            assert [fixed_power(lib, mod, base, exp, suffix) for suffix in SUFFIXES] == [pow(g, exp, m)] * 2


@pytest.mark.parametrize(("bits", "most"), [(64, MAX_BYTES), (256, 32), (2048, 256), (4096, 32), (MAX_BITS, 9)])
def test_fixed_bases_that_fill_their_tables(native, rng, bits, most):
    m, g, exp = operands.modulus(rng, bits), rng.getrandbits(bits), rng.getrandbits(8 * most)
    for kernel in {None, "avx2-x1"} & {None, *native.kernels()}:
        mod = native.mod(m, native.options(kernel))
        base = native.new("fixed_base", mod, Buffer(g), most)
        assert [fixed_power(native, mod, base, exp, suffix) for suffix in SUFFIXES] == [native.powmod(g, exp, m)] * 2


def test_an_exponent_past_a_fixed_base(native):
    mod, out = native.mod(1009), output(2)
    base = native.new("fixed_base", mod, Buffer(3), 2)
    for suffix in SUFFIXES:
        assert fixed_power(native, mod, base, bytes(5) + b"\xff\xff", suffix) == pow(3, 65535, 1009)
        assert getattr(native.raw, f"fixed_base_pow{suffix}")(base, out, Buffer(65536)) == Status.EXPONENT_PAST_TABLE
    assert native.raw.fixed_base_new(out.span[0], mod, Buffer(3), MAX_BYTES + 1) == Status.EXPONENT_TOO_LARGE
    assert native.raw.fixed_base_pow(base, output(1), Buffer(1)) == Status.OUTPUT_TOO_SHORT
    assert out.is_untouched()


def test_a_bad_term_fails_the_product(native):
    mod, out, too_long = native.mod(1009), output(2), bytes(MAX_BYTES + 1)
    for bad, status in [
        ((too_long, 1), "BASE_TOO_LARGE"),
        ((1, too_long), "EXPONENT_TOO_LARGE"),
        ((Null(1), 1), "NULL"),
    ]:
        assert native.raw.mod_pow_product(mod, out, powers_of([(2, 2)] * 9 + [bad]), 10) == Status[status]
    assert out.is_untouched()


def test_an_output_may_be_an_operand(native):
    m = 1009 << 3
    mod, x = native.mod(m), Buffer(777)
    native.call("mod_pow_product", mod, x, powers_of([(x, x)] * 9), 9)
    assert x.number() == pow(777, 9 * 777, m)
    x = Buffer(777)
    native.call("fixed_base_pow", native.new("fixed_base", mod, x, 2), x, x)
    assert x.number() == pow(777, 777, m)
    x = Buffer(777)
    native.call("mod_invert_batch", mod, array(InvertJob, [structure(InvertJob, x, x)]), 1)
    assert x.number() == pow(777, -1, m)


def test_public_exponents(lib, kernel, rng, heap):
    options = lib.options(kernel, heap)
    for m in moduli(rng, (1, 64, 300, 1024)):
        mod, shared = lib.mod(m), rng.getrandbits(70)
        exponents = [shared] * 9 + [operands.awkward(rng, rng.choice([0, 17, 70])) for _ in range(12)]
        bases = [rng.randrange(m) for _ in exponents]
        jobs = [
            (mod, base, exp.to_bytes(rng.choice([9, 30]), "big")) for base, exp in zip(bases, exponents, strict=True)
        ]
        expected = [pow(base, exp, m) for base, exp in zip(bases, exponents, strict=True)]
        assert lib.pow_batch(jobs, options, "_vartime") == expected
        assert lib.compute("mod_pow_vartime", lib.raw.mod_size(mod), bases[0], shared, context=[mod]) == expected[0]


def inverse_or_status(value, m):
    return pow(value, -1, m) if math.gcd(value, m) == 1 else "NO_INVERSE"


def test_batches_of_inverses(lib, kernel, rng, heap):
    for m in moduli(rng, (1, 2, 64, 200, 1030)):
        values = [operands.awkward(rng, m.bit_length() + 3) for _ in range(rng.choice([1, 2, 14]))]
        expected = [inverse_or_status(value, m) for value in values]
        status = Status.NO_INVERSE if "NO_INVERSE" in expected else Status.OK
        assert invert_batch(lib, lib.mod(m, lib.options(kernel, heap)), values) == (status, expected)


def test_a_long_batch_of_inverses_with_bad_jobs(native, rng):
    m = 2**521 - 1
    values = [rng.randrange(1, m) for _ in range(1500)]
    expected = [pow(value, -1, m) for value in values]
    for index, value, status in [
        (3, Null(1), "NULL"),
        (511, 0, "NO_INVERSE"),
        (900, 5 * m, "NO_INVERSE"),
        (1499, Null(1), "NULL"),
    ]:
        values[index], expected[index] = value, status
    assert invert_batch(native, native.mod(m), values) == (Status.NULL, expected)
