"""`modlane rsa` beside the openssl command, and on key files as people have them."""

import os
import pty
import re
import resource
import signal
import stat
import subprocess
import time

import pytest
from operands import rsa_key
from places import BUILD, VECTORS, needs_libcrypto, needs_vectors, openssl, run

pytestmark = needs_libcrypto

MESSAGE = b"\0a message\r\n\xff"
PSS = ("-sigopt", "rsa_padding_mode:pss")


def attempt(*arguments, stdin=MESSAGE):
    return run("modlane", "rsa", *arguments, stdin=stdin, is_text=False)


def rsa(*arguments, stdin=MESSAGE):
    done = attempt(*arguments, stdin=stdin)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def refusal(*arguments, stdin=MESSAGE):
    done = attempt(*arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (2, b"")
    return done.stderr


@pytest.fixture
def save(tmp_path):
    def write(content, name="file"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


@pytest.fixture(scope="module")
def pem():
    return openssl("genrsa", 2048)


@pytest.fixture
def key(save, pem):
    return save(pem, "key.pem")


def key_of_odd_size(save, bits):
    """openssl makes none itself, but assembles one from its numbers."""
    made = rsa_key(1024, bits - 1024)
    (p, q), d = made.primes, made.d
    assert made.n.bit_length() == bits
    numbers = [0, made.n, made.e, d, p, q, d % (p - 1), d % (q - 1), pow(q, -1, p)]
    layout = "asn1=SEQUENCE:key\n[key]\n" + "".join(f"n{i}=INTEGER:{n}\n" for i, n in enumerate(numbers))
    openssl("asn1parse", "-genconf", save(layout.encode()), "-noout", "-out", path := save(b"", "key.der"))
    return save(openssl("pkey", "-inform", "der", "-in", path), "key.pem")


@pytest.mark.parametrize(
    ("maker", "bits"),
    [*((maker, bits) for maker in ("modlane", "openssl") for bits in (2048, 3072, 4096)), ("", 2047), ("", 2049)],
)
def test_openssl_and_modlane_accept_each_other(tmp_path, save, maker, bits):
    key, public = tmp_path / "key.pem", tmp_path / "public.pem"
    if maker == "modlane":
        rsa("keygen", "--bits", bits, "--out", key, "--public-out", public)
        assert b"Key is valid" in openssl("pkey", "-in", key, "-check", "-noout")
        assert f"({bits} bit".encode() in openssl("pkey", "-in", key, "-text", "-noout")
        assert public.read_bytes() == openssl("pkey", "-in", key, "-pubout")
    else:
        key = save(openssl("genrsa", bits), "key.pem") if maker else key_of_odd_size(save, bits)
        openssl("pkey", "-in", key, "-pubout", "-out", public)

    assert rsa("sign", "--key", key) == openssl("dgst", "-sha256", "-sign", key, stdin=MESSAGE)
    for ours, theirs in [
        ((), ("-sha256",)),
        (("--hash", "sha3-384"), ("-sha3-384",)),
        (("--padding", "pss"), ("-sha256", *PSS)),
        (
            ("--padding", "pss", "--hash", "SHA512", "--mask-hash", "sha1", "--salt-length", 9),
            ("-sha512", *PSS, "-sigopt", "rsa_mgf1_md:sha1", "-sigopt", "rsa_pss_saltlen:9"),
        ),
    ]:
        openssl("dgst", *theirs, "-verify", public, "-signature", save(rsa("sign", "--key", key, *ours)), stdin=MESSAGE)
        signature = save(openssl("dgst", *theirs, "-sign", key, stdin=MESSAGE))
        assert rsa("verify", "--key", public, "--signature", signature, *ours) == b"valid signature\n"
        done = attempt("verify", "--key", public, "--signature", signature, *ours, stdin=MESSAGE + b".")
        assert (done.returncode, done.stdout) == (1, b"invalid signature\n")

    oaep = ("-pkeyopt", "rsa_padding_mode:oaep")
    for ours, theirs in [
        ((), (*oaep, "-pkeyopt", "rsa_oaep_md:sha256")),
        (("--hash", "sha1"), oaep),
        (("--mask-hash", "sha1"), (*oaep, "-pkeyopt", "rsa_oaep_md:sha256", "-pkeyopt", "rsa_mgf1_md:sha1")),
        (("--padding", "pkcs1"), ()),
    ]:
        assert (
            openssl("pkeyutl", "-decrypt", "-inkey", key, *theirs, stdin=rsa("encrypt", "--key", public, *ours))
            == MESSAGE
        )
        ciphertext = openssl("pkeyutl", "-encrypt", "-pubin", "-inkey", public, *theirs, stdin=MESSAGE)
        assert rsa("decrypt", "--key", key, *ours, stdin=ciphertext) == MESSAGE


def test_a_new_key_is_private_and_replaces_nothing(tmp_path, save):
    key, link = tmp_path / "key.pem", tmp_path / "link"
    assert rsa("keygen", "--out", key) == b""
    content = key.read_bytes()
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    link.symlink_to("nowhere")
    for arguments in [("--out", key), ("--out", link), ("--out", tmp_path / "new", "--public-out", key)]:
        assert "exists already" in refusal("keygen", *arguments)
    assert "same file" in refusal("keygen", "--out", tmp_path / "new", "--public-out", tmp_path / "new")
    assert "No such file" in refusal("keygen", "--out", tmp_path / "no" / "key")
    assert (key.read_bytes(), sorted(tmp_path.iterdir())) == (content, [key, link])
    locked = rsa("keygen", "--password-file", save("pä ss\r\n".encode()))
    assert b"ENCRYPTED PRIVATE KEY" in locked
    openssl("pkey", "-passin", "pass:pä ss", "-noout", stdin=locked)


def in_shell(folder, script, **settings):
    """The script has the command as `modlane`."""
    environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"}
    return subprocess.run(
        ["bash", "-c", script], cwd=folder, env=environment, capture_output=True, check=False, **settings
    )


@pytest.mark.parametrize(
    "script",
    [
        "modlane rsa keygen --out key --public-out ./key",
        "modlane rsa keygen --out key --public-out /dev/full",
        "modlane rsa keygen --public-out public > /dev/full",
        "ulimit -f 1; modlane rsa keygen --out key --public-out public",
        "ulimit -f 1; modlane rsa keygen --public-out public > key; status=$?; test -s key || rm key; exit $status",
    ],
)
def test_a_failed_key_generation_leaves_nothing(tmp_path, script):
    done = in_shell(tmp_path, script)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert b"cannot write" in done.stderr


def test_an_interrupted_key_generation_leaves_nothing(tmp_path):
    """Nobody reads the pipe, so the command waits with the private half in place."""
    os.mkfifo(pipe := tmp_path / "pipe")
    with subprocess.Popen(
        [BUILD / "modlane", "rsa", "keygen", "--out", tmp_path / "key", "--public-out", pipe]
    ) as maker:
        while maker.poll() is None and sorted(tmp_path.iterdir()) != [tmp_path / "key", pipe]:
            time.sleep(0.01)
        maker.terminate()
    assert (maker.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [pipe])


def certificate(key):
    return openssl("req", "-x509", "-key", key, "-subj", "/CN=test", "-days", 1)


def test_forms_of_a_private_key(save, key, pem):
    expected, cert = rsa("sign", "--key", key), certificate(key)
    curve = openssl("genpkey", "-algorithm", "ed25519")
    forms = [openssl("pkey", "-in", key, *options) for options in [("-traditional",), ("-outform", "der"), ("-text",)]]
    forms += [
        openssl("pkcs8", "-topk8", "-nocrypt", "-outform", "der", "-in", key),
        cert + pem,
        pem + cert,
        curve + pem,
    ]
    forms += [pem.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + pem, b"My key:\n\n" + pem + b"\nregards\n", pem.rstrip()]
    forms += [pem.replace(b"\n", b"  \n"), openssl("pkcs12", "-export", "-passout", "pass:", stdin=pem + cert)]
    for form in forms:
        assert rsa("sign", "--key", save(form)) == expected
    assert rsa("sign", "--key", "-", "--in", save(MESSAGE), stdin=pem) == expected


def test_forms_of_a_public_key(save, key):
    signature, cert = save(rsa("sign", "--key", key), "signature"), certificate(key)
    forms = [
        openssl("rsa", "-in", key, kind, "-outform", form)
        for kind in ("-pubout", "-RSAPublicKey_out")
        for form in ("pem", "der")
    ]
    chain = cert + certificate(save(openssl("genrsa", 1024)))
    for form in [*forms, cert, chain, openssl("x509", "-outform", "der", stdin=cert)]:
        assert rsa("verify", "--key", save(form), "--signature", signature)
        assert "is public" in refusal("sign", "--key", save(form))


def test_encrypted_keys(save, key, pem):
    expected, lock = rsa("sign", "--key", key), ("-passout", "pass:open sesame")
    forms = [openssl("pkey", "-in", key, "-aes256", *lock, *more) for more in [(), ("-traditional",)]]
    forms += [openssl("pkcs8", "-topk8", "-outform", "der", "-in", key, *lock), certificate(key) + forms[0]]
    forms += [openssl("pkcs12", "-export", *lock, stdin=pem + certificate(key))]
    for form in forms:
        locked = save(form)
        for password in (b"open sesame", b"open sesame\r\nmore\n", b"\xef\xbb\xbfopen sesame\n"):
            assert rsa("sign", "--key", locked, "--password-file", save(password, "password")) == expected
        assert "--password-file" in refusal("sign", "--key", locked)
        for password in (b"open sesame ", b""):
            assert "password is wrong" in refusal(
                "sign", "--key", locked, "--password-file", save(password, "password")
            )
    assert "UTF-16" in refusal("sign", "--key", locked, "--password-file", save("open".encode("utf-16"), "password"))


@pytest.mark.parametrize("content", [b"sesame\r\n", b"sesame\r\nmore\r\n", b"\xef\xbb\xbfsesame\r\n", b"sesame\r"])
def test_a_password_file_opens_what_either_command_locked_with_it(save, key, pem, content):
    password = save(content, "password")
    lock = ("-passout", f"file:{password}")
    for locked in [
        openssl("pkey", "-in", key, "-aes256", *lock),
        openssl("pkcs12", "-export", *lock, stdin=pem + certificate(key)),
    ]:
        assert rsa("sign", "--key", save(locked), "--password-file", password) == rsa("sign", "--key", key)
    assert rsa("sign", "--key", save(rsa("keygen", "--password-file", password)), "--password-file", password)


def test_pkcs12_with_no_mac(save, key, pem):
    expected, password = rsa("sign", "--key", key), save(b"sesame", "password")

    def bundle(*options):
        return save(openssl("pkcs12", "-export", "-nomac", *options, stdin=pem + certificate(key)))

    for options in [("-keypbe", "NONE", "-certpbe", "NONE"), ()]:
        assert rsa("sign", "--key", bundle("-passout", "pass:", *options)) == expected
    for options in [("-certpbe", "NONE"), ("-certpbe", "aes-256-cbc")]:
        locked = bundle("-passout", "pass:sesame", *options)
        assert rsa("sign", "--key", locked, "--password-file", password) == expected
        assert "--password-file" in refusal("sign", "--key", locked)
        assert "password is wrong" in refusal("sign", "--key", locked, "--password-file", save(b"other", "other"))
    assert "is public" in refusal("sign", "--key", bundle("-passout", "pass:", "-nokeys"))


def test_long_files_cost_little(save, key, pem):
    """They took minutes. The limit is far above what they take now, and only guards against that."""

    def sign_with(piece, tail=b""):
        path = save(piece * ((2**20 - len(tail)) // len(piece)) + tail)
        return in_shell(path.parent, f"ulimit -t 20; modlane rsa sign --key {path.name}", input=MESSAGE)

    damaged = b"-----BEGIN PRIVATE KEY-----\nMAA=\n-----END PRIVATE KEY-----\n"
    for piece in [b"some text\n", b"0", b"\n", b"0\0", b"-----BEGIN ", b"-----BEGIN X-----\n", damaged]:
        assert sign_with(piece).returncode == 2
    for piece in [b"some text\n", certificate(key)]:
        assert sign_with(piece, pem).stdout == rsa("sign", "--key", key)
    assert rsa("sign", "--key", save(damaged * 100 + pem)) == rsa("sign", "--key", key)


def test_files_that_hold_no_rsa_key(tmp_path, save, pem):
    curve = save(openssl("ecparam", "-genkey", "-name", "prime256v1"), "curve")
    for content, cause in [
        (curve.read_bytes(), "not an RSA key"),
        (certificate(curve), "not an RSA key"),
        (certificate(curve) + certificate(save(pem)), "not an RSA key"),
        (b"ssh-ed25519 AAAAC3 me\n", "not an RSA key"),
        (b"ssh-rsa AAAAB3 me\n", "ssh-keygen -e"),
        (b"PuTTY-User-Key-File-3: ssh-rsa\n", "puttygen"),
        (b'{"keys": [{"kty": "RSA"}]}', "JWK"),
        (pem.decode().encode("utf-16"), "UTF-16"),
        (pem[:500], "cut short"),
        (pem.replace(b"\n", b"\\n"), "line breaks"),
        (b"", "no key"),
        (MESSAGE, "no key"),
        (pem + b"\n" * 2**20, "1 MiB"),
    ]:
        assert cause in refusal("sign", "--key", save(content))
    assert "No such file" in refusal("sign", "--key", tmp_path / "absent")
    assert "Is a directory" in refusal("sign", "--key", tmp_path)
    assert "1 MiB" in refusal("sign", "--key", "/dev/zero")


def test_a_pss_key_keeps_its_restrictions(save):
    settings = [
        "rsa_keygen_bits:1024",
        "rsa_pss_keygen_md:sha384",
        "rsa_pss_keygen_mgf1_md:sha256",
        "rsa_pss_keygen_saltlen:40",
    ]
    key = save(
        openssl("genpkey", "-algorithm", "RSA-PSS", *(w for setting in settings for w in ("-pkeyopt", setting))), "key"
    )
    openssl("dgst", "-sha384", "-prverify", key, "-signature", save(rsa("sign", "--key", key)), stdin=MESSAGE)
    signature = save(openssl("dgst", "-sha384", "-sign", key, stdin=MESSAGE))
    assert rsa("verify", "--key", save(certificate(key), "cert"), "--signature", signature, "--hash", "SHA-384")
    assert rsa(
        "verify", "--key", key, "--signature", save(rsa("sign", "--key", key, "--salt-length", 41)), "--salt-length", 41
    )
    for arguments, cause in [
        (("sign", "--padding", "pkcs1"), "PSS signatures alone"),
        (("encrypt",), "PSS signatures alone"),
        (("decrypt", "--padding", "pkcs1"), "PSS signatures alone"),
        (("sign", "--hash", "sha3-384"), "only --hash SHA2-384"),
        (("sign", "--mask-hash", "sha384"), "only --mask-hash SHA2-256"),
        (("verify", "--signature", signature, "--salt-length", 39), "at least 40"),
    ]:
        assert cause in refusal(*arguments, "--key", key)


@needs_vectors
def test_the_public_sample_keys(save, ran):
    table = re.findall(r"^\| `(keys/\S+)` \|.*\| (.*) \|$", (VECTORS / "README.md").read_text(), re.MULTILINE)
    password, read = None, 0
    for name, description in table:
        path = VECTORS / name
        if "OpenSSH" in description or "ssh-rsa" in description or "JWK" in description:
            assert ("JWK" if "JWK" in description else "ssh-keygen") in refusal("sign", "--key", path)
            continue
        given = re.search(r"password `(.*)`", description)
        password = given[1] if given else password if "password" in description else ""
        options = ("--key", path, "--password-file", save(password.encode(), "password"))
        if re.search("public|certificate", description):
            size = 64 if "512-bit" in description else 256
            assert attempt("verify", *options, "--signature", save(bytes(size))).returncode == 1, name
        else:
            signature, form = save(rsa("sign", *options)), path.suffix[1:]
            openssl(
                "dgst",
                "-sha256",
                "-prverify",
                path,
                "-keyform",
                form,
                "-passin",
                f"pass:{password}",
                "-signature",
                signature,
                stdin=MESSAGE,
            )
        read += 1
    assert len(table) == len(list((VECTORS / "keys").iterdir()))
    ran("keys/", f"{read} read, {len(table) - read} refused with the way out")


def test_a_long_input_is_a_stream(tmp_path, key):
    big = tmp_path / "big"
    with big.open("wb") as file:
        file.truncate(2**28 + 1)
    limit = (
        None
        if "asan" in os.environ.get("LD_PRELOAD", "")
        else lambda: resource.setrlimit(resource.RLIMIT_AS, (2**26,) * 2)
    )
    signature = subprocess.check_output([BUILD / "modlane", "rsa", "sign", "--key", key, "--in", big], preexec_fn=limit)
    assert signature == openssl("dgst", "-sha256", "-sign", key, big)


@pytest.mark.parametrize("size", [0, 65536])
def test_inputs_that_end_with_a_block(key, size):
    assert rsa("sign", "--key", key, stdin=bytes(size)) == openssl("dgst", "-sha256", "-sign", key, stdin=bytes(size))


def test_output_files(tmp_path, save, key, pem):
    out, message = save(b"old", "out"), save(MESSAGE, "message")
    assert "decryption failed" in refusal("decrypt", "--key", key, "--out", out, stdin=bytes(256))
    assert "at most 190 bytes" in refusal("encrypt", "--key", key, "--out", out, stdin=bytes(191))
    assert "the file of --key" in refusal("sign", "--key", key, "--out", tmp_path / "." / key.name)
    assert "the file of --in" in refusal("sign", "--key", key, "--in", message, "--signature", message)
    assert (out.read_bytes(), key.read_bytes(), message.read_bytes()) == (b"old", pem, MESSAGE)
    rsa("sign", "--key", key, "--signature", out)
    assert out.read_bytes() == rsa("sign", "--key", key)
    rsa("decrypt", "--key", key, "--out", out, stdin=rsa("encrypt", "--key", key, stdin=b""))
    assert (out.read_bytes(), stat.S_IMODE(out.stat().st_mode)) == (b"", 0o600)
    assert sorted(tmp_path.iterdir()) == [key, message, out]


@pytest.mark.parametrize(
    "arguments",
    [
        "sign --key - --in message --out key.pem < key.pem",
        "sign --key /dev/stdin --in message --out link < key.pem",
        "sign --key key.pem --out message < message",
        "sign --key key.pem --in message >> key.pem",
        "sign --key key.pem --in message --out /dev/stdout >> key.pem",
        "sign --key key.pem --password-file - --in link --out message < message",
        "keygen --password-file message --out new --public-out - >> message",
    ],
)
def test_no_output_lands_on_an_input(tmp_path, save, key, pem, arguments):
    message = save(b"text", "message")
    (tmp_path / "link").symlink_to(key.name)
    done = in_shell(tmp_path, f"modlane rsa {arguments}")
    assert (done.returncode, key.read_bytes(), message.read_bytes()) == (2, pem, b"text")
    assert b"would replace" in done.stderr


@pytest.mark.parametrize(
    "script",
    [
        "echo old > file; chmod 640 file; mkdir a; ln -s ../file a/first; ln -s a/first link; $sign --out link"
        " && test -L link -a -L a/first -a $(stat -c %a file) = 640 && cat file",
        "ln -s absent link; $sign --out link && test -L link && cat absent",
        "$sign --out /dev/stdout | cat",
        "$sign --out /dev/stdout > file && cat file",
        "echo old > file; $sign --out /dev/fd/3 3>> file && tail -c +5 file",
        "mkfifo pipe; $sign --out pipe & cat pipe; test -p pipe",
        "$sign --out >(cat)",
        "$sign --out /dev/null && test -c /dev/null && $sign",
    ],
)
def test_links_and_streams(tmp_path, key, script):
    done = in_shell(tmp_path, f"sign='modlane rsa sign --key key.pem --in key.pem'; {script}")
    assert (done.returncode, done.stdout, done.stderr) == (0, rsa("sign", "--key", key, "--in", key), b"")


def test_outputs_that_cannot_be_written(tmp_path, key):
    (tmp_path / "loop").symlink_to("loop")
    for path, cause in [
        (tmp_path / "loop", "symbolic links"),
        (tmp_path, "not a plain file"),
        ("/dev/fd/99", "Bad file"),
    ]:
        assert cause in refusal("sign", "--key", key, "--out", path)
    assert b"PRIVATE KEY" in rsa("keygen", "--out", "/dev/stdout")


def test_a_signature_in_text_is_invalid_and_explained(save, key):
    done = attempt("verify", "--key", key, "--signature", save(rsa("sign", "--key", key).hex().encode()))
    assert done.returncode == 1
    assert "more than the 256 bytes" in done.stderr


def test_binary_is_not_written_to_a_terminal(key):
    ends = pty.openpty()
    command = [BUILD / "modlane", "rsa", "sign", "--key", key, "--in", key]
    done = subprocess.run(command, stdout=ends[1], stderr=subprocess.PIPE, check=False)
    for end in ends:
        os.close(end)
    assert (done.returncode, b"--out" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "one of keygen"),
        ("frobnicate", "one of keygen"),
        ("sign", "needs --key"),
        ("sign --key KEY message", "too many arguments"),
        ("sign --key KEY --key KEY", "only once"),
        ("sign --key KEY --bits 2048", "takes no --bits"),
        ("sign --key KEY --out a --signature b", "either --out or --signature"),
        ("sign --key -", "both be standard input"),
        ("verify --key KEY", "needs --signature"),
        ("sign --key KEY --padding oaep", "pkcs1 or pss"),
        ("encrypt --key KEY --padding pss", "pkcs1 or oaep"),
        ("sign --key KEY --hash sha257", "no hash of that name"),
        ("sign --key KEY --salt-length 3", "goes with --padding pss"),
        ("sign --key KEY --mask-hash sha1", "goes with --padding pss or oaep"),
        ("sign --key KEY --padding pss --salt-length -1", "count of bytes"),
        ("sign --key KEY --padding pss --salt-length 223", "too short"),
        *(
            (f"keygen --bits {bits}", "even number of bits from 2048 to 16384")
            for bits in (1024, 2049, 16386, -2048, 10**30)
        ),
        ("keygen --bits 2k", "takes a number"),
        ("keygen --password-file /dev/null", "is empty"),
    ],
)
def test_bad_arguments(key, arguments, cause):
    assert cause in refusal(*(key if word == "KEY" else word for word in arguments.split()))
