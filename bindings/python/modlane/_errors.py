"""The package's own exceptions. Pickles and tracebacks name them by their public homes."""


class NotInvertibleError(ValueError, ZeroDivisionError):
    """A number shares a factor with the modulus. `pow` raises the first of these bases, and gmpy2 the second."""

    __module__ = "modlane"


def at_index(error: Exception, index: int) -> Exception:
    """The same error, about one item of a batch."""
    return type(error)(f"at index {index}: {error}")
