"""`modlane tune`, its files, and the library's reading of them."""

import ctypes as c
import functools
import json
import re

import pytest
from places import TARGET_NAME, output_of, run

# Version 1 of the format. Whatever changes, this has to keep loading.
STORED = """modlane-tuning 1
cpu {cpu}
# From and to bits; the product kernel; the Montgomery kernel when 1 to 8 similar jobs wait.
    1   500  portable-comba portable-fips portable-kcm portable-kcm portable-kcm portable-kcm portable-kcm portable-kcm portable-kcm
  501 32768  portable-karatsuba-comba portable-kcm-recursive portable-cios portable-cios portable-cios portable-cios portable-cios portable-cios portable-cios
end
"""  # noqa: E501
# The same goes for version 2, which adds the light kernels and the methods.
STORED_2 = """modlane-tuning 2
cpu {cpu}
    1   500  portable-comba avx2-x1 avx2-x2 avx2-x4 avx2-x4 avx2-x4 avx2-x4 avx2-x4 avx2-x4
  501 32768  portable-comba portable-kcm avx2-x2 avx2-x4 avx2-x4 avx2-x4 avx2-x4 avx2-x4 avx2-x4  portable-fips 17
method     1   300  avx2-x1/halves
method   200   400  avx2-x1/signed-fold
method   401   500  avx2-x1/karatsuba5
end
"""


@functools.cache
def stored(text=STORED):
    report = output_of("modlane", "bench", "--json", "--bits=64", "--kernel=portable-cios", "--operation=set-up")
    return text.format(cpu=json.loads(report)["cpu"])


def with_tuning(path, content=None, **settings):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return run("modlane", "powmod", 4, 13, 497, env={"MODLANE_TUNING": str(path)}, **settings)


def test_tune_writes_a_file_that_loads(tmp_path):
    path = tmp_path / "my tuning"
    path.write_text("damaged")
    done = run("modlane", "tune", "--out", path, "--max-bits=128", "--passes=1", env={"MODLANE_TUNING": str(path)})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text().splitlines()[:3] == ["modlane-tuning 2", *stored().splitlines()[1:3]]
    listed = json.loads(output_of("modlane", "kernels", "--json", "--methods"))
    with_methods = {row["name"].split("/")[0] for row in listed if row["available"] and "/" in row["name"]}
    assert set(re.findall(r"^method .* (\S+)/", path.read_text(), re.MULTILINE)) == with_methods
    done = with_tuning(path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "445\n", "")
    assert with_tuning(path, output_of("modlane", "tune", "--max-bits=1", "--passes=1")).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "/no/such/folder/file"], "No such file"),
        (["--passes", "0"], "--passes takes 1 to 100"),
        (["--max-bits", "32769"], "--max-bits takes 1 to 32768"),
    ],
)
def test_tune_refuses_before_it_starts(arguments, cause):
    done = run("modlane", "tune", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip(),
        lambda text: text.replace(" ", " \t").replace("\n", " \n\n"),
        lambda text: "# für mein Board\n" + text.replace("end", "end # of the file"),
    ],
)
def test_a_file_as_an_editor_saves_it(tmp_path, save):
    done = with_tuning(tmp_path / "file", save(stored()))
    assert (done.returncode, done.stdout, done.stderr) == (0, "445\n", "")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda _: "", "damaged: it does not start with 'modlane-tuning'"),
        (lambda _: '{"cpu": 1}', "damaged: it does not start with"),
        (lambda text: text.encode("utf-16"), "UTF-16"),
        (lambda text: text + "#" * 2**17, "longer than 131072 bytes"),
        (lambda text: text.replace("tuning 1", "tuning 3"), "does not know: it has version 3"),
        (lambda text: text.replace("tuning 1", "tuning one"), "line 1: the version"),
        (lambda text: text.replace("cpu ", "cpu another "), "made on another CPU: it is for 'another "),
        (lambda text: text.replace("cpu ", "# "), "line 4: expected 'cpu'"),
        (lambda text: text.replace("end", ""), "cut short"),
        (lambda text: text.replace("end", "method 1 2 x/y\nend"), "line 6: a row has"),
        (lambda _: stored(STORED_2).replace("  300", ""), "line 5: 'method' takes two sizes and a name"),
        (lambda _: stored(STORED_2).replace("200", "600"), "line 6: the sizes are not in order"),
        (lambda _: stored(STORED_2).replace("avx2-x1/halves", "portable-cios"), "line 5: a kernel stands for one"),
        (lambda _: stored(STORED_2).replace("fips 17", "fips many"), "line 4: a size is not a number"),
        (lambda _: stored(STORED_2).replace("end", "method 1 2 x/y\n" * 1022 + "end"), "more than 1024 methods"),
        (lambda text: text[:-40], "line 5: a row has"),
        (lambda text: text + text, "line 7: there is text after 'end'"),
        (lambda text: text.replace("  500", "  400"), "line 5: the sizes do not follow"),
        (lambda text: text.replace("  500", "  5e2"), "line 4: a size is not a number"),
        (lambda text: text.replace("  500", " 4294967796"), "line 4: a size is not a number"),
        (lambda text: re.sub(r"    1 .*\n", "", text), "line 4: the sizes do not follow"),
        (lambda text: re.sub(r"  501.*\n", "", text), "line 5: the rows do not end at 32768"),
        (lambda text: text.replace("-fips", "-comba"), "line 4: a product kernel stands for"),
        (lambda text: text.replace("-fips", "\033[2J"), "line 4: a character is not printable"),
        (lambda text: text.replace("-fips", " x" * 40), "line 4: there are too many words"),
        (
            lambda text: text.replace("    1 ", "".join(f"{i} {i}{' x' * 9}\n" for i in range(1, 257)) + "257"),
            "line 260: there are more than 256 rows",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, damage, cause):
    done = with_tuning(tmp_path / "file", damage(stored()))
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_version_2(tmp_path):
    done = with_tuning(tmp_path / "file", stored(STORED_2))
    assert (done.returncode, done.stdout) == (0, "445\n")


def test_a_file_that_cannot_be_read(tmp_path):
    assert "cannot be read: No such file" in with_tuning(tmp_path / "missing").stderr
    assert "cannot be read: Is a directory" in with_tuning(tmp_path).stderr


def test_kernels_that_cannot_be_used_are_skipped_with_one_warning(tmp_path):
    done = with_tuning(
        tmp_path / "file", stored().replace("portable-kcm ", "retired ").replace("portable-fips", "gone")
    )
    assert (done.returncode, done.stdout) == (0, "445\n")
    assert done.stderr.endswith("cannot run here: gone retired\n")


if TARGET_NAME == "aarch64":

    def test_a_file_from_another_core(tmp_path):
        done = with_tuning(tmp_path / "file", stored(), runner=["qemu-aarch64", "-cpu", "neoverse-n1"])
        assert (
            "it is for 'aarch64 implementer 41 part d03', and this is 'aarch64 implementer 41 part d0c'" in done.stderr
        )


if not TARGET_NAME:
    from heap import Heap  # it loads the library, which only a native build can give

    @pytest.fixture
    def tuned(native, tmp_path):
        """Gives the options for a file's text."""
        tuning = c.c_void_p()

        def options(text, **settings):
            (tmp_path / "file").write_text(text)
            assert native.raw.tuning_load(c.byref(tuning), bytes(tmp_path / "file"), None, 0) == 0
            made = native.options(**settings)
            assert native.raw.options_set_tuning(made, tuning) == 0
            return made

        yield options
        native.free_all()
        native.raw.tuning_free(tuning)

    def test_the_library_follows_the_file(native, tuned):
        served = []
        options = tuned(stored(), served=served)
        small, large = native.mod(2**500 - 1, options), native.mod(2**501 - 1, options)
        assert [native.raw.mod_kernel(mod) for mod in (small, large)] == [b"portable-fips", b"portable-kcm-recursive"]
        assert native.pow_batch([(small, 3, 300), (small, 2, 300)]) == [3**300, 2**300]
        assert [native.compute("mul", 80, a, 5, options=[options]) for a in (3, 2**600)] == [15, 5 << 600]
        assert [name for name, _ in served] == [
            "portable-kcm",
            "portable-fips",
            "portable-comba",
            "portable-karatsuba-comba",
        ]

    def test_the_library_follows_the_files_methods(native, tuned):
        """A method shows in the size of its state. The first row that fits decides, if its method serves the size."""
        if "avx2-x1" not in native.kernels():
            pytest.skip("needs the AVX2 kernels")
        heap = Heap()
        options = tuned(stored(STORED_2), heap=heap)

        def size_of(bits, options):
            heap.sizes.clear()
            native.mod(2**bits - 1, options)
            return sum(heap.sizes)

        for bits, method in [(300, "halves"), (301, "signed-fold"), (500, "signed-fold")]:
            sizes = [size_of(bits, native.options(f"avx2-x1/{name}", heap=heap)) for name in ("halves", "signed-fold")]
            assert sizes[0] != sizes[1]
            assert size_of(bits, options) == sizes[method != "halves"]
        native.free_all()

    def test_a_preferred_kernel_comes_first_and_a_skipped_one_gives_way(native, tuned):
        options = tuned(stored().replace("portable-kcm-recursive", "retired"))
        default = native.raw.mod_kernel(native.mod(2**1024 - 1))
        assert native.raw.mod_kernel(native.mod(2**1024 - 1, options)) == default
        assert native.raw.options_set_kernel(options, b"portable-kcm") == 0
        assert native.raw.mod_kernel(native.mod(497, options)) == b"portable-kcm"

    @pytest.mark.parametrize("size", [0, 1, 4, 100])
    def test_the_detail_is_cut_to_fit(native, tmp_path, size):
        (tmp_path / "file").write_text(stored().replace("portable-fips", "gone").replace("portable-cios", "retired"))
        tuning, detail = c.c_void_p(), c.create_string_buffer(b"?" * 100)
        assert native.raw.tuning_load(c.byref(tuning), bytes(tmp_path / "file"), detail, size) == 0
        native.raw.tuning_free(tuning)
        assert detail.raw[size:100] == b"?" * (100 - size)
        assert not size or detail.value == b"gone retired"[: size - 1]
