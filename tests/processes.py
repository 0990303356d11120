"""Runs the command beside a test. Time-outs only turn a hang into a failure."""

import os
import signal
import subprocess
import threading
from contextlib import contextmanager
from queue import SimpleQueue
from subprocess import PIPE

from support import COMMAND


def usual_handlers():
    """For a child. A background job inherits Ctrl-C ignored, and one under nohup SIGHUP."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def start(*arguments, delay=None, **options):
    """`delay` replaces the seconds before a progress bar shows, and between its changes."""
    script = f"from fastsolitario.cli import progress as p; p.DELAY = p.PACE = {delay}\n"
    script += "import fastsolitario.__main__"
    command = COMMAND if delay is None else [COMMAND[0], "-c", script]
    options = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, **options}
    if os.name == "posix":
        options["preexec_fn"] = usual_handlers
    with subprocess.Popen([*command, *map(str, arguments)], bufsize=0, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def expect(file, wanted):
    """Reads until `wanted` has come, and returns all that did."""

    def read():
        seen = b""
        while wanted not in seen and (more := os.read(file.fileno(), 1 << 16)):
            seen += more
        reply.put(seen)

    reply = SimpleQueue()
    threading.Thread(target=read, daemon=True).start()  # Windows cannot `select` a pipe
    seen = reply.get(timeout=60)
    assert wanted in seen, f"no {wanted} in {seen[-200:]}"
    return seen
