"""A student's program, and so the report on it, gets nothing of the user's by default."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from graded import PYTHON, QUICK, C, as_bytes, call, grade, words_of
from packing import make
from support import run

from fastsolitario.teaching.languages import java, native, python
from fastsolitario.teaching.languages.toolchains import parts_of_jdk
from fastsolitario.teaching.sandbox import Command, Limits, open_sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap needs Linux")

NEARBY = ["notes", "bin/notes", "lib/notes", "lib/app/notes", "include/notes.h", "share/notes"]


def put_notes_in(prefix):
    make(prefix, "folder", dict.fromkeys(NEARBY, b"private"))
    return [prefix / name for name in NEARBY]


def put_script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def seen_among(paths, parts):
    """The paths that a confined program finds, if it is shown those parts of a toolchain."""
    script = 'for path; do if [ -e "$path" ]; then echo "$path"; fi; done'
    command = Command(["/bin/sh", "-c", script, "sh", *map(str, paths)], parts)
    with open_sandbox([]) as sandbox:
        result = sandbox.run(command, Limits(20, 1 << 28))
    assert result.code == 0
    return list(map(Path, result.output.decode().splitlines()))


@pytest.mark.parametrize(
    ("bwrap", "remedy"),
    [(None, b"apt install bubblewrap"), ("echo no uid map >&2; exit 1", b"(no uid map): allow")],
)
def test_only_unconfined_runs_a_program_without_bubblewrap(bwrap, remedy, tmp_path, monkeypatch):
    if bwrap:
        put_script(tmp_path / "bwrap", bwrap)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n{PYTHON}")
    arguments = "grade", "-q", tmp_path / "a.py", *QUICK, "--save", tmp_path / "kept"

    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, b"")
    assert remedy in result.stderr
    assert b"--unconfined" in result.stderr
    assert not {"ran", "kept"} & {*os.listdir(tmp_path)}

    result = run(*arguments, "--unconfined")
    assert (result.returncode, result.stderr, (tmp_path / "ran").exists()) == (0, b"", True)


@pytest.mark.needs("bwrap", "c++")
def test_a_compiler_among_the_users_files(tmp_path, monkeypatch):
    """It has a folder of headers that it needs, and also searches the one that it shares."""
    prefix = tmp_path / ".local"
    notes = put_notes_in(prefix)
    make(prefix, "folder", {"lib/gcc/9/include/own.h": b""})
    folders = f"-I{prefix}/bin/../lib/gcc/9/include -I{prefix}/include -B{prefix}/lib"
    put_script(prefix / "bin/gcc", f'exec {shutil.which("cc")} {folders} "$@"')
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)
    assert seen_among(notes, native.C.find_tool().parts) == []

    sources = {"right.c": f"#include <own.h>\n{C}", "nosy.c": f"#include <notes.h>\n{C}"}
    make(tmp_path / "class", "folder", as_bytes(sources))
    reports = grade(tmp_path / "class", *QUICK)[1]
    assert (reports["right.c"]["result"], reports["nosy.c"]["result"]) == ("AC", "CE")
    assert "private" not in words_of(reports["nosy.c"])


@pytest.mark.needs("bwrap", "javac")
def test_a_jdk_among_the_users_files(tmp_path):
    home = Path(java.JAVA.find_tool().path).parents[1]
    notes = put_notes_in(tmp_path)
    needed = [tmp_path / "bin/java", tmp_path / "lib/libjava.so"]
    for path in needed:
        shutil.copy(next(home.rglob(path.name)), path)
    assert seen_among([*notes, *needed], parts_of_jdk(tmp_path)) == needed


@pytest.mark.needs("bwrap")
def test_a_python_among_the_users_files(tmp_path, monkeypatch):
    notes = put_notes_in(tmp_path)
    library = Path(os.__file__).parent.name  # python3.14t, for one
    needed = [tmp_path / "bin/python3", tmp_path / "lib" / library / "os.py"]
    needed[1].parent.mkdir()
    for path in needed:
        path.touch()
    monkeypatch.setattr(sys, "_base_executable", str(needed[0]))
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    assert seen_among([*notes, *needed], python.PYTHON.find_tool().parts) == needed


@pytest.mark.needs("bwrap")
def test_a_script_for_a_virtual_environment_among_the_users_files(tmp_path, monkeypatch):
    prefix = tmp_path / "project"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix], check=True)
    notes = list(map(str, put_notes_in(prefix)))
    monkeypatch.setattr(sys, "prefix", str(prefix))
    looks = f"import os\nassert not any(map(os.path.exists, {notes}))"
    (tmp_path / "script").write_text(f"#!{prefix}/bin/python\n{looks}\n{PYTHON}")
    (tmp_path / "script").chmod(0o755)
    assert grade(tmp_path / "script", *QUICK)[1]["script"]["result"] == "AC"


@pytest.mark.needs("bwrap")
def test_work_that_is_kept_under_usr():
    assert seen_among(["/usr/src", "/usr/local/src", "/usr/local/etc"], []) == []


@pytest.mark.needs("c++")
@pytest.mark.parametrize("name", ["marks.csv", ".ssh/key", "include/notes.txt"])
def test_a_lone_source_includes_only_code(name, tmp_path):
    make(tmp_path, "folder", as_bytes({"a.c": f'#include "{name}"\n{C}', name: "private words"}))
    report = grade(tmp_path / "a.c", *QUICK)[1]["a.c"]
    assert (report["result"], "private words" in words_of(report)) == ("CE", False)


@pytest.mark.parametrize("name", ["a.py", "a.zip", "a.py?key=secret"])
def test_a_programs_url_loses_its_secrets(name, tmp_path):
    result = call("grade", f"memory://me:secret@host/{name}", *QUICK, "--json", "--save", tmp_path)
    saved = [f"{path.name} {path.read_text()}" for path in tmp_path.iterdir()]
    assert (result.returncode, "host/a." in result.stdout) == (2, True)
    assert "secret" not in " ".join([result.stdout, result.stderr, *saved])
