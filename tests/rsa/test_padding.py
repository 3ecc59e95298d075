"""Signatures and encryption. The public vectors have the right answers; these have the edges and the near misses."""

import ctypes as c
import hashlib
import hmac
import itertools
import os
import struct

import pytest
from library import FILL, Buffer, RsaJob, Status, array, output, replaying, size_of, structure
from operands import rsa_key
from paddings import DIGEST as DIGEST_FUNCTION
from paddings import OAEP, PKCS1, PSS, SALT_LONGEST, new_hash, padding, prefix_of, run, run_batch

DIGEST = hashlib.sha256(b"message").digest()
KEY = rsa_key(512, 512)
SIZE = 128
# Every count of bits in the top byte.
SHAPES = [(400, 400 + extra) for extra in range(8)]


def mask(data, seed):
    stream = b"".join(hashlib.sha256(seed + i.to_bytes(4, "big")).digest() for i in range(len(data) // 32 + 1))
    return bytes(a ^ b for a, b in zip(data, stream, strict=False))


def raised(encoded, exponent, key=KEY):
    assert int.from_bytes(encoded, "big") < key.n
    return pow(int.from_bytes(encoded, "big"), exponent, key.n).to_bytes(size_of(key.n), "big")


def flipped(data, index, bit=1):
    return data[:index] + bytes([data[index] ^ bit]) + data[index + 1 :]


def oaep(block, first=b"\0"):
    masked = mask(block, bytes(32))
    return raised(first + mask(bytes(32), masked) + masked, KEY.e)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_round_trips(lib, rng, heap, shape):
    key = lib.key(lib.options(heap=heap), **rsa_key(*shape).parts)
    size = lib.raw.rsa_key_size(key)
    signing = [padding(PKCS1), padding(PKCS1, None), padding(PSS, mask_hash="sha1")]
    for how in signing + [padding(PSS, salt_len=length) for length in (0, 1, SALT_LONGEST)]:
        signature = run(lib, "sign", key, DIGEST, how=how)
        assert run(lib, "verify", key, signature, DIGEST, how=how) == Status.OK
        assert run(lib, "verify", key, signature, flipped(DIGEST, 31), how=how) == Status.RSA_BAD_SIGNATURE
    for how, longest in [(padding(PKCS1), size - 11), (padding(OAEP, "sha1", "sha512", label=b"x"), size - 42)]:
        for message in (b"", b"\0", b"\1\0", rng.randbytes(longest), bytes(longest)):
            assert run(lib, "decrypt", key, run(lib, "encrypt", key, message, how=how), how=how) == message
        assert run(lib, "encrypt", key, bytes(longest + 1), how=how) == Status.RSA_MESSAGE_TOO_LONG


def test_messages_of_every_length(native, rng):
    key = native.key(**KEY.parts)
    for how, longest in [(padding(PKCS1), SIZE - 11), (padding(OAEP), SIZE - 66)]:
        messages = [rng.randbytes(length) for length in range(longest + 1)]
        ciphertexts = run_batch(native, "encrypt", [(key, message) for message in messages], how)
        assert run_batch(native, "decrypt", [(key, ciphertext) for ciphertext in ciphertexts], how) == messages


def test_batches_mix_keys_and_bad_jobs(lib, kernel, rng, heap):
    keys = [lib.key(**rsa_key(*shape).parts) for shape in [(300, 300), (400, 401), (205,) * 5]]
    options, how = lib.options(kernel, heap), padding(PSS)
    jobs = [(rng.choice(keys), rng.randbytes(32 - (index == 4))) for index in range(11)]
    signatures = run_batch(lib, "sign", jobs, how, options)
    assert signatures[4] == Status.RSA_DIGEST_SIZE
    signatures[4], jobs[4] = signatures[5], (jobs[5][0], DIGEST)
    checks = [(key, signature, digest) for (key, digest), signature in zip(jobs, signatures, strict=True)] * 4
    expected = [Status.RSA_BAD_SIGNATURE if index == 4 else Status.OK for index in range(11)] * 4
    assert run_batch(lib, "verify", checks, how, options) == expected


def test_batches_of_raw_public_operations(lib, kernel, rng, heap):
    keys = [rsa_key(256, 256), rsa_key(256, 256, e=3), rsa_key(512, 513, e=2**64 + 13)]
    made = {key: lib.key(n=key.n, e=key.e) for key in keys}
    jobs = [(key, rng.randrange(key.n)) for key in rng.choices(keys, k=40)]
    results = lib.rsa_batch([(made[key], x) for key, x in jobs], lib.options(kernel, heap), "public")
    assert results == [pow(x, key.e, key.n) for key, x in jobs]


def test_only_a_full_group_with_one_key_gets_a_wide_kernel(lib):
    parts, served = rsa_key(512, 512), []
    keys = [lib.key(n=parts.n, e=parts.e) for _ in range(8)]
    lib.rsa_batch([(key, 2) for key in keys * 2], lib.options(served=served), "public")
    assert [jobs for _, jobs in served] == [1] * 16
    lib.rsa_batch([(keys[0], 2)] * 16, lib.options(served=served), "public")
    assert served[16][1] == max(info.jobs for info in lib.kernels().values())


@pytest.mark.parametrize("scheme", [PKCS1, PSS])
@pytest.mark.parametrize("shape", [(400, 400), (400, 401), (400, 403)], ids=str)
def test_no_bit_of_an_encoded_signature_is_ignored(native, shape, scheme):
    parts = rsa_key(*shape)
    key, how = (
        native.key(native.options(random=lambda out, size: c.memset(out, 9, size) and 0), **parts.parts),
        padding(scheme),
    )
    size = size_of(parts.n)
    encoded = pow(int.from_bytes(run(native, "sign", key, DIGEST, how=how), "big"), parts.e, parts.n)
    wrong = [value for bit in range(8 * size) if (value := encoded ^ 1 << bit) < parts.n]
    assert len(wrong) == parts.n.bit_length() or scheme == PSS
    signatures = native.rsa_batch([(key, value) for value in wrong])
    checks = [(key, signature.to_bytes(size, "big"), DIGEST) for signature in signatures]
    assert set(run_batch(native, "verify", checks, how)) == {Status.RSA_BAD_SIGNATURE}


@pytest.mark.parametrize("shape", [(400, 400), (400, 401), (400, 403)], ids=str)
def test_pss_refuses_a_bit_above_its_encoding(native, shape):
    parts, how = rsa_key(*shape), padding(PSS)
    key, top = native.key(**parts.parts), 1 << parts.n.bit_length() - 1
    encodings = (
        pow(int.from_bytes(run(native, "sign", key, DIGEST, how=how), "big"), parts.e, parts.n) for _ in range(999)
    )
    encoded = next(value | top for value in encodings if value | top < parts.n)
    signature = pow(encoded, parts.d, parts.n).to_bytes(size_of(parts.n), "big")
    assert run(native, "verify", key, signature, DIGEST, how=how) == Status.RSA_BAD_SIGNATURE


def test_a_signature_has_one_spelling(native):
    parts, how = rsa_key(400, 401), padding(PKCS1)
    key = native.key(**parts.parts)
    digest, signature = next(
        (digest, signature)
        for digest in (bytes([i]) * 32 for i in range(99))
        if (signature := run(native, "sign", key, digest, how=how))[0] == 0
    )
    plus_n = (int.from_bytes(signature, "big") + parts.n).to_bytes(len(signature), "big")
    for wrong in (signature[1:], b"\0" + signature, signature + b"\0", plus_n, b""):
        assert run(native, "verify", key, wrong, digest, how=how) == Status.RSA_BAD_SIGNATURE


def test_salt_lengths(native):
    key = native.key(**KEY.parts)
    lengths = [0, 20, 32, SIZE - 34]
    for made in lengths:
        signature = run(native, "sign", key, DIGEST, how=padding(PSS, salt_len=made))
        accepted = [
            n for n in lengths if not run(native, "verify", key, signature, DIGEST, how=padding(PSS, salt_len=n))
        ]
        assert accepted == [made]
        assert run(native, "verify", key, signature, DIGEST, how=padding(PSS)) == Status.OK
    for hash_, asked, expected in [("sha256", {}, 32), ("sha512", {}, 62), ("sha256", {"salt_len": SALT_LONGEST}, 94)]:
        digest = hashlib.new(hash_).digest()
        signature = run(native, "sign", key, digest, how=padding(PSS, hash_, **asked))
        assert run(native, "verify", key, signature, digest, how=padding(PSS, hash_, salt_len=expected)) == Status.OK


def test_a_raw_signature_has_no_prefix(native):
    key = native.key(**KEY.parts)
    with_prefix = run(native, "sign", key, prefix_of("sha256") + DIGEST, how=padding(PKCS1, None))
    assert with_prefix == run(native, "sign", key, DIGEST, how=padding(PKCS1))


def test_oaep_has_one_failure(native):
    key, how, label = native.key(**KEY.parts), padding(OAEP), hashlib.sha256().digest()
    good = label + bytes(60) + b"\1hi"
    assert run(native, "decrypt", key, oaep(good), how=how) == b"hi"
    assert run(native, "decrypt", key, oaep(flipped(good, 32)), how=how) == bytes(59) + b"\1hi"
    wrong = [oaep(good, b"\1"), oaep(label + bytes(63)), oaep(flipped(good, 92, 3)), oaep(flipped(good, 40, 2))]
    wrong += [oaep(flipped(good, index)) for index in range(32)]
    wrong += [b"", b"\0" + oaep(good), oaep(good) + b"\0", oaep(good)[1:], KEY.n.to_bytes(SIZE, "big"), bytes(SIZE)]
    for ciphertext in wrong:
        served = []
        assert run_batch(native, "decrypt", [(key, ciphertext)], how, native.options(served=served)) == [
            Status.RSA_DECRYPTION
        ]
        assert sum(jobs for _, jobs in served) == 3  # both halves and the check
    assert run(native, "decrypt", key, oaep(good), how=padding(OAEP, label=b"other")) == Status.RSA_DECRYPTION


def synthetic(ciphertext):
    key = hmac.digest(hashlib.sha256(KEY.d.to_bytes(SIZE, "big")).digest(), ciphertext, "sha256")

    def stream(label, size):
        inputs = (struct.pack(f">H{len(label)}sH", block, label, 8 * size) for block in range(size // 32))
        return b"".join(hmac.digest(key, data, "sha256") for data in inputs)

    lengths = [length % 128 for length in struct.unpack(">128H", stream(b"length", 256)) if length % 128 <= SIZE - 11]
    return stream(b"message", SIZE)[SIZE - lengths[-1] :]


def test_bad_v15_padding_gives_a_steady_random_message(native):
    key, how, message = native.key(**KEY.parts), padding(PKCS1), b"\x07" * (SIZE - 11)
    good = b"\0\2" + b"\xff" * 8 + b"\0" + message
    assert run(native, "decrypt", key, raised(good, KEY.e), how=how) == message
    wrong = [flipped(good, 0), flipped(good, 1, 3), flipped(good, 2, 255), flipped(good, 9, 255), flipped(good, 10)]
    ciphertexts = [raised(encoded, KEY.e) for encoded in wrong] + [bytes([i]) * SIZE for i in range(150)]
    assert run_batch(native, "decrypt", [(key, each) for each in ciphertexts], how) == list(map(synthetic, ciphertexts))
    for ciphertext in (b"", KEY.n.to_bytes(SIZE, "big"), bytes(SIZE + 1)):
        assert run(native, "decrypt", key, ciphertext, how=how) == Status.RSA_DECRYPTION


def test_implicit_rejection_hashes_d_as_imported(native):
    p, q = KEY.primes
    larger = KEY.d + (p - 1) * (q - 1) // 2 * (1 if KEY.d < KEY.n // 2 else -1)
    keys = [native.key(**KEY.parts | {"d": d}) for d in (KEY.d, 0, larger)] + [native.key(**KEY.parts | {"primes": ()})]
    given, derived, other, without_primes = run_batch(
        native, "decrypt", [(key, b"\5" * SIZE) for key in keys], padding(PKCS1)
    )
    assert given == derived == without_primes != other


def test_v15_padding_has_no_zeros(native):
    public = native.key(native.options(random=replaying(b"\5\0\5\5\5\5\5\0", b"\0", b"\6", b"\7")), n=KEY.n, e=KEY.e)
    message = bytes(SIZE - 11)
    assert run(native, "encrypt", public, message, how=padding(PKCS1, None)) == raised(
        b"\0\2\5\6\5\5\5\5\5\7\0" + message, KEY.e
    )
    stuck = native.key(native.options(random=lambda out, size: c.memset(out, 0, size) and 0), n=KEY.n, e=KEY.e)
    assert run(native, "encrypt", stuck, message, how=padding(PKCS1)) == Status.NO_RANDOMNESS


@pytest.mark.parametrize(("scheme", "longest"), [(PKCS1, SIZE - 11), (OAEP, SIZE - 66)])
def test_decryption_checks_capacity_first(native, scheme, longest):
    key, how, length = native.key(**KEY.parts), padding(scheme), c.c_size_t()
    ciphertext, out = Buffer(run(native, "encrypt", key, b"hi", how=how)), output(longest + 1)
    for anything in (ciphertext, Buffer(b"bad")):
        assert (
            native.raw.rsa_decrypt(key, output(longest - 1), c.byref(length), anything, how) == Status.OUTPUT_TOO_SHORT
        )
    native.call("rsa_decrypt", key, out, c.byref(length), ciphertext, how)
    assert (out.memory.raw, length.value) == (b"hi" + bytes(longest - 2) + bytes([FILL]), 2)
    native.call("rsa_decrypt", key, ciphertext, c.byref(length), ciphertext, how)
    assert ciphertext.memory.raw[:3] == b"hi\0"


def test_a_fault_releases_no_signature_and_no_message(lib, heap):
    parts = rsa_key(400, 400)
    key = lib.key(lib.options(heap=heap), **parts.parts)
    ciphertexts = {scheme: run(lib, "encrypt", key, b"hi", how=padding(scheme)) for scheme in (PKCS1, OAEP)}
    exponent = (parts.d % (parts.primes[0] - 1)).to_bytes(50, "big")
    block = next(block for block in heap.live.values() if exponent in block.raw)
    block[block.raw.index(exponent) + 7] = exponent[7] ^ 4
    assert {run(lib, "sign", key, DIGEST, how=padding(scheme)) for scheme in (PKCS1, PSS)} == {Status.RSA_CHECK_FAILED}
    assert {run(lib, "decrypt", key, ciphertexts[s], how=padding(s)) for s in ciphertexts} == {Status.RSA_DECRYPTION}


@pytest.mark.parametrize(
    ("operation", "scheme"), [("sign", PSS), ("verify", PSS), ("encrypt", OAEP), ("decrypt", OAEP), ("decrypt", PKCS1)]
)
def test_each_hash_fails_in_turn(native, operation, scheme):
    key = native.key(**KEY.parts)
    made = run(native, "sign" if scheme == PSS else "encrypt", key, DIGEST, how=padding(scheme))
    inputs = {"verify": [made, DIGEST], "decrypt": [made]}.get(operation, [DIGEST])
    for failing in itertools.count():
        calls = itertools.count()
        how = padding(scheme, new_hash("sha256", lambda calls=calls, failing=failing: next(calls) == failing))
        if run(native, operation, key, *inputs, how=how) != Status.HASH_FAILED:
            break
    assert next(calls) == failing > 2


def test_no_randomness(native):
    key = native.key(native.options(random=replaying()), **KEY.parts)
    for operation, scheme in [("sign", PSS), ("sign", PKCS1), ("encrypt", OAEP), ("encrypt", PKCS1)]:
        assert run(native, operation, key, DIGEST, how=padding(scheme)) == Status.NO_RANDOMNESS


def posing_as_sha256(name):
    made = new_hash("sha256")
    made.digest = DIGEST_FUNCTION(lambda _, out, *__: c.memmove(out, hashlib.new(name).digest(), 32) and 0)
    return made


def sized_hash(size):
    made = new_hash("sha256")
    made.size = size
    return made


@pytest.mark.parametrize(
    ("operation", "data", "how", "status"),
    [
        ("sign", DIGEST, padding(OAEP), Status.RSA_SCHEME),
        ("encrypt", b"", padding(PSS), Status.RSA_SCHEME),
        ("decrypt", b"", padding(0), Status.RSA_SCHEME),
        ("sign", DIGEST, None, Status.NULL),
        ("sign", DIGEST, padding(PSS, None), Status.NULL),
        ("encrypt", b"", padding(PKCS1, label=b"x"), Status.RSA_LABEL),
        ("sign", b"", padding(PSS, sized_hash(0)), Status.HASH_SIZE),
        ("sign", DIGEST, padding(PSS, mask_hash=sized_hash(65)), Status.HASH_SIZE),
        ("sign", b"the message, not its digest", padding(PKCS1), Status.RSA_DIGEST_SIZE),
        ("sign", bytes(54), padding(PKCS1, None), Status.RSA_MESSAGE_TOO_LONG),
        ("sign", bytes(48), padding(PKCS1, "sha384"), Status.RSA_KEY_TOO_SHORT),
        ("sign", bytes(64), padding(PSS, "sha512"), Status.RSA_KEY_TOO_SHORT),
        ("sign", bytes(64), padding(PSS, "sha512", salt_len=SALT_LONGEST), Status.RSA_KEY_TOO_SHORT),
        ("sign", DIGEST, padding(PSS, salt_len=31), Status.RSA_KEY_TOO_SHORT),
        ("sign", DIGEST, padding(PSS, salt_len=SALT_LONGEST - 1), Status.RSA_KEY_TOO_SHORT),
        ("encrypt", b"", padding(OAEP), Status.RSA_KEY_TOO_SHORT),
        ("decrypt", bytes(64), padding(PKCS1, None), Status.RSA_NEEDS_SHA256),
        ("decrypt", bytes(64), padding(PKCS1, "sha1"), Status.RSA_NEEDS_SHA256),
        ("decrypt", bytes(64), padding(PKCS1, posing_as_sha256("sha3_256")), Status.RSA_NEEDS_SHA256),
    ],
)
def test_refusals(native, operation, data, how, status):
    assert run(native, operation, native.key(**rsa_key(256, 256).parts), data, how=how) == status


def test_a_public_key_does_not_sign_or_decrypt(native):
    key = native.key(n=KEY.n, e=KEY.e)
    assert {run(native, name, key, DIGEST, how=padding(PKCS1)) for name in ("sign", "decrypt")} == {
        Status.RSA_NOT_PRIVATE
    }


def test_a_batch_needs_its_second_array(native):
    jobs = array(RsaJob, [structure(RsaJob, native.key(**KEY.parts), output(SIZE), Buffer(os.urandom(SIZE)))])
    for name in ("verify", "decrypt"):
        assert getattr(native.raw, f"rsa_{name}_batch")(jobs, None, 1, padding(PKCS1), None) == Status.NULL
