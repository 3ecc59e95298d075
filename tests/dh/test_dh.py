import ctypes as c
import functools
import math
import random
import re

import operands
import pytest
from library import Buffer, DhParts, Null, Status, as_buffer, dh_parts, output, replaying, seeded
from places import VECTORS, needs_vectors, openssl
from stanzas import evp_file, running_records

from gen.groups import primes

NAMED = primes()
FFDHE = NAMED["ffdhe2048"]
SAFE = 2**1024 - 1093337  # the largest safe prime of that size


def named(lib, name, options=None):
    return lib.new("dh_group", name.encode(), options, maker="dh_group_named")


def parts_of(lib, group):
    parts = DhParts()
    lib.call("dh_group_parts", group, c.byref(parts))
    return parts.p.number(), parts.g.number(), parts.q.number()


def private_key(lib, group):
    return lib.compute("dh_generate", lib.raw.dh_private_size(group), context=[group])


def public(lib, group, key):
    return lib.compute("dh_public", lib.raw.dh_group_size(group), key, context=[group])


def derive(lib, group, key, peer):
    """The secret's bytes, or the failure."""
    out = output(lib.raw.dh_group_size(group))
    status = Status(lib.raw.dh_derive(group, out, as_buffer(key), as_buffer(peer)))
    assert not status or out.is_untouched()
    return status or out.memory.raw


@functools.cache
def schnorr_group():
    rng = random.Random("schnorr")
    q = operands.prime(rng, 161, 3)
    multiples = (6 * q * (rng.getrandbits(866) | 1 << 865) + 1 for _ in range(10**6))
    p = next(p for p in multiples if math.gcd(p, math.factorial(300)) == 1 and pow(2, p - 1, p) == 1)
    return p, pow(2, (p - 1) // q, p), q


def check_exchange(lib, group):
    p, g, _ = parts_of(lib, group)
    a, b = private_key(lib, group), private_key(lib, group)
    assert a != b
    assert public(lib, group, a) == pow(g, a, p)
    secrets = {derive(lib, group, a, public(lib, group, b)), derive(lib, group, b, public(lib, group, a))}
    assert secrets == {pow(g, a * b, p).to_bytes(lib.raw.dh_group_size(group), "big")}


@pytest.mark.parametrize("name", NAMED)
def test_named_groups(native, name):
    group, p = named(native, name), NAMED[name]
    assert parts_of(native, group) == (p, 2, p // 2)
    assert native.powmod(2, p // 2, p) == native.powmod(2, p // 2 - 1, p // 2) == 1
    assert 8 * native.raw.dh_private_size(group) >= {3072: 275, 4096: 325, 6144: 375, 8192: 400}.get(
        p.bit_length(), 225
    )
    check_exchange(native, group)


def test_every_kernel_serves(native, rng):
    for kernel in native.kernels():
        check_exchange(native, named(native, "modp_1536", native.options(kernel, random=seeded(rng))))


def test_own_groups(native):
    p, g, q = schnorr_group()
    for given, order in [
        ((p, g, q), q),
        ((SAFE, 4), SAFE // 2),
        ((SAFE, 4, SAFE // 2), SAFE // 2),
        ((SAFE, SAFE - 4), 0),
    ]:
        group = native.new("dh_group", dh_parts(*given), None)
        assert parts_of(native, group) == (*given[:2], order)
        check_exchange(native, group)


def test_a_named_prime_needs_no_test(native):
    group = native.new("dh_group", dh_parts(b"\0" + FFDHE.to_bytes(256, "big"), 2), native.options(random=replaying()))
    assert parts_of(native, group) == (FFDHE, 2, FFDHE // 2)


def test_private_keys_cover_their_range(native, rng):
    p, g, q = schnorr_group()
    fixed = []
    options = native.options(
        random=lambda out, size: replaying(fixed.pop())(out, size) if fixed else seeded(rng)(out, size)
    )
    for group, top in [
        (native.new("dh_group", dh_parts(p, g, q), options), q - 1),
        (named(native, "ffdhe2048", options), 2**232 - 1),
    ]:
        for drawn, key in [(0, 1), (top - 1, top), (top, 1), (65535, 65536)]:
            fixed.append(drawn.to_bytes(native.raw.dh_private_size(group) + 16, "big"))
            assert private_key(native, group) == key


def test_peers_outside_the_group_are_refused(native, rng):
    p, g, q = schnorr_group()
    for group in (named(native, "ffdhe2048"), native.new("dh_group", dh_parts(p, g, q), None)):
        m, g, _ = parts_of(native, group)
        order_three = [value for h in range(2, 9) if m % 3 == 1 and (value := pow(h, (m - 1) // 3, m)) > 1]
        for peer in [0, 1, m - 1, m, m + 1, m + g, m - g, g << 4096, *order_three, *(g * h % m for h in order_three)]:
            assert derive(native, group, rng.getrandbits(99), peer) == Status.DH_PEER
        assert derive(native, group, 1, bytes(999) + g.to_bytes(256, "big")) == g.to_bytes(
            native.raw.dh_group_size(group), "big"
        )
    whole = native.new("dh_group", dh_parts(SAFE, SAFE - 4), None)
    assert {derive(native, whole, 3, peer) for peer in (0, 1, SAFE - 1, SAFE)} == {Status.DH_PEER}


@pytest.mark.parametrize("name", ["modp_1536", "ffdhe2048", "ffdhe8192"])
def test_just_the_squares_are_members(native, rng, name):
    """-1 is no square, so of x^2 and -x^2 just the first is. The observer shows that no power had to decide."""
    p, served = NAMED[name], []
    group = named(native, name, native.options(served=served))
    for _ in range(300):
        square = pow(operands.awkward(rng, rng.choice([8, 64, 500, p.bit_length()])), 2, p)
        if square > 1:
            served.clear()
            assert derive(native, group, 1, square) == square.to_bytes(p.bit_length() // 8, "big")
            assert derive(native, group, 1, p - square) == Status.DH_PEER
            assert len(served) == 1


def test_private_keys_of_any_length(native, rng):
    group, key = named(native, "ffdhe2048"), rng.randrange(FFDHE)
    assert public(native, group, key) == pow(2, key, FFDHE)
    for useless in (0, bytes(29), FFDHE // 2, FFDHE - 1):
        assert (
            derive(native, group, useless, 4)
            == native.raw.dh_public(group, output(256), Buffer(useless))
            == Status.DH_PRIVATE_KEY
        )
    out = output(300)
    native.call("dh_derive", group, out, Buffer(2), Buffer(4))
    assert out.memory.raw == bytes(299) + b"\x10"
    assert native.raw.dh_derive(group, output(255), Buffer(2), Buffer(4)) == Status.OUTPUT_TOO_SHORT
    assert native.raw.dh_generate(group, output(28)) == Status.OUTPUT_TOO_SHORT


def test_bad_groups(native):
    p, g, q = schnorr_group()
    made = c.c_void_p(7)
    for parts, status in [
        ((2**1023 - 1, 2), Status.DH_GROUP_SIZE),
        ((2**16384 + 1, 2), Status.DH_GROUP_SIZE),
        ((SAFE + 1, 2), Status.DH_NOT_PRIME),
        ((operands.rsa_key(512, 512).n, 2), Status.DH_NOT_PRIME),
        ((p, g), Status.DH_NOT_SAFE),
        ((p, g, 3 * q), Status.DH_ORDER),
        ((p, g, 3), Status.DH_ORDER),
        ((p, g, p), Status.DH_ORDER),
        ((FFDHE, 2, 3 * q), Status.DH_ORDER),
        ((p, g, 2**521 - 1), Status.DH_GENERATOR),
        ((p, 2, q), Status.DH_GENERATOR),
        ((FFDHE, FFDHE - 2, FFDHE // 2), Status.DH_GENERATOR),
        *(((FFDHE, bad), Status.DH_GENERATOR) for bad in (0, 1, FFDHE - 1, FFDHE + 2, 2**9000)),
        ((FFDHE, Null(1)), Status.NULL),
    ]:
        assert native.raw.dh_group_new(c.byref(made), dh_parts(*parts), None) == status
    assert native.raw.dh_group_named(c.byref(made), b"ffdhe1024", None) == Status.DH_GROUP_UNKNOWN
    assert made.value == 7


@needs_vectors
def test_published_primes(native, ran):
    records = list(running_records("dh/rfc3526.txt", "G"))
    for r in records:
        assert parts_of(native, named(native, f"modp_{4 * len(r['P'])}"))[:2] == (int(r["P"], 16), int(r["G"]))
    listing = openssl("asn1parse", "-in", VECTORS / "dh/dh_ffdhe2048.pem").decode()
    assert [int(digits, 16) for digits in re.findall(r"INTEGER +:(\w+)", listing)][:2] == [FFDHE, 2]
    assert len(records) == 6
    ran("rfc3526.txt and dh_ffdhe2048.pem", "7 groups")


def dh_value(pem, which):
    text = openssl("pkey", "-text", "-noout", *(["-pubin"] if b"PUBLIC" in pem else []), stdin=pem).decode()
    return int(re.sub(r"[\s:]", "", re.search(rf"{which}-key:((?:\n +.*)+)", text)[1]), 16)


@needs_vectors
def test_published_secrets(native, ran):
    pems, stanzas = evp_file("dh/evppkey_ffdhe.txt")
    cases = [dict(stanza) for stanza in stanzas if "SharedSecret" in dict(stanza)]
    for case in cases:
        group, key = named(native, case["Derive"].split("-")[0]), dh_value(pems[case["Derive"]], "private")
        assert public(native, group, key) == dh_value(pems[case["Derive"] + "-pub"], "public")
        secret = derive(native, group, key, dh_value(pems[case["PeerKey"]], "public"))
        if "KDFType" in case:
            settings = [f"hexsecret:{secret.hex()}", f"digest:{case['KDFDigest']}", f"cekalg:{case['CEKAlg']}"]
            options = [word for setting in settings for word in ("-kdfopt", setting)]
            secret = openssl("kdf", "-binary", "-keylen", case["KDFOutlen"], *options, case["KDFType"])
        elif case.get("Ctrl") != "dh_pad:1":
            secret = secret.lstrip(b"\0")
        assert secret == bytes.fromhex(case["SharedSecret"])
    assert len(cases) == 13
    ran("evppkey_ffdhe.txt", "13 shared secrets")
