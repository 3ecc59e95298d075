"""The harness: every kernel of the registry against Python's integers, through programs/kernel_driver.c."""

import functools
import random
from dataclasses import dataclass

import operands
import pytest
from places import HAS_EMULATOR, as_hex, is_tested_here, output_of

# Up to here each shape gets both of its ends and every pattern. Beyond, it gets its upper end and a pattern for each
# job, and only the tiled kernels, whose layouts keep changing, have more than a sample of shapes tried.
THOROUGH_BITS, SAMPLE = 4200, 5
SHARED_BITS = 2100  # past the last shape that has code for jobs with one modulus


@dataclass(frozen=True)
class Kernel:
    driver: str
    name: str
    kind: str
    jobs: int

    def __str__(self):
        return self.name + self.driver.removeprefix("kernel_driver").replace("_", "-")

    @property
    def is_tiled(self):
        return self.name.endswith(f"-x{self.jobs}")

    @functools.cache  # noqa: B019
    def sizes(self):
        ends = [int(line) for line in output_of(self.driver, self.name, "sizes").split()]
        long = [end for end in ends[:-1] if end > THOROUGH_BITS]
        if self.is_tiled or len(long) <= SAMPLE:
            return ends
        return sorted({*ends} - {*long} | {*random.Random(self.name).sample(long, SAMPLE)})

    def answer(self, cases):
        """Guard pages alternate between the two ends of the buffers."""
        text = "\n".join(f"{bits} {i % 2} {' '.join(words)}" for i, (bits, words) in enumerate(cases))
        lines = output_of(self.driver, self.name, "run", stdin=text).splitlines()
        assert len(lines) == len(cases)
        return [[int(word, 16) for word in line.split()] for line in lines]


def registry(driver):
    rows = [line.split() for line in output_of(driver).splitlines()]
    return [Kernel(driver, name, kind, int(jobs)) for name, kind, runs_here, jobs in rows if runs_here == "1"]


KERNELS = [kernel for kernel in registry("kernel_driver") if is_tested_here(kernel.name)]
if HAS_EMULATOR:
    KERNELS += [kernel for kernel in registry("kernel_driver_emulated") if kernel.name.startswith("ifma")]
MONTGOMERY = [kernel for kernel in KERNELS if kernel.kind == "montgomery"]
TILED = [kernel for kernel in MONTGOMERY if kernel.is_tiled]
PRODUCT = [kernel for kernel in KERNELS if kernel.kind == "product"]


def sizes_and_patterns(kernel):
    ends = kernel.sizes()
    for bits in sorted({*ends, *(end + 1 for end in ends[:-1] if end < THOROUGH_BITS)}):
        for pattern in (*operands.PATTERNS, operands.awkward) if bits < THOROUGH_BITS else (operands.awkward,):
            yield bits, pattern


def check_montgomery(kernel, cases):
    """A case is the shape's bits, and (m, x, y) for each job."""
    questions = []
    for bits, jobs in cases:
        moduli, xs, ys = zip(*jobs, strict=True)
        questions.append((bits, [*(f"{m.bit_length()} {as_hex(m)}" for m in moduli), *map(as_hex, xs + ys)]))
    for (bits, jobs), (r_bits, *answers) in zip(cases, kernel.answer(questions), strict=True):
        for job, (m, x, y) in enumerate(jobs):
            product, square, chain, entered = results = answers[job :: kernel.jobs]
            where = f"{bits} bits, job {job}: m={m:#x} x={x:#x} y={y:#x}"
            assert max(results) < m, where
            assert ((product << r_bits) - x * y) % m == 0, where
            assert ((square << r_bits) - x * x) % m == 0, where
            assert ((chain << 4 * r_bits) - product**4 * square) % m == 0, where
            assert entered == (x << r_bits) % m, where


@pytest.mark.parametrize("kernel", MONTGOMERY, ids=str)
def test_every_shape_of_a_montgomery_kernel(kernel):
    rng = random.Random(kernel.name)

    def job(bits, pattern):
        m = operands.modulus(rng, bits, pattern)
        return m, operands.residue(rng, m, pattern), operands.residue(rng, m, pattern)

    cases = [(bits, [job(bits, pattern) for _ in range(kernel.jobs)]) for bits, pattern in sizes_and_patterns(kernel)]
    check_montgomery(kernel, cases)


@pytest.mark.parametrize("kernel", MONTGOMERY, ids=str)
def test_moduli_shorter_than_the_shape(kernel):
    rng = random.Random(kernel.name)
    cases = []
    for bits in [bits for bits in kernel.sizes() if bits < THOROUGH_BITS]:
        moduli = [operands.modulus(rng, rng.choice([1, bits, rng.randint(1, bits)])) for _ in range(kernel.jobs)]
        cases.append((bits, [(m, operands.residue(rng, m), operands.residue(rng, m)) for m in moduli]))
    check_montgomery(kernel, cases)


@pytest.mark.parametrize("kernel", MONTGOMERY, ids=str)
def test_full_columns_of_words(kernel):
    """At the largest size, where an accumulator is nearest to overflowing."""
    bits = kernel.sizes()[-1]
    m = (1 << bits) - 1
    check_montgomery(kernel, [(bits, [(m, m - 1, y)] * kernel.jobs) for y in (m - 1, m // 2)])


if TILED:

    @pytest.mark.parametrize("kernel", [kernel for kernel in TILED if kernel.jobs > 2], ids=str)
    def test_one_modulus_for_all_jobs(kernel):
        rng = random.Random(kernel.name)
        cases = []
        # Such jobs may need more spare bits, so their code can change just short of a shape's end.
        for bits in [end - less for end in kernel.sizes() if 10 < end < SHARED_BITS for less in range(10)]:
            for own_bits, pattern in (
                (bits, operands.uniform),
                (bits, operands.awkward),
                (bits // 3, operands.awkward),
            ):
                m = operands.modulus(rng, max(own_bits, 1), pattern)
                jobs = [(m, operands.residue(rng, m, pattern), operands.residue(rng, m)) for _ in range(kernel.jobs)]
                cases.append((bits, jobs))
        check_montgomery(kernel, cases)

    @pytest.mark.parametrize("kernel", TILED, ids=str)
    def test_full_columns_of_signed_digits(kernel):
        """Every signed digit of x, y and m at its largest, at the sizes where a column is nearest to overflowing."""
        ends = kernel.sizes()
        cases = []
        for size in range(27, 31):
            capacity = 1 << 65 - 2 * size
            for bits in [bits for bits in ends if bits < 1.1 * capacity * size][-16 if size > 28 else -2 :]:
                low, high = (
                    operands.repeated(digit, size, bits - 1) for digit in (-(1 << size - 1), (1 << size - 1) - 1)
                )
                for m, x, y in ((low, low, low), (high, low, high), (low, high, high)):
                    cases.append((bits, [(m | 1 << bits - 1 | 1, x, y)] * kernel.jobs))
        check_montgomery(kernel, cases)


@pytest.mark.parametrize("kernel", MONTGOMERY, ids=str)
def test_products_that_are_multiples_of_the_modulus(kernel):
    rng = random.Random(kernel.name)
    cases = []
    for bits in [bits for bits in kernel.sizes() if 8 < bits < THOROUGH_BITS]:
        pairs = [(operands.modulus(rng, bits // 2), operands.modulus(rng, bits // 2)) for _ in range(kernel.jobs)]
        cases.append((bits, [(x * y, x, y) for x, y in pairs]))
    check_montgomery(kernel, cases)


@pytest.mark.parametrize("kernel", PRODUCT, ids=str)
def test_every_size_of_a_product_kernel(kernel):
    rng = random.Random(kernel.name)
    cases = []
    for bits, pattern in sizes_and_patterns(kernel):
        other = rng.choice([bits, rng.randint(1, bits)])
        cases.append((bits, other, pattern(rng, bits), pattern(rng, other)))
    largest = cases[-1][0]
    cases.append((largest, largest, *[operands.all_ones(rng, largest)] * 2))
    answers = kernel.answer([(bits, [str(other), as_hex(a), as_hex(b)]) for bits, other, a, b in cases])
    for (bits, _, a, b), answer in zip(cases, answers, strict=True):
        assert answer == [a * b, a * a], f"{bits} bits: a={a:#x} b={b:#x}"


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_the_known_answer_test_passes_and_fits_its_memory(kernel):
    may_need_more_when_shorter = kernel.is_tiled and kernel.name.startswith("avx2")
    sizes = [bits for bits in kernel.sizes() if bits < 1100 or may_need_more_when_shorter] + kernel.sizes()[-1:]
    assert output_of(kernel.driver, kernel.name, "known", stdin=" ".join(map(str, sizes))) == ""
