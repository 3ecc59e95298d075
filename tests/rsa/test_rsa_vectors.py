"""The published RSA vectors of RSA Laboratories, NIST and OpenSSL."""

import collections
import functools
import hashlib
import re

import pytest
from adapter import libcrypto_hash, read_key
from library import Buffer, RefusedError, Status, output, replaying, seeded
from paddings import OAEP, PKCS1, PSS, SALT_AUTO, SALT_LONGEST, padding, run, run_batch
from places import needs_libcrypto, needs_vectors
from stanzas import evp_bytes, evp_file, rsa_labs_records, running_records

pytestmark = needs_vectors


def labs_key(lib, record):
    primes = [record["Prime 1"], record["Prime 2"]]
    return lib.key(n=record["Modulus"], e=record["Public exponent"], d=record["Exponent"], primes=primes)


def giving(lib, rng, chosen):
    """Options whose first random bytes are the vector's. Blinding gets the rest."""
    first = replaying(chosen)
    return lib.options(random=lambda out, size: first(out, size) and seeded(rng)(out, size))


def check_signature(lib, rng, key, digest, signature, how, salt=b""):
    assert run_batch(lib, "sign", [(key, digest)], how, giving(lib, rng, salt)) == [signature]
    assert run(lib, "verify", key, signature, digest, how=how) == Status.OK


def check_encryption(lib, rng, key, message, seed, ciphertext, how):
    assert run_batch(lib, "encrypt", [(key, message)], how, giving(lib, rng, seed)) == [ciphertext]
    assert run(lib, "decrypt", key, ciphertext, how=how) == message


@pytest.mark.parametrize(
    ("file", "scheme", "count"), [("pss-vect.txt", PSS, 60), ("pkcs1v15sign-vectors.txt", PKCS1, 300)]
)
def test_rsa_labs_signatures(native, rng, ran, file, scheme, count):
    records = list(rsa_labs_records(f"rsa/{file}", "Signature"))
    for r in records:
        digest = hashlib.sha1(r["Message to be signed"]).digest()
        check_signature(
            native, rng, labs_key(native, r), digest, r["Signature"], padding(scheme, "sha1"), r.get("Salt", b"")
        )
    assert len(records) == count
    ran(file, f"{count} signed and verified")


@pytest.mark.parametrize(
    ("file", "how", "count"),
    [("oaep-vect.txt", padding(OAEP, "sha1"), 60), ("pkcs1v15crypt-vectors.txt", padding(PKCS1), 300)],
)
def test_rsa_labs_encryption(native, rng, ran, file, how, count):
    records = list(rsa_labs_records(f"rsa/{file}", "Encryption"))
    for r in records:
        check_encryption(native, rng, labs_key(native, r), r["Message"], r["Seed"], r["Encryption"], how)
    assert len(records) == count
    ran(file, f"{count} encrypted and decrypted")


def test_worked_examples(native, rng, ran):
    (r,) = rsa_labs_records("rsa/oaep-int.txt", last := "Ciphertext, the RSA encryption of EM")
    key = labs_key(native, r | {"Exponent": r["Private exponent"]})
    check_encryption(native, rng, key, r["Message to be encrypted"], r["seed"], r[last], padding(OAEP, "sha1"))
    (r,) = rsa_labs_records("rsa/pss-int.txt", last := "Signature, the RSA decryption of EM")
    check_signature(native, rng, labs_key(native, r), r["Message hash"], r[last], padding(PSS, "sha1"), r["salt"])
    ran("oaep-int.txt and pss-int.txt", "1 each")


@pytest.mark.parametrize(
    ("file", "salt_len", "valid", "invalid"),
    [
        ("SigGen15_186-2.txt", None, 250, 0),
        ("SigGen15_186-3.rsp", None, 250, 0),
        ("SigVer15_186-3.rsp", None, 75, 375),
        ("SigGenPSS_186-2.txt", 20, 250, 0),
        ("SigGenPSS_186-3.rsp", 0, 250, 0),
        ("SigVerPSS_186-3.rsp", 10, 75, 375),
    ],
)
def test_nist(native, rng, ran, file, salt_len, valid, invalid):
    signs, statuses = file.endswith(".txt"), collections.Counter()
    key_of = functools.cache(lambda n, e, d: native.key(n=int(n, 16), e=int(e, 16), d=int(d, 16)))
    for r in running_records(f"rsa/{file}", "Result" if invalid else "S"):
        key, name = key_of(r["n"], r["e"], r["d"] if signs else "0"), r["SHAAlg"].lower()
        how = padding(PKCS1, name) if salt_len is None else padding(PSS, name, salt_len=salt_len)
        digest, signature = (
            hashlib.new(name, bytes.fromhex(r["Msg"])).digest(),
            int(r["S"], 16).to_bytes(len(r["n"]) // 2, "big"),
        )
        if signs:
            check_signature(native, rng, key, digest, signature, how, bytes.fromhex(r.get("SaltVal", "")))
        status = run(native, "verify", key, signature, digest, how=how)
        assert status == (Status.RSA_BAD_SIGNATURE if r.get("Result") == "F" else Status.OK)
        statuses[bool(status)] += 1
    assert (statuses[False], statuses[True]) == (valid, invalid)
    ran(file, f"{valid} {'signed and ' * signs}verified, {invalid} refused")


def is_about_openssl_itself(fields, controls):
    """Its FIPS provider, its parameter checks, and v1.5 decryption that reports bad padding."""
    return (
        fields.get("Availablein") == "fips"
        or fields.get("Result") == "PKEY_CTRL_ERROR"
        or fields.get("Key") == "tmppss"
        or (controls.get("rsa_pkcs1_implicit_rejection") == "0" and "Result" in fields)
    )


def evp_outcome(lib, operation, pem, fields, controls, data):
    """Whether the stanza's Output follows."""
    try:
        key, limits = read_key(pem)
    except RefusedError:
        return False
    expected, mode = evp_bytes(fields["Output"]), controls.get("rsa_padding_mode", "pss" if limits.is_pss else "pkcs1")
    if mode == "none":
        out = output(lib.raw.rsa_key_size(key))
        data, expected = (expected, data) if operation == "Verify" else (data, expected)
        status = (lib.raw.rsa_private if operation == "Sign" else lib.raw.rsa_public)(key, out, Buffer(data))
        return not status and out.memory.raw == expected
    name = fields[operation] if operation.startswith("Digest") else controls.get("digest", "sha1")
    if operation.startswith("Digest"):
        data = hashlib.new(name.lower().replace("-", "_"), data).digest()
    salt = controls.get("rsa_pss_saltlen", "auto")
    salt_len = {"auto": SALT_AUTO, "max": SALT_LONGEST, "digest": len(data)}.get(salt) or int(salt)
    hash_ = libcrypto_hash("sha256" if (operation, mode) == ("Decrypt", "pkcs1") else name)
    how = padding({"pkcs1": PKCS1, "pss": PSS, "oaep": OAEP}[mode], hash_, salt_len=salt_len)
    if operation == "VerifyRecover":
        return run(lib, "verify", key, data, expected, how=how) == Status.OK
    if operation.endswith("Verify"):
        return run(lib, "verify", key, expected, data, how=how) == Status.OK
    return run(lib, operation.removeprefix("Digest").lower(), key, data, how=how) == expected


@needs_libcrypto
def test_openssl(native, ran):
    pems, stanzas = evp_file("rsa/evppkey_rsa_common.txt")
    counts = collections.Counter()
    for stanza in stanzas:
        # A stanza that must fail may have no Output. This is the digest that its neighbours sign.
        fields = {"Output": '"0123456789ABCDEF1234"'} | dict(stanza)
        controls = dict(value.split(":") for name, value in stanza if name == "Ctrl")
        operation = next(
            (name for name in fields if re.fullmatch("(Digest)?(Sign|Verify)|VerifyRecover|Decrypt", name)), None
        )
        if operation and is_about_openssl_itself(fields, controls):
            counts["out of scope"] += 1
        elif operation:
            data = b"".join(evp_bytes(value) for name, value in stanza if name == "Input")
            holds = evp_outcome(native, operation, pems[fields.get("Key", fields[operation])], fields, controls, data)
            assert holds == ("Result" not in fields), stanza
            counts["passed" if holds else "refused"] += 1
    assert counts == {"passed": 161, "refused": 21, "out of scope": 13}
    ran("evppkey_rsa_common.txt", ", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
