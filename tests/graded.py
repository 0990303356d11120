"""What the tests of `grade` share."""

import json
import os

import pytest
from support import CASES, ROOT, run

RIGHT = {
    "c": ROOT / "tests/programs/right.c",
    "cpp": ROOT / "benchmarks/yardstick/usual.cpp",
    "java": ROOT / "tests/programs/right.java",
    "py": ROOT / "benchmarks/yardstick/textbook.py",
}
C, CPP, JAVA, PYTHON = (path.read_text("utf-8") for path in RIGHT.values())
QUICK = "--tests", CASES / "sample.in"
NEEDS = {"cpp": ["c++"], "C++": ["c++"], "java": ["javac"], "Java": ["javac"]}


def by_language(*cases):
    """Parameters that need the tools of the language that each starts with, or of that file."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    tools = (NEEDS.get(row[0].rpartition(".")[2], []) for row in rows)
    return [
        pytest.param(*row, marks=pytest.mark.needs(*own))
        for row, own in zip(rows, tools, strict=True)
    ]


def grade(*arguments, **options):
    """The exit code, and each report by its program's name."""
    result = run("grade", "--json", *arguments, **options)
    reports = json.loads(result.stdout)["programs"]
    return result.returncode, {os.path.basename(report["program"]): report for report in reports}
