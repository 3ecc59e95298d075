"""The provider under a program of its own, programs/provider_driver.c."""

import re

from places import need, needs_libcrypto, output_of
from sides import stock

pytestmark = needs_libcrypto
VALGRIND = ["valgrind", "-q", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite"]


def drive(sides, what, **settings):
    return output_of("provider_driver", what, sides.key(), env=sides.environment, **settings)


def counts(sides):
    """The highest in the log, for each process."""
    lines = re.findall(r"\[(\d+)\]: signatures made: (\d+)", sides.log.read_text())
    return sorted(max(int(count) for other, count in lines if other == process) for process in dict(lines))


def test_eight_threads_share_a_key(sides):
    drive(sides, "threads")
    assert counts(sides) in ([512], [1024])  # the threads race to start the count


def test_a_key_serves_on_both_sides_of_a_fork(sides):
    drive(sides, "fork")
    assert counts(sides) == [128, 256]


def test_contexts_are_copied_and_changed_as_the_stock_ones_are(sides):
    need("valgrind")
    output_of("provider_driver", "reuse", sides.key())
    drive(sides, "reuse", runner=VALGRIND)
    assert sides.events() == {"made", "passed on"}


def test_keys_can_be_made_and_imported_after_a_signature(sides):
    need("valgrind")
    assert output_of("provider_driver", "keys", sides.key()).startswith("default")
    holder, pems = drive(sides, "keys", runner=VALGRIND).encode().split(b"\n", 1)
    assert (holder, sides.events()) == (b"modlane", {"made"})
    assert pems.endswith(stock("pkey", "-pubout", stdin=pems))


def test_a_failed_check_is_an_error_and_no_fall_back(sides):
    assert re.search("modlane.*result check failed.*withheld", drive(sides, "fault"))
    assert sides.events() == {"made"}
