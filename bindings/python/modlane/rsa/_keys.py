"""Public and private keys. Signing defaults to `PKCS1v15()`, and encryption to `OAEP()`, both with SHA-256."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex

from modlane import _native
from modlane._batches import Progress
from modlane._columns import Integers, integer_column
from modlane._functions import invert
from modlane._operands import count, natural
from modlane._pickles import ByValue, Immutable
from modlane.rsa._operations import INPUT, Operations, bytes_column, checked
from modlane.rsa._paddings import OAEP, PSS, Bytes, PKCS1v15, as_bytes

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey, RSAPublicKey


class DecryptionError(ValueError):
    """The ciphertext is damaged, or was made with another key or padding. Which of these is not disclosed."""

    __module__ = "modlane.rsa"


def from_cryptography(key: Any, kind: str) -> Any:
    from cryptography.hazmat.primitives.asymmetric import rsa  # noqa: PLC0415  (optional)

    if not isinstance(key, getattr(rsa, kind)):
        raise TypeError(f"expected cryptography's {kind}, not {type(key).__name__}")
    return key


class Key(Immutable):
    """What both kinds of key do. In a batch, `threads` and `progress` are as for `modlane.powmod_batch`."""

    __slots__ = ("_operations",)

    def __init__(self, key: _native.Key) -> None:
        self._operations = Operations(key)

    def __repr__(self) -> str:
        return f"<RSA {type(self).__name__} of {self.bits} bits>"

    @property
    def n(self) -> int:
        return self._operations.n

    @property
    def e(self) -> int:
        return self._operations.e

    @property
    def bits(self) -> int:
        return self.n.bit_length()

    def verify(
        self, signature: Bytes, message: Bytes, padding: PKCS1v15 | PSS | None = None, *, prehashed: bool = False
    ) -> bool:
        """Whether the signature is valid. Unlike `cryptography`, this returns False, and raises nothing, if not."""
        how = checked(padding, PSS)
        return self._operations.verify(how, prehashed, None, [as_bytes(signature)], [as_bytes(message)])[0]

    def verify_batch(
        self,
        signatures: Iterable[Bytes],
        messages: Iterable[Bytes],
        padding: PKCS1v15 | PSS | None = None,
        *,
        prehashed: bool = False,
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[bool]:
        work = partial(self._operations.verify, checked(padding, PSS), prehashed)
        columns = [bytes_column("signatures", signatures), bytes_column("messages", messages)]
        return self._operations.batch(work, columns, False, threads, progress)

    def encrypt(self, message: Bytes, padding: OAEP | PKCS1v15 | None = None) -> bytes:
        return self._operations.encrypt(checked(padding, OAEP), None, [as_bytes(message)])[0]

    def encrypt_batch(
        self,
        messages: Iterable[Bytes],
        padding: OAEP | PKCS1v15 | None = None,
        *,
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[bytes]:
        work = partial(self._operations.encrypt, checked(padding, OAEP))
        return self._operations.batch(work, [bytes_column("messages", messages)], False, threads, progress)

    def raw_public(self, number: SupportsIndex) -> int:
        """number^e mod n, for a number below n."""
        return self._operations.raw("raw_public", None, [INPUT(number)])[0]

    def raw_public_batch(self, numbers: Integers, *, threads: int = 1, progress: Progress | None = None) -> list[int]:
        work = partial(self._operations.raw, "raw_public")
        return self._operations.batch(work, [integer_column("numbers", numbers, INPUT)], False, threads, progress)


class PublicKey(Key, ByValue):
    __module__ = "modlane.rsa"
    __slots__ = ()

    def __init__(self, n: SupportsIndex, e: SupportsIndex) -> None:
        super().__init__(_native.Key.from_numbers(natural("n", n), natural("e", e), None, ()))

    def _arguments(self) -> tuple[int, int]:
        return self.n, self.e

    @classmethod
    def from_cryptography(cls, key: "RSAPublicKey") -> "PublicKey":
        numbers = from_cryptography(key, "RSAPublicKey").public_numbers()
        return cls(numbers.n, numbers.e)

    def to_cryptography(self) -> "RSAPublicKey":
        from cryptography.hazmat.primitives.asymmetric import rsa  # noqa: PLC0415

        return rsa.RSAPublicNumbers(self.e, self.n).public_key()


class PrivateKey(Key):
    """From n, e, and d or the primes or both. The primes make it about four times as fast."""

    __module__ = "modlane.rsa"
    __slots__ = ()

    def __init__(
        self, n: SupportsIndex, e: SupportsIndex, d: SupportsIndex | None = None, primes: Iterable[SupportsIndex] = ()
    ) -> None:
        exponent, factors = None if d is None else natural("d", d), [natural("a prime", prime) for prime in primes]
        if exponent is None and not factors:
            raise ValueError("a private key needs d or its primes")
        super().__init__(_native.Key.from_numbers(natural("n", n), natural("e", e), exponent, factors))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key refuses to be pickled; load it in each process, or send its public_key()")

    @classmethod
    def generate(cls, bits: SupportsIndex = 2048, e: SupportsIndex = 65537) -> "PrivateKey":
        """By FIPS 186-5."""
        key = cls.__new__(cls)
        Key.__init__(key, _native.Key.generate(count("bits", bits, 2048, 16384), natural("e", e)))
        return key

    @classmethod
    def from_cryptography(cls, key: "RSAPrivateKey") -> "PrivateKey":
        numbers = from_cryptography(key, "RSAPrivateKey").private_numbers()
        return cls(numbers.public_numbers.n, numbers.public_numbers.e, numbers.d, (numbers.p, numbers.q))

    def to_cryptography(self) -> "RSAPrivateKey":
        """Which can then be saved in any format. The conversion is not constant-time."""
        from cryptography.hazmat.primitives.asymmetric import rsa  # noqa: PLC0415

        d, primes = self._operations.key.private_numbers()
        if len(primes) > 2:
            raise ValueError("cryptography takes only keys of two primes")
        p, q = primes or rsa.rsa_recover_prime_factors(self.n, self.e, d)
        public = rsa.RSAPublicNumbers(self.e, self.n)
        return rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), invert(q, p), public).private_key()

    @property
    def d(self) -> int:
        return self._operations.key.private_numbers()[0]

    @property
    def primes(self) -> tuple[int, ...]:
        return self._operations.key.private_numbers()[1]

    def public_key(self) -> PublicKey:
        return PublicKey(self.n, self.e)

    def sign(self, message: Bytes, padding: PKCS1v15 | PSS | None = None, *, prehashed: bool = False) -> bytes:
        """If `prehashed`, the message is its own digest."""
        return self._operations.sign(checked(padding, PSS), prehashed, None, [as_bytes(message)])[0]

    def sign_batch(
        self,
        messages: Iterable[Bytes],
        padding: PKCS1v15 | PSS | None = None,
        *,
        prehashed: bool = False,
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[bytes]:
        work = partial(self._operations.sign, checked(padding, PSS), prehashed)
        return self._operations.batch(work, [bytes_column("messages", messages)], True, threads, progress)

    def decrypt(self, ciphertext: Bytes, padding: OAEP | PKCS1v15 | None = None) -> bytes:
        (message,) = self._operations.decrypt(checked(padding, OAEP), None, [as_bytes(ciphertext)])
        if message is None:
            raise DecryptionError("decryption failed")
        return message

    def decrypt_batch(
        self,
        ciphertexts: Iterable[Bytes],
        padding: OAEP | PKCS1v15 | None = None,
        *,
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[bytes | None]:
        """None stands for each that fails, so that one sender cannot spoil the others' messages."""
        work = partial(self._operations.decrypt, checked(padding, OAEP))
        return self._operations.batch(work, [bytes_column("ciphertexts", ciphertexts)], True, threads, progress)

    def raw_private(self, number: SupportsIndex) -> int:
        """number^d mod n, for a number below n, as blind signatures need."""
        return self._operations.raw("raw_private", None, [INPUT(number)])[0]

    def raw_private_batch(self, numbers: Integers, *, threads: int = 1, progress: Progress | None = None) -> list[int]:
        work = partial(self._operations.raw, "raw_private")
        return self._operations.batch(work, [integer_column("numbers", numbers, INPUT)], True, threads, progress)
