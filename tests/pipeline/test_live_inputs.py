"""Pipes, and files that change while they are read."""

import os
import zlib
from subprocess import DEVNULL
from types import SimpleNamespace

import pytest
from processes import expect, start
from support import SAMPLE, SAMPLE_OUT, WIN, Endless, posix

import fastsolitario as fs
from fastsolitario.cli import main


@pytest.mark.parametrize("threads", [1, 4])
def test_verdicts_keep_up_with_a_slow_pipe(threads, backend):
    with start("-j", threads, "--backend", backend) as process:
        for text in (WIN + WIN[:9], WIN[9:], WIN * 999 + b"0\n"):
            process.stdin.write(text)
            expect(process.stdout, b"GANA\n" * max(text.count(WIN), 1))
        process.stdin.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    ("options", "start_of_text", "good", "bad"),
    [
        ([], b"", WIN, WIN.replace(b"7", b"8")),
        (["--column=deal"], b"id,deal\n", b"7," + WIN[2:], b"7,\n"),
    ],
    ids=["text", "table"],
)
def test_bad_deals_keep_up_too(options, start_of_text, good, bad, backend, tmp_path):
    with start("--rejects", tmp_path / "r.csv", "--backend", backend, *options) as process:
        process.stdin.write(start_of_text)
        for text, answer in [(good, b"GANA\n"), (bad, b"ERROR\n")] * 2:
            process.stdin.write(text)
            assert expect(process.stdout, answer) == answer


def test_verdicts_keep_up_with_a_slow_archive():
    packer = zlib.compressobj(wbits=31)
    with start("-j", 4) as process:
        for _ in range(2):
            process.stdin.write(packer.compress(WIN * 999) + packer.flush(zlib.Z_SYNC_FLUSH))
            expect(process.stdout, b"GANA\n" * 999)


def test_a_fault_does_not_wait_for_more_input():
    with start("-j", 4, stdout=DEVNULL) as process:
        process.stdin.write(WIN * 999 + b"1\n8 ")
        assert process.wait(30) == 1


@posix
def test_fifo_and_process_substitution(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    reader, writer = os.pipe()
    os.write(writer, SAMPLE)
    os.close(writer)
    with start(fifo, f"/dev/fd/{reader}", pass_fds=[reader]) as process:
        fifo.write_bytes(SAMPLE)
        assert process.communicate(timeout=30) == (SAMPLE_OUT * 2, b"")
    os.close(reader)


@posix
def test_non_blocking_input():
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with start(stdin=reader) as process, open(writer, "wb", buffering=0) as sink:
        for _ in range(2):
            sink.write(WIN)
            expect(process.stdout, b"GANA\n")
    os.close(reader)


@posix
def test_non_blocking_output(large):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with start(large, stdout=writer) as process, open(reader, "rb") as source:
        os.close(writer)
        assert (source.read().count(b"\n"), process.wait(30)) == (200_000, 0)


@pytest.mark.parametrize("command", ["judge", "generate"])
def test_closed_pipe_ends_the_run_quietly(command, large):
    words = [large.name] * 999 if command == "judge" else [10**15]
    with start(command, *words, cwd=large.parent) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


def test_closed_pipe_leaves_the_exit_code_of_a_report():
    with start("validate") as process:
        process.stdout.close()
        process.stdin.write(b"5\n")
        process.stdin.close()
        assert (process.wait(30), process.stderr.read()) == (1, b"")


def test_reading_never_gets_far_ahead_of_writing(monkeypatch):
    def write(verdicts):
        nonlocal written
        ahead.append((1 << 30) - source.left - written)
        written += verdicts.count(b"\n") * len(WIN)
        if written > 1 << 27:
            raise BrokenPipeError

    source, written, ahead = Endless(b"", WIN, limit=1 << 30), 0, []
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=source))
    monkeypatch.setattr("fastsolitario.files.outputs.write_stdout", write)
    assert main(["-j4"]) == 0
    assert 0 < max(ahead) < 1 << 26


@pytest.mark.parametrize("threads", [1, 2])
def test_a_file_that_shrinks_is_an_error(threads, large, tmp_path):
    path = tmp_path / "copy"
    path.write_bytes(large.read_bytes())
    batches = fs.iter_verdicts(path, backend="python", threads=threads)
    next(batches)
    os.truncate(path, large.read_bytes().index(b"\n4\n", 1 << 21) + 1)
    with pytest.raises(OSError, match="shrank"):
        list(batches)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("change", ["grows", "is touched"])
def test_a_file_that_changes_is_an_error(change, threads, large, tmp_path):
    path = tmp_path / "copy"
    path.write_bytes(large.read_bytes())
    batches = fs.iter_verdicts(path, threads=threads)
    next(batches)
    if change == "grows":
        with path.open("ab") as file:
            file.write(b"\n")
    else:
        os.utime(path, (0, 0))
    with pytest.raises(OSError, match="changed"):
        list(batches)
