"""Readers of the public vectors' formats."""

import re

from places import VECTORS

PEM = re.compile(r"^(?:Private|Public)Key ?= ?(\S+)\s+(?:#.*\s+)*(-----BEGIN[^#]+?-----END.*\n)", re.MULTILINE)


def running_records(file, last):
    """Lines of `Name = value`, each of which holds until it is set again. A record ends at the name `last`."""
    record = {}
    for name, value in re.findall(r"^(\w+) = (\S+)", (VECTORS / file).read_text(), re.MULTILINE):
        record[name] = value
        if name == last:
            yield dict(record)


def rsa_labs_records(file, last):
    """The same for spaced hex under `# Heading:` lines."""
    record = {}
    for name, digits in re.findall(
        r"^# ([^\n]+?):[ \t]*\n\s*((?:[0-9a-f]{2}\s+)+)", (VECTORS / file).read_text(), re.MULTILINE
    ):
        record[name] = bytes.fromhex(digits)
        if name == last:
            yield dict(record)


def evp_file(file):
    """OpenSSL's format: the PEM keys by name, and each stanza's list of names and values."""
    text = (VECTORS / file).read_text()
    stanzas = [re.findall(r"^(\w+) *= *(.*?) *$", block, re.MULTILINE) for block in PEM.sub("", text).split("\n\n")]
    return {name: pem.encode() for name, pem in PEM.findall(text)}, [stanza for stanza in stanzas if stanza]


def evp_bytes(value):
    return value[1:-1].encode() if value.startswith('"') else bytes.fromhex(value)
