"""Seeded numbers that reach rare carries, and RSA keys. Python's integers are the oracle throughout."""

import functools
import math
import random
from dataclasses import dataclass

DIGIT_SIZES = (27, 28, 29, 30, 32, 51, 52, 64)


def uniform(rng, bits):
    return rng.getrandbits(bits)


def all_ones(_rng, bits):
    return (1 << bits) - 1


def long_runs(rng, bits):
    value = 0
    for _ in range(2 + bits // 150):
        value ^= (1 << rng.randint(0, bits)) - 1
    return value


def sparse(rng, bits):
    return rng.choice([0, 1, 2, 1 << rng.randrange(bits)]) % (1 << bits)


def repeated(digit, size, bits):
    """`digit`, which may be negative, in every place of `size` bits."""
    return digit * (((1 << size * (bits // size + 1)) - 1) // ((1 << size) - 1)) % (1 << bits)


def extreme_digits(rng, bits):
    size = rng.choice(DIGIT_SIZES)
    return repeated(rng.choice([-(1 << size - 1), (1 << size - 1) - 1, 1, -1]), size, bits)


PATTERNS = (uniform, all_ones, long_runs, sparse, extreme_digits)


def awkward(rng, bits):
    """At most `bits` bits."""
    return rng.choice(PATTERNS)(rng, bits) if bits else 0


def modulus(rng, bits, pattern=awkward):
    """Odd, of exactly `bits` bits."""
    return pattern(rng, bits) | 1 << bits - 1 | 1


def residue(rng, m, pattern=awkward):
    value = pattern(rng, m.bit_length())
    return min(value, m - 1) if rng.random() < 0.5 else value % m


def prime(rng, bits, e):
    """A base-2 probable prime with its top three bits set, so that five of them multiply to their summed length."""
    while True:
        p = rng.getrandbits(bits) | 7 << bits - 3 | 1
        if math.gcd(p, math.factorial(300)) in (1, p) and math.gcd(e, p - 1) == 1 and pow(2, p - 1, p) == 1:
            return p


@dataclass(frozen=True)
class Key:
    e: int
    primes: tuple

    @property
    def n(self):
        return math.prod(self.primes)

    @property
    def d(self):
        return pow(self.e, -1, math.lcm(*(p - 1 for p in self.primes)))

    @property
    def parts(self):
        return {"n": self.n, "e": self.e, "d": self.d, "primes": self.primes}


@functools.cache
def rsa_key(*prime_bits, e=65537):
    rng = random.Random(f"{prime_bits}")
    return Key(e, tuple(prime(rng, bits, e) for bits in prime_bits))


def largest_rsa_key():
    """16384 bits. The primes are the largest of 4096 bits, since a search at this size takes too long."""
    return Key(65537, tuple((1 << 4096) - offset for offset in (2549, 8067, 8627, 8799)))
