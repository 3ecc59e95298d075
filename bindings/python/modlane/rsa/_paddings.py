"""The padding schemes, on hashlib's hashes."""

import hashlib
from typing import Any, Literal, SupportsIndex

from modlane import _native
from modlane._operands import count
from modlane._pickles import ByValue

# What precedes each digest in its DigestInfo: RFC 8017, section 9.2, and NIST's identifiers for SHA-3.
PREFIXES = {
    "md5": "3020300c06082a864886f70d020505000410",
    "sha1": "3021300906052b0e03021a05000414",
    "sha224": "302d300d06096086480165030402040500041c",
    "sha256": "3031300d060960864801650304020105000420",
    "sha384": "3041300d060960864801650304020205000430",
    "sha512": "3051300d060960864801650304020305000440",
    "sha512_224": "302d300d06096086480165030402050500041c",
    "sha512_256": "3031300d060960864801650304020605000420",
    "sha3_224": "302d300d06096086480165030402070500041c",
    "sha3_256": "3031300d060960864801650304020805000420",
    "sha3_384": "3041300d060960864801650304020905000430",
    "sha3_512": "3051300d060960864801650304020a05000440",
}
SPELLINGS = {name.replace("_", ""): name for name in PREFIXES}
MAX_SALT_BYTES = 2048

Bytes = bytes | bytearray | memoryview


def as_bytes(data: Bytes) -> bytes:
    if not isinstance(data, Bytes):
        raise TypeError(f"expected bytes, not {type(data).__name__}")
    return bytes(data)


def hash_named(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a hash is given by its name, such as 'sha256', not as {type(name).__name__}")
    if found := SPELLINGS.get("".join(filter(str.isalnum, name.lower()))):
        return found
    raise ValueError(f"unknown hash {name!r}; there are {', '.join(PREFIXES)}")


class Padding(ByValue):
    __slots__ = ("_empty", "_given", "_native")

    def __init__(
        self, given: tuple[Any, ...], scheme: int, mask_hash: str, salt_len: int = 0, label: bytes = b""
    ) -> None:
        """`given` is the subclass's arguments, which start with its hash."""
        hashes = [_native.Hash(hashlib.new(name), bytes.fromhex(PREFIXES[name])) for name in (given[0], mask_hash)]
        self._given = given
        self._empty: hashlib._Hash = hashlib.new(given[0])
        self._native = _native.Padding(scheme, hashes[0], hashes[1], salt_len, label)

    def _arguments(self) -> tuple[object, ...]:
        return self._given

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._given))})"

    def _digest(self, message: bytes) -> bytes:
        state = self._empty.copy()
        state.update(message)
        return state.digest()


class PKCS1v15(Padding):
    """For signatures, or for encryption, which ignores the hash.

    Decryption uses implicit rejection: bad padding gives a pseudorandom message, and no error.
    """

    __module__ = "modlane.rsa"
    __slots__ = ()

    def __init__(self, hash: str = "sha256") -> None:
        super().__init__((hash_named(hash),), _native.PKCS1, hash_named(hash))


class PSS(Padding):
    """For signatures. With no `salt_length`, signing uses the digest's length, and verifying accepts any."""

    __module__ = "modlane.rsa"
    __slots__ = ()

    def __init__(
        self,
        hash: str = "sha256",
        mask_hash: str | None = None,
        salt_length: SupportsIndex | Literal["max"] | None = None,
    ) -> None:
        mask = hash_named(hash if mask_hash is None else mask_hash)
        if salt_length is None or salt_length == "max":
            salt_len = _native.SALT_LONGEST if salt_length else _native.SALT_AUTO
        else:
            salt_length = salt_len = count("salt_length", salt_length, 0, MAX_SALT_BYTES)
        super().__init__((hash_named(hash), mask, salt_length), _native.PSS, mask, salt_len)


class OAEP(Padding):
    """For encryption."""

    __module__ = "modlane.rsa"
    __slots__ = ()

    def __init__(self, hash: str = "sha256", mask_hash: str | None = None, label: Bytes = b"") -> None:
        mask, label = hash_named(hash if mask_hash is None else mask_hash), as_bytes(label)
        super().__init__((hash_named(hash), mask, label), _native.OAEP, mask, label=label)
