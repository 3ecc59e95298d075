"""The padded RSA calls on bytes, with hashlib's hashes."""

import ctypes as c
import functools
import hashlib

from library import Buffer, Bytes, RsaJob, Status, array, output, structure

PKCS1, PSS, OAEP = 1, 2, 3
SALT_AUTO, SALT_LONGEST = c.c_size_t(-1).value, c.c_size_t(-2).value
DIGEST = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_void_p, c.POINTER(Bytes), c.c_size_t)
# The last arc of each identifier under 2.16.840.1.101.3.4.2.
NIST_ARCS = {"sha256": 1, "sha384": 2, "sha512": 3, "sha224": 4}


class Hash(c.Structure):
    _fields_ = (("size", c.c_size_t), ("prefix", Bytes), ("digest", DIGEST), ("context", c.c_void_p))


class Padding(c.Structure):
    _fields_ = (
        ("scheme", c.c_int32),
        ("hash", c.POINTER(Hash)),
        ("mask_hash", c.POINTER(Hash)),
        ("salt_len", c.c_size_t),
        ("label", Bytes),
    )


def prefix_of(name):
    if name == "sha1":
        return bytes.fromhex("3021300906052b0e03021a05000414")
    size = hashlib.new(name).digest_size
    return bytes.fromhex(f"30{size + 17:02x}300d06096086480165030402{NIST_ARCS[name]:02x}050004{size:02x}")


def new_hash(name, fails=lambda: False):
    def digest(_context, out, pieces, count):
        value = hashlib.new(name, b"".join(c.string_at(p.data, p.len) for p in pieces[:count])).digest()
        c.memmove(out, value, len(value))
        return fails()

    return structure(Hash, hashlib.new(name).digest_size, structure(Bytes, Buffer(prefix_of(name))), DIGEST(digest))


shared_hash = functools.cache(new_hash)


def padding(scheme, hash_="sha256", mask_hash=None, salt_len=SALT_AUTO, label=b""):
    """A hash is a name, a Hash or None."""
    hashes = [shared_hash(h) if isinstance(h, str) else h for h in (hash_, mask_hash)]
    pointers = [None if h is None else c.pointer(h) for h in hashes]
    return c.pointer(structure(Padding, scheme, *pointers, salt_len, structure(Bytes, Buffer(label))))


def run_batch(lib, operation, jobs, how, options=None):
    """Jobs are (key, input), and for verify (key, signature, digest). Gives each one's result, or its failure."""
    outputs = [output(lib.raw.rsa_key_size(job[0])) for job in jobs]
    made = array(
        RsaJob, [structure(RsaJob, job[0], out, Buffer(job[1])) for job, out in zip(jobs, outputs, strict=True)]
    )
    lengths = (c.c_size_t * len(jobs))(*(len(out.memory) for out in outputs))
    digests = array(Bytes, [structure(Bytes, Buffer(job[-1])) for job in jobs])
    extra = {"verify": [digests], "decrypt": [lengths]}.get(operation, [])
    status = getattr(lib.raw, f"rsa_{operation}_batch")(made, *extra, len(jobs), how, options)
    assert status == next((job.status for job in made if job.status), 0)
    results = []
    for job, out, length in zip(made, outputs, lengths, strict=True):
        gives_status = job.status or operation == "verify"
        assert not gives_status or (out.is_untouched() and length == len(out.memory))
        results.append(Status(job.status) if gives_status else out.memory.raw[:length])
    return results


def run(lib, operation, key, *inputs, how):
    """The same for one job, through the call for one."""
    out, length = output(lib.raw.rsa_key_size(key)), c.c_size_t(lib.raw.rsa_key_size(key))
    outputs = {"verify": [], "decrypt": [out, c.byref(length)]}.get(operation, [out])
    status = Status(getattr(lib.raw, f"rsa_{operation}")(key, *outputs, *map(Buffer, inputs), how))
    assert not status or out.is_untouched()
    return status if status or operation == "verify" else out.memory.raw[: length.value]
