"""The check of the ABI, on a copy of the tree with planted changes. `make check-abi` runs this."""

import shutil
import subprocess
import sys

import pytest
from places import ROOT

COPIED = ("CMakeLists.txt", "cmake", "include", "src", "adapters", "cli", "verify")
ADDED_FUNCTION = "MODLANE_API int modlane_extra(void);\nint modlane_extra(void) { return 0; }\n"
ADDITIONS = (
    ("src/base/status.c", "const char *modlane_version", ADDED_FUNCTION + "const char *modlane_version"),
    ("include/modlane/kernels.h", "PRODUCT = 1", "PRODUCT = 1, MODLANE_KERNEL_EXTRA = 2"),
)
# Each has the words that the report must hold, and its edits.
BREAKS = {
    "a removed function": (
        ["Removed function", "modlane_ring_sqr_chain"],
        [("src/mod/ring.c", "modlane_ring_sqr_chain", "mlane_sqr_chain")],
    ),
    "a changed argument": (
        ["modlane_openssl_key_read", "parameter 4"],
        [
            (file, "size_t file_len, const char *password", "uint32_t file_len, const char *password")
            for file in ("adapters/openssl/include/modlane/openssl.h", "adapters/openssl/key_file.c")
        ],
    ),
    "a moved field": (
        ["min_bits' offset changed"],
        [("include/modlane/kernels.h", "min_bits, max_bits", "max_bits, min_bits")],
    ),
    "a renumbered status": (
        ["MODLANE_ERR_KEY_PSS_ONLY was 61, and is 99"],
        [("include/modlane/base.h", "PSS_ONLY = 61", "PSS_ONLY = 99")],
    ),
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """One copy, so that each test builds only what it has changed."""
    folder = tmp_path_factory.mktemp("tree")
    for name in COPIED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


@pytest.fixture
def plant(tree):
    edited = set()

    def edit(*edits):
        for file, old, new in edits:
            text = (tree / file).read_text()
            assert old in text
            (tree / file).write_text(text.replace(old, new))
            edited.add(file)

    yield edit
    for file in edited:
        shutil.copyfile(ROOT / file, tree / file)
    shutil.copytree(ROOT / "verify/abi/record", tree / "verify/abi/record", dirs_exist_ok=True)


def check(tree, *options):
    done = subprocess.run(
        [sys.executable, "-m", "verify.abi", *options], cwd=tree, capture_output=True, text=True, check=False
    )
    return done.returncode, done.stderr


def test_a_private_change_passes(tree, plant):
    plant(
        ("src/kernel/choice/tuning.c", "struct modlane_tuning {", "struct modlane_tuning {\n    int extra;"),
        ("src/dh/group.h", "struct modlane_dh_group {", "struct modlane_dh_group {\n    int extra;"),
        ("src/base/status.c", "const char *modlane_version", "int mlane_extra;\nconst char *modlane_version"),
    )
    assert check(tree) == (0, "")


def test_an_addition_has_to_be_recorded(tree, plant):
    plant(*ADDITIONS)
    status, report = check(tree)
    assert status == 1
    assert all(words in report for words in ("modlane_extra", "MODLANE_KERNEL_EXTRA is new", "make record-abi"))
    assert check(tree, "--record") == check(tree) == (0, "")


def test_a_break_cannot_be_recorded(tree, plant):
    plant(("verify/abi/record/constants.json", '"MODLANE_OK"', '"MODLANE_FINE"'))
    status, report = check(tree, "--record")
    assert (status, "MODLANE_FINE was 0, and is gone" in report) == (1, True)
    assert "MODLANE_FINE" in (tree / "verify/abi/record/constants.json").read_text()


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_fails(tree, plant, name):
    expected, edits = BREAKS[name]
    plant(*edits)
    status, report = check(tree)
    assert status == 1
    assert all(words in report for words in (*expected, "would break programs")), report


def test_the_record_has_nothing_private():
    for file in (ROOT / "verify/abi/record").iterdir():
        assert not any(words in file.read_text() for words in ("mlane_", "path='/"))
