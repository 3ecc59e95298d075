"""Routes for the programs in tour/, and what they must reach."""

import random
import re

from operands import Key, prime, rsa_key
from places import ROOT, as_hex, output_of

HEADERS = "".join(path.read_text() for path in (ROOT / "include" / "modlane").glob("*.h"))
EVERY_CALL = set(re.findall(r"^MODLANE_API [^(]*?(modlane_\w+)\(", HEADERS, re.MULTILINE))
# They handle settings, sizes and pointers, or wipe an object without reading it. A group is public.
TAKES_NO_SECRET = re.compile(
    r"modlane_(version|status_message|cpu_name|(kernel|options|tuning|dh_group)_\w+|\w+_(free|bits|size|kernel|parts)"
    r"|ring_new|residue_new)"
)

ARITHMETIC = ["integers=5", "residues=32", "powers=32", "products=20"]
EVEN = ["residues=104,even", "powers=104,even", "products=104,even"]
CRYPTOGRAPHY = ["rsa", "paddings", "primes", "group"]
EVERYWHERE = ["kernel=default", *ARITHMETIC, "integers=123", *EVEN, *CRYPTOGRAPHY, "new-key", "settings"]


def kernels_of(driver="kernel_driver"):
    """The kind of each kernel that runs here."""
    rows = map(str.split, output_of(driver).splitlines())
    return {name: kind for name, kind, runs_here, _ in rows if runs_here == "1"}


def paths_of(kernel, driver="kernel_driver", in_c_alone=False):
    """A length of modulus, in bytes, for each piece of code that the kernel's own plan can choose."""
    rows = [tuple(map(int, line.split())) for line in output_of(driver, kernel, "paths").splitlines()]
    if in_c_alone:  # which is the same for every body of assembly
        rows = {path: (length, path) for length, path in reversed(rows)}.values()
    return sorted(max(4, length) for length, _ in rows)


def on_each(kernels, **stops_by_kind):
    return [stop for name, kind in kernels.items() for stop in (f"kernel={name}", *stops_by_kind[kind])]


def keys(seed=0):
    """What a tour reads. Every seed gives the same sizes."""
    rng = random.Random(seed)
    two, three = (
        Key(65537, tuple(prime(rng, bits, 65537) for bits in shape)) for shape in [(256, 257), (130, 200, 200)]
    )
    pair = rsa_key(1024, 1024).primes[:: -1 if seed else 1]
    d = two.d.to_bytes(65, "big").hex()
    return " ".join([as_hex(two.n), as_hex(two.e), d, *map(as_hex, [*two.primes, three.n, *three.primes, *pair]), ""])
