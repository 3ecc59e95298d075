"""Operands that steer what a Montgomery product makes on its way: t = x y, the quotient q, or the result.

Where the true digits are all zero or all ones, lazy digits sit at their limit and one carry ripples through them all.
Random operands get there once in 2^45 tries. verify/drop_carries.py shows that the harness misses no carry step.
"""

import math
import random

import operands
import pytest
from test_kernels import MONTGOMERY, check_montgomery

# A tiled kernel's methods change their digits with the size, and some fold twice.
SIZES, TILED_SIZES = (256, 512, 1024), (2048, 3072, 4200)


def sizes(kernel):
    """The ends of the shapes that serve those, where the columns are fullest."""
    ends = kernel.ends()
    return sorted(
        {next((end for end in ends if end >= bits), ends[-1]) for bits in SIZES + TILED_SIZES * kernel.is_tiled}
    )


def goals(rng, bits):
    """Each starts with a random word, so that the columns above it are full, and not empty."""
    size = rng.choice(operands.DIGIT_SIZES)
    shapes = (0, -1, operands.long_runs(rng, bits), operands.repeated(-(1 << size - 1), size, bits))
    return [shape % (1 << bits) >> 32 << 32 | rng.getrandbits(32) for shape in shapes]


def square_root(square, bits):
    """Mod 2^bits, of a number that is 1 mod 8. Newton's steps find its inverse."""
    inverse = 1
    for _ in range(bits.bit_length() + 1):
        inverse = inverse * (3 - square * inverse**2) // 2 % (1 << bits + 1)
    root = square * inverse % (1 << bits)
    assert (root * root - square) % (1 << bits) == 0
    return root


def with_low_half(rng, m, t):
    """x and y below m whose product ends in t."""
    low = 1 << m.bit_length() - 1
    x = rng.randrange(low) | 1
    return x, t * pow(x, -1, low) % low


def steered(rng, m, r_bits):
    """Pairs of x and y below m. The harness makes both x y and x^2."""
    bits = m.bit_length() - 1
    low = 1 << bits
    for goal in goals(rng, bits):
        for t in (goal, -goal * m % low):  # the second makes q the goal
            yield square_root(t >> 3 << 3 | 1, bits), rng.randrange(m)
            yield with_low_half(rng, m, t)
    for goal in (1, m - 1, *goals(rng, bits)):
        while math.gcd(x := rng.randrange(m), m) > 1:
            pass
        yield x, (goal << r_bits) * pow(x, -1, m) % m


def r_bits_of(kernel, bits):
    ((r_bits, *_),) = kernel.answer([(bits, ["1 01"] * kernel.jobs + ["00"] * 2 * kernel.jobs)])
    return r_bits


def in_groups(kernel, bits, jobs):
    return [(bits, (jobs * 2)[i : i + kernel.jobs]) for i in range(0, len(jobs), kernel.jobs)]


@pytest.mark.parametrize("kernel", MONTGOMERY, ids=str)
def test_steered_products(kernel):
    rng = random.Random(kernel.name)
    cases = []
    for bits in sizes(kernel):
        r_bits = r_bits_of(kernel, bits)
        # The powers of 1/2 mod the second and third, which a fold adds to t's digits, are runs of ones.
        for m in (operands.modulus(rng, bits, operands.uniform), (1 << bits - 1) + 1, (1 << bits) - 1):
            cases += in_groups(kernel, bits, [(m, x, y) for x, y in steered(rng, m, r_bits)])
    check_montgomery(kernel, cases)


def along_the_table(m, size, digits):
    """Largest digits of t, with the signs that a signed fold's table has: in its whole rows, and in some columns."""
    half = 1 << size - 1
    rows = [(pow(2, -size * (digits - 1 - i), m) + m // 2) % m - m // 2 for i in range(digits)]
    centre = operands.repeated(half, size, size * digits)
    for weights in (rows, *([(f + centre >> size * j) % (2 * half) - half for f in rows] for j in (0, 1, digits // 2))):
        t = sum((half - 1 if weight > 0 else 1 - half) << size * i for i, weight in enumerate(weights))
        yield from (t, -t)


if SIGNED := [kernel for kernel in MONTGOMERY if kernel.name.endswith("/signed-fold")]:

    @pytest.mark.parametrize("kernel", SIGNED, ids=str)
    def test_folds_whose_products_all_have_one_sign(kernel):
        rng = random.Random(kernel.name)
        cases = []
        for bits in [bits for bits in kernel.sizes() if bits > 4]:
            r_bits, m = r_bits_of(kernel, bits), operands.all_ones(rng, bits) - 2 * rng.getrandbits(bits - 4)
            for size in [size for size in range(27, 31) if r_bits % size == 0]:
                ends = along_the_table(m, size, r_bits // size)
                cases += in_groups(kernel, bits, [(m, *with_low_half(rng, m, t)) for t in ends])
        check_montgomery(kernel, cases)

    @pytest.mark.parametrize("kernel", SIGNED, ids=str)
    def test_a_fold_on_top_of_full_columns(kernel):
        """With 30-bit digits x y can fill a column by itself. Under some of these moduli the fold adds much more."""
        rng = random.Random(kernel.name)
        bits = max(end for end in kernel.sizes() if (end + 10) % 30 == 0 and end < 30 * 31)
        x = operands.repeated((1 << 29) - (1 << 20) - 12345, 30, bits - 1)
        jobs = [(operands.modulus(rng, bits, operands.uniform), x, x) for _ in range(4000)]
        check_montgomery(kernel, in_groups(kernel, bits, jobs))
