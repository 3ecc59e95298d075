"""modlane.rsa against the cryptography package."""

import hashlib

import operands
import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, padding, rsa

from modlane.rsa import OAEP, PSS, DecryptionError, PKCS1v15, PrivateKey, PublicKey

THEIRS = rsa.generate_private_key(65537, 2048)
OURS, PUBLIC = PrivateKey.from_cryptography(THEIRS), PublicKey.from_cryptography(THEIRS.public_key())
MESSAGES = [b"", b"\0hello", bytes(range(100))]
HASHES = [hashes.MD5(), hashes.SHA1(), hashes.SHA224(), hashes.SHA256(), hashes.SHA384(), hashes.SHA512()]
HASHES += [
    hashes.SHA512_224(),
    hashes.SHA512_256(),
    hashes.SHA3_224(),
    hashes.SHA3_256(),
    hashes.SHA3_384(),
    hashes.SHA3_512(),
]
MGF1 = padding.MGF1(hashes.SHA1())


@pytest.mark.parametrize("algorithm", HASHES, ids=lambda algorithm: algorithm.name)
def test_v15_signatures_are_theirs(algorithm):
    expected = [THEIRS.sign(message, padding.PKCS1v15(), algorithm) for message in MESSAGES]
    how = PKCS1v15(algorithm.name.upper())
    assert OURS.sign_batch(MESSAGES, how) == [OURS.sign(message, how) for message in MESSAGES] == expected
    assert PUBLIC.verify_batch(expected, MESSAGES, how) == [True] * 3


@pytest.mark.parametrize(("ours", "theirs"), [(None, 48), (0, 0), ("max", padding.PSS.MAX_LENGTH)])
def test_pss(ours, theirs):
    how, their_way = PSS("sha384", "sha1", ours), (padding.PSS(MGF1, theirs), hashes.SHA384())
    for signature, message in zip(OURS.sign_batch(MESSAGES * 20, how, threads=2), MESSAGES * 20, strict=True):
        THEIRS.public_key().verify(signature, message, *their_way)
    signature = THEIRS.sign(b"hello", *their_way)
    assert PUBLIC.verify(signature, b"hello", how) is PUBLIC.verify(signature, b"hello", PSS("sha384", "sha1")) is True
    assert PUBLIC.verify(signature, b"hello", PSS("sha384", "sha1", 7)) is False


def test_bad_signatures_are_false():
    good = OURS.sign(bytearray(b"hello"))
    signatures = [good, good, good[1:], b"", b"\xff" * 256, memoryview(good)]
    messages = [b"hello", b"hullo"] + [b"hello"] * 4
    assert PUBLIC.verify_batch(signatures, messages) == [True, False, False, False, False, True]
    assert OURS.sign(hashlib.sha256(b"hello").digest(), prehashed=True) == good
    assert OURS.verify(good, hashlib.sha256(b"hello").digest(), prehashed=True)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (None, padding.OAEP(padding.MGF1(hashes.SHA256()), hashes.SHA256(), None)),
        (OAEP("sha512", "sha1", b"label"), padding.OAEP(MGF1, hashes.SHA512(), b"label")),
        (PKCS1v15("sha1"), padding.PKCS1v15()),
    ],
)
def test_encryption(ours, theirs):
    for ciphertexts in (PUBLIC.encrypt_batch(MESSAGES, ours), [PUBLIC.encrypt(message, ours) for message in MESSAGES]):
        assert [THEIRS.decrypt(ciphertext, theirs) for ciphertext in ciphertexts] == MESSAGES
    ciphertexts = [THEIRS.public_key().encrypt(message, theirs) for message in MESSAGES]
    assert OURS.decrypt_batch(ciphertexts, ours) == [OURS.decrypt(each, ours) for each in ciphertexts] == MESSAGES


def test_failed_decryption():
    good, bad = PUBLIC.encrypt(b""), b"\1" * 256
    assert OURS.decrypt_batch([good, bad, b"", good]) == [b"", None, None, b""]
    with pytest.raises(DecryptionError):
        OURS.decrypt(bad)
    assert OURS.decrypt(bad, PKCS1v15()) == THEIRS.decrypt(bad, padding.PKCS1v15())  # implicit rejection


@pytest.mark.parametrize("left_out", ["d", "primes", None])
@pytest.mark.parametrize("shape", [(512, 513), (341, 341, 342)], ids=str)
def test_keys_from_integers(rng, shape, left_out):
    made = operands.rsa_key(*shape)
    key = PrivateKey(**{name: value for name, value in made.parts.items() if name != left_out})
    assert (key.n, key.e, key.d, key.bits) == (made.n, made.e, made.d, made.n.bit_length())
    assert key.primes == (() if left_out == "primes" else made.primes)
    numbers = [0, made.n - 1, *(rng.randrange(made.n) for _ in range(20))]
    assert key.raw_private_batch(numbers) == [pow(number, made.d, made.n) for number in numbers]
    assert key.public_key().raw_public_batch(numbers) == [pow(number, made.e, made.n) for number in numbers]
    assert key.raw_public(key.raw_private(5)) == 5


def test_a_new_key_goes_through_a_file():
    key = PrivateKey.generate(2050, 65539)
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH, serialization.NoEncryption())
    loaded = serialization.load_ssh_private_key(key.to_cryptography().private_bytes(*form), None)
    assert (key.bits, key.e) == (2050, 65539)
    assert PrivateKey.from_cryptography(loaded).sign(b"") == key.sign(b"")
    assert key.public_key().to_cryptography() == loaded.public_key()
    assert PrivateKey(key.n, key.e, key.d).to_cryptography().public_key() == loaded.public_key()
    assert repr(key) == "<RSA PrivateKey of 2050 bits>"


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: PrivateKey(OURS.n, OURS.e), ValueError, "needs d or its primes"),
        (lambda: PrivateKey(OURS.n, OURS.e, 0), ValueError, "do not agree"),
        (lambda: PrivateKey(OURS.n, OURS.e, OURS.d + 2), ValueError, "do not agree"),
        (lambda: PublicKey(2**511 - 1, 3), ValueError, "512 to 16384 bits"),
        (lambda: PublicKey(-OURS.n, 3), ValueError, "n is negative"),
        (lambda: PrivateKey.generate(1024), ValueError, "2048 to 16384"),
        (lambda: PrivateKey.generate(2049), ValueError, "even number"),
        (lambda: PrivateKey.generate(2048, 0), ValueError, "above 2"),
        (lambda: PrivateKey.from_cryptography(THEIRS.public_key()), TypeError, "RSAPrivateKey"),
        (lambda: PublicKey.from_cryptography(ed25519.Ed25519PrivateKey.generate()), TypeError, "RSAPublicKey"),
        (lambda: PrivateKey(**operands.rsa_key(341, 341, 342).parts).to_cryptography(), ValueError, "two primes"),
        (lambda: OURS.sign("text"), TypeError, "expected bytes"),
        (lambda: OURS.sign(5), TypeError, "expected bytes"),
        (lambda: OURS.sign_batch(b"one message"), TypeError, "iterable of bytes"),
        (lambda: OURS.sign(b"", OAEP()), TypeError, "PKCS1v15 or PSS"),
        (lambda: OURS.sign(b"", padding.PKCS1v15()), TypeError, "modlane.rsa's"),
        (lambda: OURS.encrypt(b"", PSS()), TypeError, "PKCS1v15 or OAEP"),
        (lambda: OURS.sign(b"short", prehashed=True), ValueError, "length that the hash gives"),
        (lambda: OURS.sign(b"", PSS(salt_length=223)), ValueError, "too short"),
        (lambda: OURS.verify_batch([b""], []), ValueError, "different lengths"),
        (lambda: OURS.raw_private(OURS.n << 99), ValueError, "not below the modulus"),
        (lambda: OURS.raw_private(-1), ValueError, "negative"),
        (lambda: PSS("sha257"), ValueError, "unknown hash"),
        (lambda: PSS(hashes.SHA256()), TypeError, "by its name"),
        (lambda: PSS(salt_length=-1), ValueError, "salt_length"),
    ],
)
def test_refusals(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()
