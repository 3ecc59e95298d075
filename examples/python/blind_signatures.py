"""A batch of blind signatures by RFC 9474, in its variant RSABSSA-SHA384-PSS-Randomized."""

import hashlib
import secrets

import modlane
from modlane.rsa import PSS, PrivateKey, PublicKey

DIGEST_BYTES = SALT_BYTES = 48
PADDING = PSS("sha384", salt_length=SALT_BYTES)


def encode(message: bytes, key: PublicKey) -> int:
    """RFC 8017's EMSA-PSS, which here is the client's job."""
    salt, size = secrets.token_bytes(SALT_BYTES), (key.bits + 6) // 8 - DIGEST_BYTES - 1
    digest = hashlib.sha384(bytes(8) + hashlib.sha384(message).digest() + salt).digest()
    mask = b"".join(hashlib.sha384(digest + i.to_bytes(4, "big")).digest() for i in range(size // DIGEST_BYTES + 1))
    block = int.from_bytes(b"\1" + salt, "big") ^ int.from_bytes(mask[:size], "big")
    return (block << 8 * (DIGEST_BYTES + 1) | int.from_bytes(digest + b"\xbc", "big")) & (1 << key.bits - 1) - 1


def blind(key: PublicKey, messages: list[bytes]) -> tuple[list[int], list[int]]:
    """What the client sends, and the inverses that it keeps."""
    n = modlane.Modulus(key.n)
    encoded = [encode(message, key) for message in messages]
    n.invert_batch(encoded)  # raises if one shares a factor with n, as a dishonest signer's n might
    factors = [1 + secrets.randbelow(key.n - 1) for _ in messages]
    return list(map(n.mulmod, encoded, key.raw_public_batch(factors))), n.invert_batch(factors)


def finalize(key: PublicKey, messages: list[bytes], answers: list[int], inverses: list[int]) -> list[bytes]:
    unblinded = map(modlane.Modulus(key.n).mulmod, answers, inverses)
    signatures = [number.to_bytes((key.bits + 7) // 8, "big") for number in unblinded]
    if not all(key.verify_batch(signatures, messages, PADDING)):
        raise ValueError("the signer's answer is not valid")
    return signatures


def main() -> None:
    signer = PrivateKey.generate(2048)
    key = signer.public_key()
    messages = [secrets.token_bytes(32) + f"token {i}".encode() for i in range(200)]
    blinded, inverses = blind(key, messages)
    answers = signer.raw_private_batch(blinded, threads=2)  # all that the signer sees and does
    print(f"{len(finalize(key, messages, answers, inverses))} blind signatures are valid")


if __name__ == "__main__":
    main()
