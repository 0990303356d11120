"""What a student is told to do about a program that crashes, is slow or does not build."""

import subprocess

import pytest
from graded import JAVA, PYTHON, QUICK, C, as_bytes, by_language, call, grade, suite, words_of
from packing import make
from support import posix

from fastsolitario.teaching import sandbox
from fastsolitario.teaching.building import Builder
from fastsolitario.teaching.languages import java
from fastsolitario.teaching.languages.interface import Tool

pytestmark = posix

VOID_MAIN = C.replace("int main", "void main").replace("    }\n}", '    }\nprintf(" ");}')
ENDLESS = "int f(int n) { volatile char a[99]; a[0] = 0; return f(n + 1) + a[0]; }"
TOO_MUCH = "It needs more memory than the limit of 128 MiB (--memory-limit)."
# A program, and what its report must say.
CRASHES = {
    "void.c": (VOID_MAIN, "Its output is right in every test, but main must return 0"),
    "exits.py": (f"{PYTHON}\nsys.exit(3)", "right in every test, but it must end with exit code 0"),
    "late.py": (f"{PYTHON}\n1 / 0", "Its output for this input is right, but it must also end"),
    "gives-up.c": ("int main() { return 1; }", "Any exit code but 0 counts as an error."),
    "static.c": (C.replace("hand[64]", "hand[1 << 26]"), "A large global or static array counts"),
    "leaks.c": (
        "#include <stdlib.h>\nint main() { for (;;) *(volatile char *)malloc(4000) = 1; }",
        f"{TOO_MUCH}\nLook for a huge array, or for a list",
    ),
    "grows.py": ("hand = [0] * 10**9", TOO_MUCH),
    "recurses.c": (f"{ENDLESS} int main() {{ return f(0); }}", "Look for a recursion that never"),
    "recurses.py": ("def f(): f()\nf()", "(recurses.py:1)\nLook for a recursion that never ends."),
    "null.c": ("int main() { *(volatile int *)0 = 0; }", "It touched memory that is not its own."),
    "writes.c": (
        '#include <stdio.h>\nint main() { for (FILE *f = fopen("o", "w");;) fputs("GANA", f); }',
        "MiB to a file. It needs no files",
    ),
    "opens.py": ("open('datos.txt')", "It must read the deals from standard input."),
    "pauses.py": (f"{PYTHON}\ninput()", "It must stop at the final 0, and not wait for a key."),
    "imports.py": ("import cartas", "Use only Python's standard library"),
    "Mi juego.java": (
        JAVA.replace("Solitario", "Main").replace("if (!hand.isEmpty()) waste", "waste"),
        "NoSuchElementException (Mi juego.java:14)",
    ),
}


def graded_alone(folder, name, source, *options):
    (folder / name).write_text(source, "utf-8")
    return grade(folder / name, *options)[1][name]


@pytest.mark.parametrize("name", by_language(*CRASHES))
def test_a_crash(name, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "LARGEST_FILE", 1 << 20)
    source, words = CRASHES[name]
    mib = 1024 if name.endswith(".java") else 128
    report = graded_alone(tmp_path, name, source, *QUICK, "--memory-limit", mib)
    assert report["result"] == "RTE"
    assert words in words_of(report)
    assert ("--memory-limit" in words_of(report)) == (
        name in ("static.c", "leaks.c", "grows.py", "recurses.c")
    )


def test_void_main_with_wrong_verdicts_is_not_called_right(tmp_path):
    report = graded_alone(tmp_path, "a.c", VOID_MAIN.replace('"GANA"', '"PIERDE"'))
    assert (report["result"], report["mistake"]) == ("RTE", None)
    assert "Its output for this input is right, but main must return 0" in report["detail"]


def test_a_slow_program(tmp_path):
    burn = "long clock(void); for (long end = clock() + 1000; clock() < end;); memset("
    largest = suite()[-1]
    for name in ("1.in", "2.in", "3.in"):
        (tmp_path / name).write_bytes(largest.text)
    options = "--tests", tmp_path, "--time-limit", 0.3
    report = graded_alone(tmp_path, "a.c", C.replace("memset(", burn), *options)
    assert (report["result"], report["passed"], report["tests"]) == ("TLE", 0, 3)
    assert f"has {len(largest)} deals, and --time-limit allows 0.3 s" in report["mistake"]
    assert "with 2 tests not run" in report["detail"]
    assert report["observed"] == []


@pytest.mark.parametrize(
    ("name", "source", "words"),
    by_language(
        ("void.cpp", "void main() {}", "Write int main, not void main"),
        ("windows.c", f"#include <conio.h>\n{C}", "only Windows or Visual Studio has"),
    ),
    ids=["void", "windows"],
)
def test_a_compile_error(name, source, words, tmp_path):
    (tmp_path / name).write_text(source)
    lines = call("grade", tmp_path / name, *QUICK).stdout.splitlines()
    assert lines[0].endswith("compile error")
    assert any(line.startswith(f"{name}:1:") for line in lines)
    assert words in lines[-1]


@pytest.mark.parametrize("suffix", by_language("c", "cpp"))
@pytest.mark.parametrize(("name", "arguments"), [("scanf", '"%d", &n'), ("strcpy", 's, 9, "a"')])
def test_visual_studios_own_functions(name, arguments, suffix, tmp_path):
    source = f"int main() {{ int n; char s[9]; {name}_s({arguments}); }}"
    report = graded_alone(tmp_path, f"a.{suffix}", source, *QUICK)
    assert report["result"] == "CE"
    assert report["mistake"].startswith(f"Only Visual Studio has {name}_s. Write {name}, ")


def test_a_line_that_the_compiler_only_quotes_gets_no_advice(tmp_path):
    report = graded_alone(tmp_path, "a.c", "int main() { return x; /* scanf_s */ }", *QUICK)
    assert (report["result"], report["mistake"]) == ("CE", None)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("void main() {}", "needs Java 21 or later, but it is graded with Java 17. Write public"),
        ("class A { void main(String[] a) {} }", "needs Java 21 or later"),
        ("void main() { IO.println(); }", "IO of Java 25, but it is graded with Java 17. Use"),
    ],
)
def test_a_main_that_is_too_new(source, words, tmp_path, monkeypatch):
    monkeypatch.setattr(Builder, "_tool_for", lambda *_: Tool("javac", [], 17))
    (tmp_path / "a.java").write_text(source)
    code, reports = grade(tmp_path / "a.java", *QUICK)
    assert (code, reports["a.java"]["result"]) == (2, None)
    assert words in reports["a.java"]["error"]


@pytest.mark.needs("javac")
@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("new java.util.ArrayList<String>().getLast();", "A list has the method getLast only from"),
        ("switch ((Object) a) { case String s -> {} default -> {} }", "too new for Java 17"),
        ("new java.util.HashSet<String>().getLast();", None),
    ],
)
def test_other_java_that_is_too_new(statement, words, tmp_path):
    """With --release, any later javac complains as that of Java 17 does."""
    source = tmp_path / "A.java"
    source.write_text(f"class A {{ void f(String a) {{ {statement} }} }}")
    command = ["javac", *(f"-J{option}" for option in java.JVM_OPTIONS), "--release", "17", source]
    complaint = subprocess.run(command, capture_output=True, text=True).stderr
    advice = java._advice_on_version(complaint, Tool("javac", [], 17))
    assert "error" in complaint
    assert words in advice if words else advice is None


@pytest.mark.parametrize(
    ("name", "english", "spanish"),
    [
        ("juego.rar", "opened are zip and tar", "se pueden abrir son los zip y los tar"),
        ("juego.pdf", "Code in a document", "en un documento"),
        ("juego.cpp.txt", "Rename juego.cpp.txt to juego.cpp", "juego.cpp.txt a juego.cpp"),
        ("Juego.class", "Compiled files are not enough", "ya compilados"),
    ],
)
def test_what_is_no_program(name, english, spanish, tmp_path):
    make(tmp_path, "folder", as_bytes({name: "?", f"ana/{name}": "?"}))
    for language, words in (("en", english), ("es", spanish)):
        _, reports = grade(tmp_path, *QUICK, "--language", language)
        assert reports[name]["error"] == reports["ana"]["error"]
        assert f": {name}." in reports[name]["error"]
        assert words in reports[name]["error"]
