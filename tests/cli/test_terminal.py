"""The progress bar under an interactive shell, by what is on the screen."""

import os
import re
import signal

import pytest
from support import WIN
from terminals import CTRL_C, CTRL_Z, open_terminal

pytestmark = pytest.mark.needs("bash")

BAR = "━"
ENDLESS = "fastsolitario stats --random 1e15 -j1"


@pytest.fixture
def terminal(tmp_path):
    (tmp_path / "a.in").write_bytes(WIN + b"0\n")
    with open_terminal("bash", tmp_path) as terminal:
        yield terminal


def has_drawn(terminal):
    return BAR.encode() in terminal.written


def bars(terminal):
    return [line for line in terminal.lines() if BAR in line]


@pytest.mark.parametrize(
    ("command", "screen", "has_bar"),
    [
        ("a.in > out", [], True),
        ("a.in -o out", [], True),
        ("a.in -o /dev/null", [], True),
        ("validate a.in", ["a.in: valid, 1 deal"], True),
        ("a.in -q > out", [], False),
        ("a.in", ["GANA"], False),
        ("a.in -o -", ["GANA"], False),
        ("a.in -o /dev/tty", ["GANA"], False),
        ("a.in -o >(cat); wait $!", ["GANA"], False),
        ("a.in --details | grep -o 1,1,GANA", ["1,1,GANA"], False),
        ("validate a.in | cat", ["a.in: valid, 1 deal"], False),
        ("odds --suits 1 | grep -c suits", ["1"], False),
        ("generate 1 --only gana | fastsolitario", ["GANA"], False),
    ],
)
def test_the_bar_shows_only_where_nothing_can_tear_it(command, screen, has_bar, terminal):
    assert (terminal.run(f"fastsolitario {command}"), has_drawn(terminal)) == (screen, has_bar)


@pytest.mark.parametrize("command", ["stats --random 1e15", "generate 1e15 -o /dev/null"])
def test_the_count_has_a_unit(command, terminal):
    terminal.start(f"fastsolitario {command} -j1")
    count = re.compile(r" [\d,]+/1,000,000,000,000,000 deals ")
    terminal.wait_until(lambda: any(map(count.search, bars(terminal))))
    terminal.type(CTRL_C)
    terminal.wait_until_done()
    assert bars(terminal) == []


def test_a_dumb_terminal_has_no_bar(terminal):
    assert (terminal.run("TERM=dumb fastsolitario a.in > out"), has_drawn(terminal)) == ([], False)


@pytest.mark.parametrize("inputs", ["", "a.in -"])
def test_typed_deals_are_not_covered(inputs, terminal):
    terminal.start(f"fastsolitario {inputs} > out")
    terminal.wait_for("--help")  # which ends the request to type
    terminal.type(f"{WIN.decode()}0\n")
    terminal.wait_for_prompt()
    assert terminal.lines()[-4:-1] == [*WIN.decode().splitlines(), "0"]
    assert not has_drawn(terminal)


def test_a_warning_has_a_line_of_its_own(terminal, tmp_path):
    (tmp_path / "b.in").write_bytes(WIN)
    screen = terminal.run("fastsolitario a.in b.in a.in > out")
    assert terminal.written.index(BAR.encode()) < terminal.written.index(b"warning")
    assert screen[0].startswith("fastsolitario: warning: b.in")
    assert screen == terminal.run("fastsolitario a.in b.in a.in 2>&1 > out | cat")


@pytest.mark.parametrize(
    "shell", [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("bash", "zsh")]
)
def test_ctrl_z_then_fg_then_ctrl_c(shell, tmp_path):
    with open_terminal(shell, tmp_path) as terminal:
        command = ENDLESS
        for key in (CTRL_Z, CTRL_Z, CTRL_C):
            terminal.start(command)
            terminal.wait_for(BAR)
            terminal.type(key)
            terminal.wait_for_prompt()
            assert (bars(terminal), terminal.screen.cursor.hidden) == ([], False)
            command = "fg"
        assert terminal.run("echo $?") == ["130"]


@pytest.mark.parametrize("is_stopped_first", [True, False])
def test_a_job_in_the_background_leaves_the_screen_alone(is_stopped_first, terminal, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    with open(tmp_path / "fifo", "r+b", buffering=0) as fifo:
        fifo.write(WIN)
        if is_stopped_first:
            terminal.start("fastsolitario < fifo > out")
            terminal.wait_for(BAR)
            terminal.type(CTRL_Z)
            terminal.wait_for_prompt()
            terminal.run("bg")
        else:
            terminal.run("fastsolitario < fifo > out &")
        terminal.start("echo -n waiting; wait; echo")
        terminal.wait_until(lambda: "waiting" in terminal.lines())
        fifo.write(WIN + b"0\n")
    terminal.wait_for_prompt()
    assert terminal.lines()[1].startswith("waiting")
    assert (has_drawn(terminal), (tmp_path / "out").read_text()) == (False, "GANA\nGANA\n")


@pytest.mark.parametrize(
    ("name", "erases"),
    [("SIGTERM", True), ("SIGHUP", True), ("SIGKILL", False), ("SIGSTOP", False)],
)
def test_a_signal_leaves_a_cursor(name, erases, terminal):
    terminal.start(f"sh -c 'echo $$; exec {ENDLESS}'")
    terminal.wait_for(BAR)
    os.kill(int(terminal.lines()[1]), getattr(signal, name))
    terminal.wait_for_prompt()
    assert (not bars(terminal), terminal.screen.cursor.hidden) == (erases, False)


def test_the_widest_bar_leaves_room_for_the_echo_of_ctrl_c(terminal, tmp_path):
    name = "a-name-that-is-longer-than-a-label"
    os.mkfifo(tmp_path / name)
    with open(tmp_path / name, "r+b", buffering=0) as fifo:
        fifo.write(WIN)
        terminal.start(f"fastsolitario {name} > out")
        terminal.wait_for(BAR)
        terminal.type(CTRL_C)
        terminal.wait_until_done()
    assert bars(terminal) == []
