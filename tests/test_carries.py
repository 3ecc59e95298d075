"""Operands that steer what a Montgomery product makes on its way: t = x y, the quotient q, or the result.

Where the true digits are all zero or all ones, lazy digits sit at their limit and one carry ripples through them all.
Random operands get there once in 2^45 tries. tools/drop_carries.py shows that the harness misses no carry step.
"""

import math
import random

import operands
import pytest
from test_kernels import MONTGOMERY, check_montgomery

# The tiled kernels change their method with the size: they fold once, twice or not at all, and use Karatsuba's or not.
SIZES, TILED_SIZES = (256, 512, 1024), (2048, 3072, 4200)


def sizes(kernel):
    """The ends of the shapes that serve those, where the columns are fullest."""
    ends = kernel.sizes()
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


def steered(rng, m, r_bits):
    """Pairs of x and y below m. The harness makes both x y and x^2."""
    bits = m.bit_length() - 1
    low = 1 << bits
    for goal in goals(rng, bits):
        for t in (goal, -goal * m % low):  # the second makes q the goal
            x = square_root(t >> 3 << 3 | 1, bits)
            other = rng.getrandbits(bits) | 1
            yield x, rng.randrange(m)
            yield other, t * pow(other, -1, low) % low
    for goal in (1, m - 1, *goals(rng, bits)):
        while math.gcd(x := rng.randrange(m), m) > 1:
            pass
        yield x, (goal << r_bits) * pow(x, -1, m) % m


@pytest.mark.parametrize("kernel", MONTGOMERY, ids=str)
def test_steered_products(kernel):
    rng = random.Random(kernel.name)
    cases = []
    for bits in sizes(kernel):
        ((r_bits, *_),) = kernel.answer([(bits, ["1 01"] * kernel.jobs + ["00"] * 2 * kernel.jobs)])
        # The powers of 1/2 mod the second and third, which a fold adds to t's digits, are runs of ones.
        for m in (operands.modulus(rng, bits, operands.uniform), (1 << bits - 1) + 1, (1 << bits) - 1):
            jobs = [(m, x, y) for x, y in steered(rng, m, r_bits)]
            cases += [(bits, (jobs * 2)[i : i + kernel.jobs]) for i in range(0, len(jobs), kernel.jobs)]
    check_montgomery(kernel, cases)
