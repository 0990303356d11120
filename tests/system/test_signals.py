"""Signals and terminals."""

import os
import signal
import subprocess

import pytest
from processes import expect, start, usual_handlers
from support import COMMAND, WIN

if os.name != "posix":
    pytest.skip("needs POSIX signals and terminals", allow_module_level=True)


@pytest.fixture
def terminal():
    ours, theirs = os.openpty()
    with open(ours, "r+b", buffering=0) as screen, open(theirs, "r+b", buffering=0) as device:
        yield screen, device


def test_a_terminal_is_not_read_past_the_zero(terminal):
    screen, device = terminal
    with start(stdin=device) as process:
        expect(process.stderr, b"see --help\n")  # the end of the line that says what to type
        screen.write(WIN)
        expect(process.stdout, b"GANA\n")
        screen.write(b"0\nnext command\n")
        assert (process.wait(30), process.stderr.read()) == (0, b"")
    expect(device, b"next command")


def test_ctrl_c_while_waiting_for_input():
    with start() as process:
        process.stdin.write(WIN)
        expect(process.stdout, b"GANA")
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_temporary_file(number, tmp_path):
    with start("-o", tmp_path / "out") as process:
        process.stdin.write(WIN * 50_000)  # more than a pipe holds, so the run has begun
        assert os.listdir(tmp_path)
        process.send_signal(number)
        assert process.wait(30) == 128 + number
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("flags", "delay", "shown"), [([], 0, True), (["-q"], 0, False), ([], 1e9, False)]
)
def test_progress_bar(flags, delay, shown, terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, device = terminal
    with start(*flags, stdout=subprocess.DEVNULL, stderr=device, delay=delay) as process:
        process.communicate(WIN + b"0", timeout=60)
    assert process.returncode == 0
    device.write(b"end")
    assert (b"<stdin>" in expect(screen, b"end")) == shown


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
        *(("pool.submit", number) for number in (signal.SIGINT, signal.SIGHUP)),
    ],
)
def test_a_signal_at_an_awkward_moment(moment, number, large, tmp_path):
    words = [moment, int(number), "-j", 2, large, "-o", tmp_path / "out"]
    command = [COMMAND[0], "-c", AT_A_MOMENT, *map(str, words)]
    result = subprocess.run(command, capture_output=True, timeout=60, preexec_fn=usual_handlers)
    assert (result.returncode, result.stderr, os.listdir(tmp_path)) == (128 + number, b"", [])


def test_ctrl_c_while_counting():
    command = [COMMAND[0], "-c", AT_A_MOMENT, "pool.submit", str(int(signal.SIGINT)), "odds", "-j2"]
    result = subprocess.run(command, capture_output=True, timeout=60, preexec_fn=usual_handlers)
    assert (result.returncode, result.stderr, b"\n    4 " in result.stdout) == (130, b"", False)


def test_one_bar_covers_every_file(terminal, monkeypatch, tmp_path):
    monkeypatch.setenv("TERM", "xterm")
    screen, device = terminal
    for number in range(300):
        (tmp_path / f"{number}.in").write_bytes((WIN * 2222 + b"0").ljust(100_000))
    with start(tmp_path, stderr=device, stdout=subprocess.DEVNULL, delay=0):
        shown = expect(screen, b"/30.0 MB")
    assert (b"300 files" in shown, b".in" in shown) == (True, False)


def test_progress_and_ctrl_c_while_simulating(terminal, monkeypatch, tmp_path):
    monkeypatch.setenv("TERM", "xterm")
    screen, device = terminal
    with (
        open(tmp_path / "out", "wb") as out,
        start("stats", "--random", 10**15, stdout=out, stderr=device) as process,
    ):
        expect(screen, b"/1,000,000,000,000,000")
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), (tmp_path / "out").read_bytes()) == (130, b"")
