"""The openssl command with the provider and without it. MODLANE_TEST_OPENSSL names another than the system's."""

import functools
import os
import re
import subprocess

from places import BUILD, need

OPENSSL = os.environ.get("MODLANE_TEST_OPENSSL", "openssl")
CONFIG = BUILD / "openssl.cnf"
STOCK_ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("OPENSSL_CONF", "MODLANE"))
}
MESSAGE = b"a message\n"


def attempt(*arguments, stdin=MESSAGE, **environment):
    need(OPENSSL)
    command = [OPENSSL, *map(str, arguments)]
    return subprocess.run(command, input=stdin, env=STOCK_ENVIRONMENT | environment, capture_output=True, check=False)


def stock(*arguments, stdin=MESSAGE):
    done = attempt(*arguments, stdin=stdin)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


@functools.cache
def new_key(algorithm="RSA", *settings):
    return stock("genpkey", "-algorithm", algorithm, *options("-pkeyopt", *settings))


def options(flag, *settings):
    return [word for setting in settings for word in (flag, setting)]


class Sides:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "modlane.log"
        self.environment = {"OPENSSL_CONF": str(CONFIG), "MODLANE_PROVIDER_LOG": str(self.log)}

    def save(self, content, name="file"):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def key(self, *recipe):
        return self.save(new_key(*recipe), "key.pem")

    def events(self):
        """The first word or two of each kind of line since the last call."""
        text = self.log.read_text() if self.log.exists() else ""
        self.log.unlink(missing_ok=True)
        return set(re.findall(r"\]: (?:signatures|private keys) (made|passed on|left)", text))

    def attempt(self, *arguments, stdin=MESSAGE):
        return attempt(*arguments, stdin=stdin, **self.environment)

    def ours(self, *arguments, stdin=MESSAGE, events=("made",)):
        done = self.attempt(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr.decode()
        assert self.events() == set(events)
        return done.stdout

    def same(self, *arguments, stdin=MESSAGE):
        """Both sides succeed with one output, or both fail. Returns that output or None, and what modlane logged."""
        theirs, ours = attempt(*arguments, stdin=stdin), self.attempt(*arguments, stdin=stdin)
        assert (ours.returncode, ours.stdout) == (theirs.returncode, theirs.stdout), (
            arguments,
            ours.stderr,
            theirs.stderr,
        )
        return None if ours.returncode else ours.stdout, self.events()
