"""An interactive shell in a pseudo-terminal, and what its screen shows.

Every wait is for something on the screen. The time-out only turns a hang into a failure.
"""

import os
import select
import shlex
import signal
import sys
import time
from contextlib import contextmanager, suppress
from subprocess import Popen, TimeoutExpired

import pytest

if os.name != "posix":
    pytest.skip("needs a POSIX terminal", allow_module_level=True)

import fcntl
import termios

import pyte

ROWS = 60
COLUMNS = 80
PATIENCE = 25  # seconds
PROMPT = "ready>"
SHELLS = {"bash": ["bash", "--norc", "--noprofile", "-i"], "zsh": ["zsh", "-f", "-i"]}
CTRL_C = "\x03"
CTRL_D = "\x04"
CTRL_Z = "\x1a"

# The command, with a bar that shows at once and changes at every step.
LAUNCHER = """\
from fastsolitario.cli import progress
progress.DELAY = progress.PACE = 0
import fastsolitario.__main__
"""


class Terminal:
    """written: every byte that the programs have written to it."""

    def __init__(self, descriptor):
        self._descriptor = descriptor
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self.screen)
        self.written = b""

    def type(self, keys):
        os.write(self._descriptor, keys.encode())

    def lines(self):
        """The lines of the screen that are not empty."""
        return [line.rstrip() for line in self.screen.display if line.strip()]

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            left = max(deadline - time.monotonic(), 0)
            assert left, "\n".join(self.lines())
            if select.select([self._descriptor], [], [], left)[0]:
                more = os.read(self._descriptor, 1 << 16)
                self.written += more
                self._stream.feed(more)

    def wait_for(self, text):
        self.wait_until(lambda: any(text in line for line in self.lines()))

    def wait_for_prompt(self):
        """Waits for a prompt with nothing typed, below the line of a command."""
        self.wait_until(lambda: self.lines()[1:][-1:] == [PROMPT])

    def wait_until_done(self):
        """Waits for a prompt, which may follow the echo of an unfinished line."""
        self.wait_until(lambda: self.lines()[-1].endswith(PROMPT) and len(self.lines()) > 1)

    def clear(self):
        """Drops whatever has been typed, and leaves only a prompt on the screen."""
        self.type("\x15\x0c")  # Ctrl-U and Ctrl-L
        self.wait_until(lambda: self.lines() == [PROMPT])
        self.written = b""

    def start(self, command):
        """Enters a command on an empty screen."""
        self.clear()
        self.type(f"{command}\n")

    def run(self, command):
        """Returns the lines that a command leaves. It must fit on one line."""
        self.start(command)
        self.wait_for_prompt()
        return self.lines()[1:-1]


@contextmanager
def open_terminal(shell, folder):
    """Gives a terminal whose shell works in the folder, and has `fastsolitario` on its path."""
    programs = folder / ".bin"
    programs.mkdir()
    launch = shlex.join([sys.executable, "-c", LAUNCHER])
    (programs / "fastsolitario").write_text(f'#!/bin/sh\nexec {launch} "$@"\n')
    (programs / "fastsolitario").chmod(0o755)
    variables = {
        "HOME": str(folder),
        "INPUTRC": os.devnull,
        "LC_ALL": "C.UTF-8",
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "PS1": f"{PROMPT} ",
        "TERM": "xterm",
    }
    # A build with sanitizers needs its settings too. An EDITOR could give zsh the keys of vi.
    unwanted = ("EDITOR", "VISUAL", "COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "PROMPT_COMMAND")
    kept = {name: value for name, value in os.environ.items() if name not in unwanted}
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with Popen(
        SHELLS[shell], cwd=folder, env=kept | variables, preexec_fn=_log_in, **streams
    ) as process:
        os.close(theirs)
        try:
            terminal = Terminal(ours)
            terminal.wait_for(PROMPT)
            yield terminal
        finally:
            os.close(ours)  # the shell hangs up on its jobs
            with suppress(TimeoutExpired):
                process.wait(PATIENCE)
            process.kill()


def _log_in():
    """Gives a child a session of its own on its terminal, and the usual handlers of signals."""
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP):
        signal.signal(number, signal.SIG_DFL)
