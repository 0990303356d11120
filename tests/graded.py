"""What the tests of `grade` share."""

import json
import os

from support import CASES, ROOT, run

RIGHT = {
    "c": ROOT / "tests/programs/right.c",
    "cpp": ROOT / "benchmarks/yardstick/usual.cpp",
    "java": ROOT / "tests/programs/right.java",
    "py": ROOT / "benchmarks/yardstick/textbook.py",
}
C, CPP, JAVA, PYTHON = (path.read_text("utf-8") for path in RIGHT.values())
QUICK = "--tests", CASES / "sample.in"


def grade(*arguments, **options):
    """The exit code, and each report by its program's name."""
    result = run("grade", "--json", *arguments, **options)
    reports = json.loads(result.stdout)["programs"]
    return result.returncode, {os.path.basename(report["program"]): report for report in reports}
