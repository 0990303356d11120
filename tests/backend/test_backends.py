"""Choosing a backend, and sizing up the machine."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import BACKENDS, SAMPLE, SAMPLE_OUT, run

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.system import machine

WITHOUT_EXTENSION = """
import sys
sys.modules["fastsolitario.backend.native.scalar"] = None
from fastsolitario.cli import main
sys.exit(main())
"""


def test_best_first():
    assert fs.backends() == BACKENDS
    assert load() is load("native") is load(BACKENDS[0])
    if sys.platform == "linux" and load("baseline").instructions == "SSE2":
        flags = set(Path("/proc/cpuinfo").read_text().split())
        assert ("avx2" in BACKENDS) == ("avx2" in flags)
        assert ("avx512" in BACKENDS) == ({"avx512bw", "avx512vl"} <= flags)


ON_A_SMALL_STACK = """
import io, sys, threading, fastsolitario as fs
text = fs.generate(3000, "1-4").to_text().replace("3 E", "03E", 2000)  # the deepest calls

def work():
    deals = fs.read_deals(io.BytesIO(text.encode()), threads=1, backend=sys.argv[1])
    judged = fs.judge_text(text, details=True, threads=1, backend=sys.argv[1])
    print(judged == fs.judge_array(deals.to_text().splitlines()[1::2], backend=sys.argv[1]))

threading.stack_size(128 << 10)
threading.Thread(target=work).start()
"""


def test_a_stack_of_128_kib_is_enough(compiled):
    """That is what musl gives a thread."""
    assert (
        subprocess.check_output([sys.executable, "-c", ON_A_SMALL_STACK, compiled]).strip()
        == b"True"
    )


def test_forcing(backend, monkeypatch):
    info = json.loads(run("--backend", backend, "info", "--json", "-j", 3).stdout)
    assert (info["backend"], info["backends"], info["threads"]) == (backend, BACKENDS, 3)
    monkeypatch.setenv("FASTSOLITARIO_BACKEND", backend)
    assert load().__name__.endswith(backend)
    assert load("python").__name__.endswith("python")


def test_an_unavailable_backend_lists_the_others():
    with pytest.raises(ValueError, match=", ".join(BACKENDS)):
        fs.judge_text(SAMPLE, backend="avx1024")
    assert run("--backend", "avx1024", stdin=SAMPLE).returncode == 2


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 0, b"C compiler"),
        (["--backend=python"], 0, b""),
        (["--backend=native"], 2, b"did not load"),
    ],
)
def test_without_the_extension(arguments, code, message):
    command = [sys.executable, "-c", WITHOUT_EXTENSION, *arguments]
    result = subprocess.run(command, input=SAMPLE, capture_output=True)
    assert (result.returncode, result.stdout) == (code, b"" if code else SAMPLE_OUT)
    assert message in result.stderr
    assert result.stderr.count(b"\n") == bool(message)


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_the_gil_stays_off():
    script = "import sys, fastsolitario as fs; fs.odds(1); print(sys._is_gil_enabled())"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"


@pytest.mark.parametrize(
    ("cgroup", "files", "cpus"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000"}, 8),
        ("0::/a/b", {"a/b/cpu.max": "600000 100000", "a/cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "5000 100000"}, 1),
        ("3:cpu,cpuacct:/a", {"cpu/cpu.cfs_quota_us": "200", "cpu/cpu.cfs_period_us": "100"}, 2),
    ],
)
def test_threads_follow_the_quota(cgroup, files, cpus, tmp_path, monkeypatch):
    for name, text in {"self/cgroup": cgroup, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "PROC", str(tmp_path))
    monkeypatch.setattr(machine, "CGROUPS", str(tmp_path))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert machine.usable_cpus() == cpus
