"""RSA as in RFC 8017: blinded, checked and constant-time, one operation at a time or in batches."""

from modlane.rsa._keys import DecryptionError, PrivateKey, PublicKey
from modlane.rsa._paddings import OAEP, PSS, PKCS1v15

__all__ = ["OAEP", "PSS", "DecryptionError", "PKCS1v15", "PrivateKey", "PublicKey"]
