"""Real 2048-bit powers and RSA signatures, checked against OpenSSL's and timed beside them."""

import ctypes
import ctypes.util
import sys

from bench import rows
from bench.peers import OPENSSL, InstallError
from bench.racing import Entrant, cpu_name, race

BITS = 2048


def find_openssl() -> str:
    try:
        return str(OPENSSL.locate())
    except InstallError as error:
        system = ctypes.util.find_library("crypto")
        if not system:
            sys.exit(f"Cannot install OpenSSL ({error}), and this system has none.")
        print(f"Cannot install OpenSSL ({error}). Using this system's, which may be slower.", file=sys.stderr)
        return system


def main() -> None:
    library = find_openssl()
    version = ctypes.CDLL(library).OpenSSL_version
    version.restype = ctypes.c_char_p
    print(f"\n{BITS} bits on {cpu_name()}, against {version(0).decode()}\n")
    print(f"{'Microseconds for each job':33}{'modlane':>9}{'OpenSSL':>9}{'Speed':>8}  Kernels")
    for series in rows.CORE_SERIES:
        kernels, (result,) = race(series, BITS, [Entrant("openssl", library)])
        times = f"{result.our_us:9.1f}{result.peer_us:9.1f}{result.ratio:7.2f}x"
        print(f"{series.title:33}{times}  {', '.join(kernels)}", flush=True)
    print("\nEvery result was the same as OpenSSL's. modlane's times include RSA's blinding and result check.")


if __name__ == "__main__":
    main()
