"""Right programs as students hand them in, and the faults that must never become marks."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from graded import CPP, GAME, JAVA, LOOP, PYTHON, QUICK, C, as_bytes, by_language, call, grade
from packing import make, packed
from support import CASES, in_memory, posix

from fastsolitario.teaching import gathering, sandbox
from fastsolitario.teaching.building import Builder
from fastsolitario.teaching.languages.java import JAVA as JAVA_LANGUAGE
from fastsolitario.teaching.languages.java import _outline

pytestmark = posix

SHARED = CASES / "submissions/right"
HELLO = '#include <stdio.h>\nint main(void) { puts("Hello"); }\n'
LIBRARY = PYTHON.partition("\nif __name__")[0]
DEEP = "int deep(int n) { volatile char a[1000]; a[0] = 0; return n ? deep(n - 1) + a[0] : 0; }\n"
# A submission's files, and its entry point.
SHAPES = {
    "C": {
        "defines": ({"a.c": f"#if defined DOMJUDGE && defined ONLINE_JUDGE\n{C}\n#endif"}, "a.c"),
        "several": (
            {"src/game.c": GAME, "src/start.c": LOOP, "src/test/t.c": HELLO},
            "src/start.c",
        ),
        "included": ({"game.c": GAME, "a.c": f'#include "game.c"\n{LOOP}'}, "a.c"),
        "odd header": ({"lib/x/game.inc": GAME, "a.c": f"#include <x/game.inc>\n{LOOP}"}, "a.c"),
        "template": (
            {"main.c": HELLO, "mine.c": C, "copy/mine.c": C, "notes.c": "?"},
            "copy/mine.c",
        ),
        "from Windows": (
            {"a.c": f'#include "game.h"\n{LOOP}'.encode("utf-16"), "inc/Game.H": GAME},
            "a.c",
        ),
        "versions": ({"a.c": C, "old/a.c": f"{C}// old", "b.c": C.replace("\n", "\r\n")}, "a.c"),
        "in a folder called test": ({"test/a.c": C}, "test/a.c"),
        "zipped twice": (
            {"a.zip": packed("zip", {"b.zip": packed("zip", {"../a.c": C.encode()})})},
            "a.zip/b.zip/a.c",
        ),
        "its own bool": ({"a.c": f"typedef enum {{ false, true }} bool;\n{C}"}, "a.c"),
        "deep stack": ({"a.c": DEEP + C.replace("int suits;", "int suits = deep(200000);")}, "a.c"),
    },
    "C++": {
        "capital": ({"a.C": CPP}, "a.C"),
        "old standard": ({"a.c++": f"int concept, requires;\n{CPP}"}, "a.c++"),
    },
    "Java": {
        "same line": (
            {
                "x.java": JAVA.replace("\npublic class", " public abstract class"),
                "Helper.java": "class Helper { public static void main(String[] a) {} }",
            },
            "Solitario",
        ),
        "annotated": (
            {
                "a.java": JAVA.replace(
                    "public static void",
                    'String s = """\n}"""; public static @SuppressWarnings("x") void',
                )
            },
            "Solitario",
        ),
        "maven": (
            {
                "src/main/java/es/A.java": f"package es;\n{JAVA}",
                "src/test/java/ATest.java": "import org.junit.*; class ATest {}",
            },
            "es.Solitario",
        ),
    },
    "Python": {
        "package": (
            {
                "p/__init__.py": "",
                "p/game.py": LIBRARY,
                "p/__main__.py": "from .game import main\nmain()",
            },
            "p/__main__.py",
        ),
        "absolute package": (
            {"p/game.py": LIBRARY, "p/run.py": "from p.game import main\nmain()"},
            "p/run.py",
        ),
        "assignment": (
            {
                "main.py": '"""\nfrom . here"""\nimport game\nend = game.main()',
                "game.py": f"{LIBRARY}\nfor _ in (): pass",
            },
            "main.py",
        ),
        "processes": (
            {"a.py": f"import multiprocessing\nmultiprocessing.Lock()\n{PYTHON}"},
            "a.py",
        ),
        "venv": (
            {"a b.py": PYTHON, "venv/bin/x.py": "print('PIERDE')", "setup.py": "setup()"},
            "a b.py",
        ),
    },
}


@pytest.mark.parametrize("language", by_language(*SHAPES))
def test_right_programs_in_any_shape(language, tmp_path):
    for name, (files, _) in SHAPES[language].items():
        make(tmp_path / name, "folder", as_bytes(files))
    code, reports = grade(tmp_path, *QUICK)
    found = {name: (one["result"], one["entry"], one["detail"]) for name, one in reports.items()}
    assert found == {name: ("AC", entry, None) for name, (_, entry) in SHAPES[language].items()}
    assert code == 0


@pytest.mark.parametrize(
    ("source", "name"),
    by_language(
        ("main.cpp", "clion"),
        ("cpp20.cpp", "cpp20.cpp"),
        ("domjudge.cpp", "domjudge.cpp"),
        ("global-size.cpp", "global-size.cpp"),
        ("src/main.cpp", "include-folder"),
        ("indented.java", "indented.java"),
        ("solitario.py", "py-with-test"),
        ("two-mains.java", "two-mains.java"),
    ),
)
def test_the_habits_of_courses_and_editors(source, name, tmp_path):
    entry = "Solitario" if source.endswith(".java") else source
    (shutil.copytree if (SHARED / name).is_dir() else shutil.copy)(SHARED / name, tmp_path / name)
    report = grade(tmp_path, *QUICK, sanitize=True)[1][name]
    assert (report["result"], report["entry"], report["observed"]) == ("AC", entry, [])


def test_javas_short_main():
    code = JAVA_LANGUAGE.code('// class A {\nString s = "}"; record R() {}\nvoid main() { }')
    assert list(_outline(code)) == [("", True, False)]
    nested = "public final class A { public class B { static void main(String[] a) {} } }"
    assert list(_outline(nested)) == [("A", False, False), ("A$B", True, False)]


@pytest.mark.parametrize(
    ("code", "is_classic"),
    [
        ("class A { static public void main(final String... a) {} }", True),
        ("class A { public static void main(String a[]) throws Exception {} }", True),
        ("interface A { static void main(String[] a) {} }", True),
        ("class A { public void main(String[] a) {} }", False),
        ("class A { public static void main() {} }", False),
        ("public static void main(String[] a) {}", False),
    ],
)
def test_which_main_every_java_accepts(code, is_classic):
    assert [found.is_classic for found in _outline(code)] == [is_classic]


@pytest.mark.parametrize("kind", ["folder", "zip", "zip of a folder"])
def test_every_entry_of_a_class_gets_a_row(kind, tmp_path):
    files = {
        "Ana_1_assignsubmission_file_/a.zip": packed("zip", {"p/a.py": PYTHON.encode()}),
        "bea.c": f'#include "juego.h"\n#include "otro.h"\n{LOOP}',
        "juego.h": GAME,
        "include/otro.h": "",
        "copies.c": '#include "luis.c"\n#include "main.py"',
        "luis.c": C,
        "pdf/a.pdf": "%PDF",
        "rivals/a.c": C,
        "rivals/b.c": f"{C}// another",
        "main.py": PYTHON,
        "__pycache__/a.pyc": "?",
        "broken.zip": "PK",
        "notes.txt": "?",
        "__MACOSX/._a.c": "?",
    }
    path = tmp_path / ("class" if kind == "folder" else "class.zip")
    around = "c/" if kind == "zip of a folder" else ""
    make(path, kind.split()[0], {around + name: data for name, data in as_bytes(files).items()})
    code, reports = grade(path, *QUICK)
    assert {name: (one["result"], bool(one["error"])) for name, one in reports.items()} == {
        "Ana_1_assignsubmission_file_": ("AC", False),
        "bea.c": ("AC", False),
        "broken.zip": (None, True),
        "copies.c": ("CE", False),
        "luis.c": ("AC", False),
        "main.py": ("AC", False),
        "notes.txt": (None, True),
        "pdf": (None, True),
        "rivals": ("CE", False),
    }
    assert (code, "more than one program: a.c and b.c" in reports["rivals"]["detail"]) == (1, True)


def test_what_changes_the_exit_code(tmp_path):
    make(
        tmp_path / "c",
        "folder",
        as_bytes({"a.c": f'#include "a.h"\n{LOOP}', "a.h": GAME, "notes": "?"}),
    )
    assert grade(tmp_path / "c", *QUICK)[0] == grade(tmp_path / "c/a.c", *QUICK)[0] == 0
    assert grade(tmp_path / "c/notes", *QUICK)[0] == grade(tmp_path / "absent.zip", *QUICK)[0] == 2
    make(
        tmp_path / "c.zip",
        "zip",
        {"./": b"", "a.py": PYTHON.encode(), "./a.py": b"", "empty/": b""},
    )
    code, reports = grade(tmp_path / "c.zip", *QUICK)
    assert (code, list(reports)) == (1, ["a (2).py", "a.py", "empty"])


def test_links_in_a_class_are_not_followed(tmp_path):
    make(tmp_path, "folder", {"secret/s.c": b"the secret", "c/a.c": b'#include "a.h"'})
    for name, target in {"b.c": "secret/s.c", "d": "secret", "a.h": "secret/s.c"}.items():
        (tmp_path / "c" / name).symlink_to(tmp_path / target)
    text = call("grade", tmp_path / "c", *QUICK).stdout
    assert "the secret" not in text
    assert text.count("not followed") >= 3


def test_limits_on_a_submission(monkeypatch):
    def gather(files):
        return gathering.gather_project({"a.zip": in_memory(packed("zip", files))})

    monkeypatch.setattr(gathering, "MOST_BYTES", 1 << 20)
    with pytest.raises(ValueError, match="at most 1 MiB"):
        gather({"a.c": bytes(1 << 19), "b.c": bytes(1 << 19)})
    with pytest.raises(ValueError, match="at most 200 sources"):
        gather({f"{n}.c": b"" for n in range(201)})
    files = {"a.c": b""}
    for _ in range(3):
        files = {"a.zip": packed("zip", files)}
    with pytest.raises(ValueError, match="3 levels of archives"):
        gather(files)


def test_a_zip_without_files_cannot_be_graded(tmp_path):
    make(tmp_path / "c.zip", "zip", {"ana/": b"", ".hidden": b"?"})
    code, reports = grade(tmp_path / "c.zip", *QUICK)
    assert (code, reports["c.zip"]["error"]) == (2, "The zip holds no files.")


def test_flags(tmp_path):
    (tmp_path / "a.c").write_text(f"#ifdef MINE\n{C}\n#endif")
    assert grade(tmp_path, *QUICK, "--flags", "-DMINE")[0] == 0
    code, reports = grade(tmp_path, *QUICK, "--flags", "-DMINE --no-such-option")
    assert (code, "even a right C program fails" in reports["a.c"]["error"]) == (2, True)


@pytest.mark.parametrize("works", [True, False])
@pytest.mark.needs("javac")
def test_a_shim_for_javac(works, tmp_path, monkeypatch):
    real = shutil.which("javac") if works else "false"
    make(
        tmp_path,
        "folder",
        as_bytes({"shims/javac": f'#!/bin/sh\nexec {real} "$@"', "a.java": JAVA}),
    )
    (tmp_path / "shims/javac").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "shims"), prepend=os.pathsep)
    code, reports = grade(tmp_path / "a.java", *QUICK)
    assert (code, reports["a.java"]["result"]) == ((0, "AC") if works else (2, None))


@pytest.mark.needs("bwrap")
def test_a_python_behind_a_linked_folder(tmp_path, monkeypatch):
    (link := tmp_path / "python").symlink_to(Path(sys.base_prefix).resolve())
    monkeypatch.setattr(sys, "base_prefix", str(link))
    with sandbox.open_sandbox([]) as box, box.folder() as folder:
        (folder / "a.py").write_text("print(1)")
        program = Builder(box, limits := sandbox.Limits(9, 1 << 30)).build(
            {"a.py": b"print(1)"}, folder
        )
        assert box.run(program.command, limits).output == b"1\n"


def test_a_temporary_folder_where_nothing_may_run(tmp_path, monkeypatch):
    def statvfs(path, real=os.statvfs):
        flags = os.ST_NOEXEC if path == str(tmp_path) else 0
        return os.statvfs_result([*real(path)[:8], flags, 255])

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(os, "statvfs", statvfs)
    monkeypatch.setattr(os, "ST_NOEXEC", 8, raising=False)
    with sandbox.open_sandbox([], confines=False) as box:
        assert tmp_path not in box.root.parents


def test_one_submission_cannot_spoil_the_rest(tmp_path, monkeypatch):
    programs = {
        "nests.py": f"import os\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')\n{PYTHON}",
        "cheats.py": f"import sys\nsys.path += {sys.path}\nimport fastsolitario\n{PYTHON}",
        "right.py": PYTHON,
    }
    make(tmp_path / "c", "folder", as_bytes(programs))
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    results = [report["result"] for report in grade(tmp_path / "c", *QUICK)[1].values()]
    assert (results, os.listdir(tmp_path / "temporary")) == (["RTE", "AC", "AC"], [])
