"""Pipes, terminals, signals, and files that change. Time-outs only turn a hang into a failure."""

import os
import select
import signal
import subprocess
import time
import zlib
from contextlib import contextmanager
from subprocess import PIPE

import pytest
from support import COMMAND, SAMPLE, SAMPLE_OUT, WIN

import fastsolitario as fs

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


@contextmanager
def start(*arguments, **options):
    def allow_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored

    options = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, **options}
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(command, bufsize=0, preexec_fn=allow_ctrl_c, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def expect(file, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([file], [], [], 30)[0], f"no {wanted} in {seen[-200:]}"
        seen += (more := os.read(file.fileno(), 1 << 16))
        assert more, f"no {wanted} in {seen[-200:]}"
    return seen


@pytest.fixture
def terminal():
    ours, theirs = os.openpty()
    with open(ours, "r+b", buffering=0) as screen, open(theirs, "r+b", buffering=0) as device:
        yield screen, device


@pytest.mark.parametrize("threads", [1, 4])
def test_verdicts_keep_up_with_a_slow_pipe(threads, backend):
    with start("-j", threads, "--backend", backend) as process:
        for text in (WIN + WIN[:9], WIN[9:], WIN * 999 + b"0\n"):
            process.stdin.write(text)
            expect(process.stdout, b"GANA\n" * max(text.count(WIN), 1))
        process.stdin.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


def test_verdicts_keep_up_with_a_slow_archive():
    packer = zlib.compressobj(wbits=31)
    with start("-j", 4) as process:
        for _ in range(2):
            process.stdin.write(packer.compress(WIN * 999) + packer.flush(zlib.Z_SYNC_FLUSH))
            expect(process.stdout, b"GANA\n" * 999)


def test_a_fault_does_not_wait_for_more_input():
    with start("-j", 4) as process:
        process.stdin.write(WIN * 999 + b"1\n8 ")
        assert process.wait(30) == 1


def test_a_terminal_is_not_read_past_the_zero(terminal):
    screen, device = terminal
    with start(stdin=device) as process:
        screen.write(WIN)
        expect(process.stdout, b"GANA\n")
        screen.write(b"0\nnext command\n")
        assert (process.wait(30), process.stderr.read()) == (0, b"")
    expect(device, b"next command")


def test_fifo_and_process_substitution(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    reader, writer = os.pipe()
    os.write(writer, SAMPLE)
    os.close(writer)
    with start(fifo, f"/dev/fd/{reader}", pass_fds=[reader]) as process:
        fifo.write_bytes(SAMPLE)
        assert process.communicate(timeout=30) == (SAMPLE_OUT * 2, b"")
    os.close(reader)


def test_non_blocking_input():
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with start(stdin=reader) as process, open(writer, "wb", buffering=0) as sink:
        for _ in range(2):
            sink.write(WIN)
            expect(process.stdout, b"GANA\n")
    os.close(reader)


def test_non_blocking_output(large):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with start(large, stdout=writer) as process, open(reader, "rb") as source:
        os.close(writer)
        assert (source.read().count(b"\n"), process.wait(30)) == (200_000, 0)


@pytest.mark.parametrize("command", ["judge", "generate"])
def test_closed_pipe_ends_the_run_quietly(command, large):
    with start(command, *([large] * 999 if command == "judge" else [10**15])) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


def test_ctrl_c_while_waiting_for_input():
    with start() as process:
        process.stdin.write(WIN)
        expect(process.stdout, b"GANA")
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


def test_ctrl_c_while_counting():
    with start("odds") as process:
        expect(process.stdout, b"\n    3 ")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert b"\n    4 " not in process.stdout.read()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_temporary_file(number, tmp_path):
    with start("-o", tmp_path / "out") as process:
        process.stdin.write(WIN * 50_000)  # more than a pipe holds, so the run has begun
        assert os.listdir(tmp_path)
        process.send_signal(number)
        assert process.wait(30) == 128 + number
    assert os.listdir(tmp_path) == []


def test_a_slow_consumer_stops_the_reading():
    with start("-j", 4) as process:
        os.set_blocking(process.stdin.fileno(), False)
        text, sent = WIN * 1000, 0
        while select.select([], [process.stdin], [], 2)[1]:
            sent += process.stdin.write(text[sent % len(text) :]) or 0
            assert sent < 1 << 25
        assert process.poll() is None


@pytest.mark.parametrize("threads", [1, 2])
def test_a_file_that_shrinks_is_an_error(threads, large, tmp_path):
    path = tmp_path / "copy"
    path.write_bytes(large.read_bytes())
    batches = fs.iter_verdicts(path, backend="python", threads=threads)
    next(batches)
    os.truncate(path, large.read_bytes().index(b"\n4\n", 1 << 21) + 1)
    with pytest.raises(OSError, match="shrank"):
        list(batches)


def test_a_file_that_grows_is_read_to_its_end(large, tmp_path):
    path = tmp_path / "copy"
    path.write_bytes(large.read_bytes()[:-2])
    batches = fs.iter_verdicts(path, threads=1)
    first = next(batches)
    with path.open("ab") as file:
        file.write(SAMPLE)
    assert len(first) + sum(map(len, batches)) == 200_003


@pytest.mark.parametrize(
    ("flags", "waits", "shown"), [([], 1, True), (["-q"], 1, False), ([], 0, False)]
)
def test_progress_bar(flags, waits, shown, terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, device = terminal
    with start(*flags, stderr=device) as process:
        process.stdin.write(WIN + (b"" if waits else b"0"))
        expect(process.stdout, b"GANA")
        if waits:
            time.sleep(0.6)
            process.stdin.write(b"0")
        process.stdin.close()
        assert process.wait(30) == 0
    device.write(b"end")
    assert (b"<stdin>" in expect(screen, b"end")) == shown


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_brings_the_cursor_back(number, terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, device = terminal
    with start(stderr=device) as process:
        process.stdin.write(WIN)
        expect(process.stdout, b"GANA")
        time.sleep(0.6)
        process.stdin.write(WIN)
        expect(screen, b"\x1b[?25l")
        process.send_signal(number)
        assert process.wait(30) == 128 + number
    expect(screen, b"\x1b[?25h")


# Sends the signal when a function is entered whose "module.name" matches, or when that module is
# looked for; from a finaliser, which drops exceptions.
AT_A_MOMENT = """
import re, runpy, signal, sys, _thread
moment, number = sys.argv.pop(1), int(sys.argv.pop(1))

class Finaliser:
    def __del__(self):
        signal.raise_signal(number)

def watch(frame, event, _):
    name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"
    if re.search(moment, f"{name} {frame.f_locals.get('name')}"):
        sys.setprofile(None)
        Finaliser()

sys.setprofile(watch)
runpy.run_module("fastsolitario")
"""


@pytest.mark.parametrize(
    ("moment", "number"),
    [
        ("_find_and_load .*native.scalar", signal.SIGINT),
        ("_find_and_load .*backend.results", signal.SIGINT),
        ("argparse.parse_known_args", signal.SIGINT),
        *(("threading.wait", number) for number in (signal.SIGINT, signal.SIGTERM)),
        *(("threads.submit", number) for number in (signal.SIGINT, signal.SIGHUP)),
    ],
)
def test_a_signal_at_an_awkward_moment(moment, number, large, tmp_path):
    def usual_handlers():
        for each in (signal.SIGINT, signal.SIGHUP):
            signal.signal(each, signal.SIG_DFL)

    words = [moment, int(number), "-j", 2, large, "-o", tmp_path / "out"]
    command = [COMMAND[0], "-c", AT_A_MOMENT, *map(str, words)]
    result = subprocess.run(command, capture_output=True, timeout=60, preexec_fn=usual_handlers)
    assert (result.returncode, result.stderr, os.listdir(tmp_path)) == (128 + number, b"", [])


def test_progress_and_ctrl_c_while_simulating(terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, device = terminal
    with start("stats", "--random", 10**15, stderr=device) as process:
        expect(screen, b"/1000000000000000")
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stdout.read()) == (130, b"")
