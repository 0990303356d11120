"""What a graded program can reach, and what is left of it afterwards."""

import os
import signal
import socket
import sys
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
from processes import start
from support import wait_until

from fastsolitario.teaching.sandbox import Command, Limits, open_sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")

LIMITS = Limits(seconds=20, memory=256 << 20)
PYTHON = os.path.realpath(sys.executable)


def python(script, *readable):
    return Command([PYTHON, "-c", script], [Path(sys.base_prefix), *readable])


def running(mark):
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if mark.encode() in file.read_bytes():
                found.append(file)
    return set(found)


@pytest.fixture(params=["confined", "unconfined"])
def way(request, require):
    if request.param == "confined":
        require("bwrap")
    return request.param


@pytest.mark.needs("bwrap")
def test_confinement(tmp_path):
    shared = f"/dev/shm/{uuid.uuid4().hex}"  # of which each run has its own
    (tmp_path / "tools").mkdir()
    for secret in ("answers", "tools/answers"):
        (tmp_path / secret).write_text("GANA")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        open_sandbox([tmp_path / "tools/answers"]) as sandbox,
    ):
        for script, works in [
            ("open('mine', 'w').write('x')", True),
            ("open('mine')", False),
            (f"open('{shared}', 'w').write('x')", True),
            (f"open('{shared}')", False),
            (f"open('{tmp_path}/answers')", False),
            (f"assert open('{tmp_path}/tools/answers').read()", False),
            *(
                (f"open('{folder}/new', 'w')", False)
                for folder in (tmp_path / "tools", "..", "/dev")
            ),
            (f"import socket; socket.create_connection({server.getsockname()})", False),
            ("import os; os.environ['PYTEST_CURRENT_TEST']", False),
        ]:
            assert (sandbox.run(python(script, tmp_path / "tools"), LIMITS).code == 0) == works, (
                script
            )
    assert not sandbox.root.exists()
    assert not os.path.exists(shared)


@pytest.mark.parametrize(
    ("script", "exceeded"),
    [
        ("import os, time; os.close(1); os.close(2); time.sleep(99)", "time"),
        ("while True: pass", "time"),
        (
            "import os\nwhile True: os.waitpid(os.fork() or (sum(range(10**6)), os._exit(0)), 0)",
            "time",
        ),
        (
            "import ctypes, os, time\nfor _ in range(300): "
            "os.write(ctypes.CDLL(None).memfd_create(b'm', 0), bytes(1 << 20))\ntime.sleep(99)",
            "memory",
        ),
        ("while True: print('x' * 999)", "output"),
        ("import sys; sys.stderr.write('x' * 20_000_000)", None),
        ("import os, time; os.fork(), os.fork(); x = b'x' * (100 << 20); time.sleep(99)", "memory"),
        ("import os; os.execl('/bin/sh', 'sh', '-c', 'sleep 99 & ' * 80 + 'wait')", "processes"),
    ],
)
def test_limits(script, exceeded, way):
    with open_sandbox([], confines=way == "confined") as sandbox:
        result = sandbox.run(
            python(script), LIMITS._replace(seconds=0.2 if exceeded == "time" else 20)
        )
    assert result.exceeded == exceeded
    assert len(result.errors) < 100_000


def test_no_process_outlives_a_run(way):
    mark = uuid.uuid4().hex
    script = (
        f"import os, time\nif not os.fork(): os.setsid(); os.chdir('/'); time.sleep(99) # {mark}"
    )
    with open_sandbox([], confines=way == "confined") as sandbox:
        result = sandbox.run(python(script), LIMITS)
        assert (result.code, result.exceeded) == (0, None)
        wait_until(lambda: not running(mark))


def test_ctrl_c_ends_every_program(way, tmp_path, monkeypatch):
    (program := tmp_path / f"{uuid.uuid4().hex}.py").write_text(
        "import os, time\nos.fork() or os.setsid()\ntime.sleep(99)"
    )
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    flags = ["--unconfined"] if way == "unconfined" else []
    with start("grade", program, "--time-limit=60", *flags) as process:
        wait_until(
            lambda: (
                len(running(f"run_path\0{tmp_path}") & running(program.name))
                >= 3 + (way == "confined")
            )
        )
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert process.stderr.read() == b""
    wait_until(lambda: not running(program.name))
    assert os.listdir(tmp_path / "temporary") == []
