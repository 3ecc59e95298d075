import operands
import pytest
from library import MAX_BITS, MAX_BYTES, Buffer, PowJob, Status, array, output, size_of, structure


def any_modulus(rng, bits):
    """Odd half of the time, and otherwise with any count of trailing zeros."""
    twos = rng.choice([0, 0, 0, 1, bits - 1, rng.randrange(bits)]) % bits
    return operands.modulus(rng, bits - twos) << twos


def test_every_small_case(native):
    for m in range(1, 34):
        mod = native.mod(m)
        cases = [(base, exp) for base in range(m + 2) for exp in range(7)]
        assert native.pow_batch([(mod, *case) for case in cases]) == [pow(*case, m) for case in cases]


def test_every_bit_length_to_1100(native, rng):
    for bits in range(1, 1100):
        m, base, exp = any_modulus(rng, bits), operands.awkward(rng, rng.randint(0, 3 * bits)), rng.getrandbits(40)
        assert native.powmod(base, exp, m) == pow(base, exp, m), (base, exp, m)


def test_full_length_exponents(lib, kernel, rng):
    served = []
    options = lib.options(kernel, served=served)
    for bits in (61, 256, 521, 1024, 2048):
        m, base, exp = operands.modulus(rng, bits, operands.uniform), rng.getrandbits(bits), rng.getrandbits(bits)
        mod = lib.mod(m, options)
        assert lib.mod_pow(mod, base, exp) == pow(base, exp, m)
        assert served.pop() == (kernel or lib.raw.mod_kernel(mod).decode(), 1)
        assert (lib.raw.mod_bits(mod), lib.raw.mod_size(mod)) == (bits, size_of(m))


def test_every_exponent_length_and_window(lib, kernel, rng):
    m = operands.modulus(rng, 300, operands.uniform)
    mod = lib.mod(m, lib.options(kernel))
    for length in (*range(20), 40, 100, 300):
        base, exp = rng.getrandbits(300), operands.awkward(rng, 8 * length)
        assert lib.mod_pow(mod, base, exp.to_bytes(length, "big")) == pow(base, exp, m)


def test_powers_of_two_whose_early_products_are_short(native, rng):
    for k in (*range(1, 200), 511, 512, 513, 1024, 2049):
        m = rng.choice([1, 1, 3]) << k
        mod = native.mod(m)
        for exp_bits in (k // 2, k - 1, k + 70):
            base, exp = operands.awkward(rng, k) | rng.choice([0, 1, 1]), operands.awkward(rng, exp_bits)
            assert native.mod_pow(mod, base, exp) == pow(base, exp, m), (base, exp, m)
            assert native.compute("mod_pow_vartime", size_of(m), base, exp, context=[mod]) == pow(base, exp, m)


def test_large_moduli(lib, rng):
    for bits in (4097, 8192, 12345, 16384, MAX_BITS - 1, MAX_BITS):
        for m in (operands.modulus(rng, bits), any_modulus(rng, bits), 1 << bits - 1):
            base, exp = operands.awkward(rng, bits + 70), rng.getrandbits(8)
            assert lib.powmod(base, exp, m) == pow(base, exp, m)


def test_longest_base_and_exponent(native, rng):
    base, exp = (rng.getrandbits(8 * MAX_BYTES) | 1 << 8 * MAX_BYTES - 1 for _ in range(2))
    for m in (1, 10, 2**127 - 1):
        assert native.powmod(base, exp, m) == pow(base, exp, m)
    m = any_modulus(rng, 5000)
    assert native.powmod(base, 3, m) == pow(base % m, 3, m)


@pytest.mark.parametrize(
    ("base", "exp", "m", "power"), [(0, 0, 7, 1), (0, 0, 8, 1), (5, 0, 1, 0), (0, 9, 7, 0), (7, 2, 7, 0)]
)
def test_edge_cases(native, base, exp, m, power):
    assert native.powmod(base, exp, m) == power


def test_null_with_length_zero_is_zero(native):
    out = output(1)
    native.call("powmod", out, None, 0, None, 0, Buffer(7))
    assert out.number() == 1


def test_leading_zeros_and_padding(native):
    zeros = bytes(5000)
    assert native.compute("powmod", 40, zeros + b"\x03", zeros + b"\x05", zeros + b"\x0b") == 1
    assert native.compute("powmod", 1, 3, 4, bytes(2 * MAX_BYTES) + b"\x0b") == 4


@pytest.mark.parametrize("shared", range(3))
def test_output_may_be_any_input(native, rng, shared):
    numbers = [rng.getrandbits(1000) << 24 | 1 << 1023 for _ in range(3)]
    buffers = [Buffer(number) for number in numbers]
    native.call("powmod", buffers[shared], *buffers)
    assert buffers[shared].number() == pow(*numbers)


def test_every_batch_length(lib, kernel, rng, heap):
    served = []
    moduli = [operands.modulus(rng, 800 - i % 3) for i in range(5)]
    mods = [lib.mod(m) for m in moduli]
    for count in (*range(18), 63, 64, 65, 130):
        served.clear()
        jobs = [(rng.randrange(5), rng.getrandbits(800), rng.getrandbits(16) | 256) for _ in range(count)]
        results = lib.pow_batch(
            [(mods[i], base, exp) for i, base, exp in jobs], lib.options(kernel, heap, served=served)
        )
        assert results == [pow(base, exp, moduli[i]) for i, base, exp in jobs]
        assert sum(jobs for _, jobs in served) == count
        assert not kernel or {name for name, _ in served} <= {kernel}


def test_mixed_batches(lib, rng, heap):
    """Sizes, parities, exponent lengths and preferred kernels all differ."""
    preferences = [lib.options(kernel, heap) for kernel in (None, None, None, None, *lib.kernels())]
    for _ in range(25):
        around = rng.choice([64, 520, 1100, 2100])
        moduli = [
            any_modulus(rng, rng.choice([around, around - rng.randrange(around // 6), rng.randint(1, 2200)]))
            for _ in range(8)
        ]
        mods = [lib.mod(m, rng.choice(preferences)) for m in moduli]
        jobs = [
            (rng.randrange(8), rng.getrandbits(2500), rng.getrandbits(rng.choice([0, 9, 56, 64])))
            for _ in range(rng.randrange(40))
        ]
        results = lib.pow_batch([(mods[i], base, exp) for i, base, exp in jobs], rng.choice([None, *preferences]))
        assert results == [pow(base, exp, moduli[i]) for i, base, exp in jobs]


def test_planner_groups_by_size_and_fills_the_widest_kernel(lib, rng):
    served = []
    mods = [lib.mod(operands.modulus(rng, bits)) for bits in (1024, 2048)]
    lib.pow_batch([(mods[i % 2], 3, 65537) for i in range(17)], lib.options(served=served))
    widest = max(info.jobs for info in lib.kernels().values())
    assert [jobs for _, jobs in served] == [widest] * (16 // widest) + [1]
    assert served[-1][0] == lib.raw.mod_kernel(mods[0]).decode()


def test_a_bad_job_does_not_stop_the_others(native):
    mod, exp = native.mod(1009), Buffer(5)
    outs = [output(size) for size in (2, 1, 2, 2)]
    jobs = array(
        PowJob, [structure(PowJob, m, out, Buffer(3), exp) for m, out in zip((mod, mod, None, mod), outs, strict=True)]
    )
    assert native.raw.pow_batch(jobs, 4, None) == Status.OUTPUT_TOO_SHORT
    assert [job.status for job in jobs] == [Status.OK, Status.OUTPUT_TOO_SHORT, Status.NULL, Status.OK]
    assert [out.is_untouched() or out.number() for out in outs] == [243, True, True, 243]
