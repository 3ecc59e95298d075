"""OpenSSL's published big-number vectors. modlane's integers are unsigned, so signs are taken off here."""

from library import Buffer, output, size_of
from places import VECTORS, needs_vectors

pytestmark = needs_vectors


def stanzas(file, result, count):
    found = []
    for block in (VECTORS / "bn" / file).read_text().split("\n\n"):
        pairs = [line.split("=") for line in block.splitlines() if "=" in line and not line.startswith(("#", "Title"))]
        stanza = {name.strip(): int(value, 16) for name, value in pairs}
        if result in stanza:
            found.append(stanza)
    assert len(found) == count
    return found


def ring_product(lib, m, a, b, options):
    mod = lib.mod(m, options)
    ring, x, y, out = lib.new("ring", mod), lib.new("residue", mod), lib.new("residue", mod), output(size_of(m))
    lib.call("ring_enter", ring, x, Buffer(a if a >= 0 else a % m))
    lib.call("ring_enter", ring, y, Buffer(b if b >= 0 else b % m))
    lib.call("ring_mul", ring, x, x, y)
    lib.call("ring_leave", ring, out, x)
    return out.number()


def test_products(native):
    for kernel in native.kernels(kind=1):
        options = [native.options(kernel)]
        for s in stanzas("bnmul.txt", "Square", 102):
            assert native.compute("sqr", size_of(s["Square"]), abs(s["A"]), options=options) == s["Square"]
        for s in stanzas("bnmul.txt", "Product", 150):
            product = abs(s["Product"])
            assert native.compute("mul", size_of(product), abs(s["A"]), abs(s["B"]), options=options) == product


def test_quotients(native):
    for s in stanzas("bnmul.txt", "Quotient", 351):
        quotient, remainder = output(size_of(s["A"])), output(size_of(s["B"]))
        native.call("divmod", quotient, remainder, Buffer(abs(s["A"])), Buffer(abs(s["B"])), None)
        assert (quotient.number(), remainder.number()) == (abs(s["Quotient"]), abs(s["Remainder"]))


def test_gcds(native):
    for s in stanzas("bngcd.txt", "GCD", 4290):
        assert native.compute("gcd", size_of(s["GCD"]), abs(s["A"]), abs(s["B"]), options=[None]) == s["GCD"]


def test_plain_powers(native):
    """Under a modulus that is larger than the result."""
    for s in stanzas("bnexp.txt", "Exp", 5):
        assert native.powmod(abs(s["A"]), s["E"], abs(s["Exp"]) + 1) == abs(s["Exp"])


def test_modular_products(lib, kernel):
    options = lib.options(kernel)
    for s in stanzas("bnmod.txt", "ModMul", 400):
        assert ring_product(lib, s["M"], s["A"], s["B"], options) == s["ModMul"]


def test_modular_powers(lib, kernel):
    cases = stanzas("bnmod.txt", "ModExp", 101)
    jobs = [(lib.mod(s["M"]), s["A"] if s["A"] >= 0 else s["A"] % s["M"], s["E"]) for s in cases]
    assert lib.pow_batch(jobs, lib.options(kernel)) == [s["ModExp"] for s in cases]


def test_square_roots_square_back(native):
    """modlane takes no roots, so these check the other direction."""
    for s in stanzas("bnmod.txt", "ModSqrt", 82):
        if s["ModSqrt"] != -1:
            assert native.powmod(s["ModSqrt"], 2, s["P"]) == s["A"] % s["P"]
