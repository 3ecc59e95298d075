"""The calls of modlane/openssl.h, on the native library."""

import ctypes as c

from library import NATIVE, Buffer
from paddings import Hash


class KeyLimits(c.Structure):
    _fields_ = (
        ("is_pss", c.c_int32),
        ("hash", c.c_char * 32),
        ("mask_hash", c.c_char * 32),
        ("min_salt_len", c.c_size_t),
    )


def libcrypto_hash(name):
    return Hash.from_address(NATIVE.new("openssl_hash", name.encode()).value)


def read_key(content, password=None):
    limits = KeyLimits()
    return NATIVE.new("rsa_key", c.byref(limits), Buffer(content), password, None, maker="openssl_key_read"), limits
