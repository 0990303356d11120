"""What `-o` does to the file that it names, and what it refuses to do."""

import errno
import os
import stat
import zipfile

import pytest
from support import BAD, GOOD, SAMPLE, SAMPLE_OUT, posix, run

from fastsolitario.cli import main
from fastsolitario.files import saving


def test_output_is_replaced_only_on_success(tmp_path):
    out = tmp_path / "out"
    assert run(BAD, "-o", out).returncode == 1
    assert os.listdir(tmp_path) == []
    out.write_bytes(b"old")
    assert (run(BAD, "-o", out).returncode, out.read_bytes()) == (1, b"old")
    assert (run(GOOD, "-o", out).stdout, out.read_bytes()) == (b"", SAMPLE_OUT)
    assert os.listdir(tmp_path) == ["out"]


@posix
def test_output_keeps_links_modes_and_devices(tmp_path):
    out, link = tmp_path / "out", tmp_path / "link"
    out.touch(0o600)
    link.symlink_to(out)
    run(GOOD, "-o", link)
    assert (out.read_bytes(), stat.S_IMODE(out.stat().st_mode)) == (SAMPLE_OUT, 0o600)
    assert link.is_symlink()
    assert run(GOOD, "-o", "/dev/stdout").stdout == SAMPLE_OUT


@posix
def test_output_may_not_be_the_input(tmp_path):
    path, link = tmp_path / "in", tmp_path / "link"
    path.write_bytes(SAMPLE)
    link.hardlink_to(path)
    with path.open("rb") as reading, path.open("ab") as appending:
        tries = run(path, "-o", link), run("-o", path, stdin=reading), run(path, stdout=appending)
    assert [(r.returncode, b"its own input" in r.stderr) for r in tries] == [(2, True)] * 3
    assert path.read_bytes() == SAMPLE


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_full_disk():
    with open("/dev/full", "wb") as full:
        for result in (run(GOOD, stdout=full), run(GOOD, "-o", "/dev/full")):
            assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
            assert b"No space left" in result.stderr


@posix
def test_failed_write_leaves_nothing(large, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    assert run(large, "-o", tmp_path / "out", preexec_fn=limit).returncode == 2
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("given", "out"),
    [
        ("file://{}/a.in", "a.in"),
        ("file://a.in", "a.in"),
        ("file://localhost{url_path}/%61.in", "a.in"),
        ("zip://a.in::file://{}/%61.zip", "a.zip"),
        ("local://a.in", "a.in"),
        ("simplecache::file://{}/a.in", "a.in"),
        ("zip://a.in::a.zip", "a.zip"),
        (".", "a.in"),
    ],
)
def test_no_name_hides_an_input(given, out, tmp_path):
    (tmp_path / "a.in").write_bytes(SAMPLE)
    if out == "a.zip":
        with zipfile.ZipFile(tmp_path / out, "w") as archive:
            archive.writestr("a.in", SAMPLE)
    given = given.format(tmp_path, url_path=tmp_path.as_uri().removeprefix("file://"))
    before = (tmp_path / out).read_bytes()
    assert run(given, cwd=tmp_path).stdout == SAMPLE_OUT
    (tmp_path / "out").hardlink_to(tmp_path / out)  # a name that promises no format
    result = run(given, "-o", "out", cwd=tmp_path)
    assert (result.returncode, (tmp_path / out).read_bytes()) == (2, before)
    assert b"its own input" in result.stderr


@posix
@pytest.mark.parametrize("name", ["/dev/fd/{}", "/dev/stderr", "link", "/proc/{1}/fd/{0}"])
def test_a_descriptor_is_written_through(name, tmp_path):
    with open(tmp_path / "log", "ab", buffering=0) as log:
        log.write(b"before\n")
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        options = {"pass_fds": [log.fileno()], "stderr": log, "cwd": tmp_path}
        assert run(GOOD, "-o", name.format(log.fileno(), os.getpid()), **options).returncode == 0
        log.write(b"after\n")
    assert (tmp_path / "log").read_bytes() == b"before\n" + SAMPLE_OUT + b"after\n"


@posix
@pytest.mark.parametrize("may_give_away", [True, False])
def test_output_keeps_its_owner(may_give_away, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    (out := tmp_path / "out").touch()
    if os.getuid() == 0:
        os.chown(out, 1234, 5678)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    before = out.stat()
    assert main([str(GOOD), "-o", str(out)]) == 0
    assert (out.read_bytes(), out.stat()[4:6]) == (SAMPLE_OUT, (before.st_uid, before.st_gid))
    assert (out.stat().st_ino != before.st_ino, os.listdir(tmp_path)) == (may_give_away, ["out"])


@posix
def test_output_keeps_its_other_names(tmp_path):
    (out := tmp_path / "out").write_bytes(b"old")
    (other := tmp_path / "other").hardlink_to(out)
    assert (run(BAD, "-o", out).returncode, other.read_bytes()) == (1, b"old")
    assert (run(GOOD, "-o", out).returncode, other.read_bytes()) == (0, SAMPLE_OUT)


@posix
@pytest.mark.parametrize("room", [0, 5])
def test_a_full_disk_spoils_no_file_with_other_names(room, tmp_path, monkeypatch, capsys):
    def write_all(file, name, data):
        if os.fstat(file.fileno()).st_nlink > 1 and file.tell() + len(data) > 3:
            file.write(data[: max(3 + room - file.tell(), 0)])
            raise OSError(errno.ENOSPC, "No space left on device")
        file.write(data)

    (out := tmp_path / "out").write_bytes(b"old")
    (tmp_path / "other").hardlink_to(out)
    monkeypatch.setattr(saving, "write_all", write_all)
    assert (main([str(GOOD), "-o", str(out)]), out.read_bytes()) == (2, b"old")
    kept = capsys.readouterr().err.partition("the whole output is kept in ")[2].strip()
    assert (tmp_path / kept).read_bytes() == SAMPLE_OUT


@pytest.mark.parametrize("old", [b"", b"longer" * 9])
@pytest.mark.parametrize("obstacle", ["a mount", "a read-only folder"])
def test_a_file_that_can_only_be_written_over(obstacle, old, tmp_path, monkeypatch):
    def busy(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    (out := tmp_path / "out").write_bytes(old)
    if obstacle == "a mount":
        monkeypatch.setattr(os, "replace", busy)
    else:  # root could write there whatever its mode
        monkeypatch.setattr(os, "access", lambda path, _: not os.path.isdir(path))
    before = out.stat().st_ino
    assert (main([str(BAD), "-o", str(out)]), out.read_bytes()) == (1, old)
    assert (main([str(GOOD), "-o", str(out)]), out.read_bytes()) == (0, SAMPLE_OUT)
    assert (out.stat().st_ino, os.listdir(tmp_path)) == (before, ["out"])
