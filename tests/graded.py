"""What the tests of `grade` share."""

import io
import json
import os
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from subprocess import CompletedProcess

import pytest
from support import CASES, ROOT

from fastsolitario.backend.resources import Resources
from fastsolitario.cli import main
from fastsolitario.game.rules import USUAL
from fastsolitario.teaching.bubblewrap import why_unusable
from fastsolitario.teaching.building import Builder
from fastsolitario.teaching.report_folder import RECORD
from fastsolitario.teaching.suite import make_suite

RIGHT = {
    "c": ROOT / "tests/programs/right.c",
    "cpp": ROOT / "benchmarks/yardstick/usual.cpp",
    "java": ROOT / "tests/programs/right.java",
    "py": ROOT / "benchmarks/yardstick/textbook.py",
}
C, CPP, JAVA, PYTHON = (path.read_text("utf-8") for path in RIGHT.values())
QUICK = "--tests", CASES / "sample.in"
# What `grade` needs in order to run programs on this machine.
UNLESS_CONFINED = ["--unconfined"] if why_unusable() else []
NEEDS = {"cpp": ["c++"], "C++": ["c++"], "java": ["javac"], "Java": ["javac"]}
# A right program in two parts.
GAME = C.replace("int main(void)", "int play(void)").replace("    }\n}", "    }\nreturn 0;}")
LOOP = "int play(void);\nint main(void) { return play(); }\n"

_TOOLS = {}


def by_language(*cases):
    """Parameters that need the tools of the language that each starts with, or of that file."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    tools = (NEEDS.get(row[0].rpartition(".")[2], []) for row in rows)
    return [
        pytest.param(*row, marks=pytest.mark.needs(*own))
        for row, own in zip(rows, tools, strict=True)
    ]


@cache
def suite(rules=USUAL, seed=0):
    return make_suite(rules, seed, Resources())


def _made_suite(rules, seed, _resources):
    return suite(rules, seed)


def _tried_tool(builder, language, find=Builder._find_working_tool):
    circumstances = language.name, os.environ["PATH"], tuple(builder.flags)
    if circumstances not in _TOOLS:
        _TOOLS[circumstances] = find(builder, language)
    return _TOOLS[circumstances]


def call(*arguments, sanitize=False):
    """Like `run`, but in this process, where each suite is made and each compiler is tried once.

    A second build of each program, under the sanitizers, is left out unless it is asked for.
    """
    if arguments[0] == "grade":
        arguments = (*arguments, *UNLESS_CONFINED)
    output, errors = io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(output), redirect_stderr(errors):
        patch.setattr("fastsolitario.cli.grade.make_suite", _made_suite)
        patch.setattr("fastsolitario.cli.package.make_suite", _made_suite)
        patch.setattr(Builder, "_find_working_tool", _tried_tool)
        if not sanitize:
            patch.setattr("fastsolitario.teaching.grader._sanitizer_finding", lambda *_: None)
        code = main(list(map(str, arguments)))
    return CompletedProcess(arguments, code, output.getvalue(), errors.getvalue())


def grade(*arguments, key=None, **options):
    """The exit code, and each report by its program's name, or else by the field `key`."""
    result = call("grade", "--json", *arguments, **options)
    reports = json.loads(result.stdout)["programs"]
    if key:
        assert len({report[key] for report in reports}) == len(reports)
        return result.returncode, {report[key]: report for report in reports}
    return result.returncode, {os.path.basename(report["program"]): report for report in reports}


def saved_in(folder):
    return sorted(name for name in os.listdir(folder) if name != RECORD)


def as_bytes(files):
    return {
        name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()
    }


def words_of(report):
    """Whatever a report says in words."""
    parts = report["error"], report["detail"], *report["observed"], report["mistake"]
    return "\n".join(filter(None, parts))
