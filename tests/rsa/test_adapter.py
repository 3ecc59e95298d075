"""modlane/openssl.h as a C caller sees it. test_cli_rsa.py has the kinds of key file."""

import ctypes as c
import ctypes.util
import hashlib

import pytest
from adapter import KeyLimits, libcrypto_hash, read_key
from library import ADAPTER, ADAPTER_PROTOTYPES, Buffer, Status
from operands import rsa_key
from paddings import PKCS1, padding, prefix_of, run
from places import needs_libcrypto, openssl

pytestmark = needs_libcrypto


@pytest.fixture(scope="module")
def libcrypto():
    return c.CDLL(ctypes.util.find_library("crypto"))


@pytest.mark.parametrize("name", ["sha1", "sha224", "sha256", "sha384", "sha512"])
def test_hashes(native, name):
    made, key, digest = libcrypto_hash(name.upper()), native.key(**rsa_key(512, 512).parts), hashlib.new(name).digest()
    assert (made.size, c.string_at(made.prefix.data, made.prefix.len)) == (len(digest), prefix_of(name))
    assert run(native, "sign", key, digest, how=padding(PKCS1, made)) == run(
        native, "sign", key, digest, how=padding(PKCS1, name)
    )


def test_odd_hashes(native, libcrypto):
    both = libcrypto_hash("MD5-SHA1")
    assert (both.size, both.prefix.len) == (36, 0)
    for name, status in [
        (b"no-such", Status.HASH_UNKNOWN),
        (b"shake128", Status.HASH_UNKNOWN),
        (b"null", Status.HASH_SIZE),
    ]:
        assert native.raw.openssl_hash_new(c.byref(c.c_void_p()), name) == status
    assert libcrypto.ERR_peek_error() == 0


@pytest.mark.parametrize("shape", [(512, 512), (513, 512), (341, 341, 342), (1024,) * 4, ()], ids=str)
def test_keys_go_to_libcrypto_and_back(native, libcrypto, shape):
    parts = rsa_key(*shape).parts if shape else {"n": rsa_key(512, 512).n, "e": 3, "d": 0, "primes": ()}
    exported = c.c_void_p()
    native.call("openssl_key_export", c.byref(exported), native.key(**parts))
    assert native.parts_of(native.new("rsa_key", None, exported, None, maker="openssl_key_import")) == parts
    if shape:
        der = c.create_string_buffer(9999)
        length = libcrypto.i2d_PrivateKey(exported, c.byref(c.c_void_p(c.addressof(der))))
        assert b"Key is valid" in openssl("pkey", "-inform", "der", "-check", "-noout", stdin=der.raw[:length])
    libcrypto.EVP_PKEY_free(exported)


def test_a_key_without_primes_cannot_be_exported(native):
    key = native.key(**rsa_key(256, 256).parts | {"primes": ()})
    assert native.raw.openssl_key_export(c.byref(c.c_void_p()), key) == Status.RSA_PRIME_COUNT


def test_a_pss_key_is_read_only_by_who_asks_for_its_limits(native):
    settings = ["rsa_keygen_bits:1024", "rsa_pss_keygen_md:sha384", "rsa_pss_keygen_saltlen:7"]
    pem = openssl("genpkey", "-algorithm", "RSA-PSS", *(word for setting in settings for word in ("-pkeyopt", setting)))
    _, limits = read_key(pem)
    assert (limits.is_pss, limits.hash, limits.mask_hash, limits.min_salt_len) == (1, b"SHA2-384", b"SHA1", 7)
    assert native.raw.openssl_key_read(c.byref(c.c_void_p()), None, Buffer(pem), None, None) == Status.KEY_PSS_ONLY


def test_a_damaged_file_leaves_no_trace(native, libcrypto, rng):
    pem = openssl("genrsa", 1024)
    for content in (pem, openssl("pkey", "-outform", "der", stdin=pem)):
        whole = native.parts_of(read_key(content)[0])
        for _ in range(60):
            place, made, limits = rng.randrange(len(content) - 2), c.c_void_p(7), KeyLimits(9)
            damaged = content[:place] + (rng.randbytes(1) + content[place + 1 :] if rng.random() < 0.5 else b"")
            if native.raw.openssl_key_read(c.byref(made), c.byref(limits), Buffer(damaged), None, None):
                assert (made.value, limits.is_pss) == (7, 9)
            else:  # the damage was to a CRT value, which is derived again
                native.owned.append(("rsa_key", made))
                assert native.parts_of(made) == whole
            assert libcrypto.ERR_peek_error() == 0


@pytest.mark.parametrize("name", [name for result, name, _ in ADAPTER_PROTOTYPES if "status" in result])
def test_every_call_refuses_null_pointers(name):
    function = getattr(ADAPTER, name)
    assert function(*(None if kind is c.c_void_p else 1 for kind in function.argtypes)) == Status.NULL
