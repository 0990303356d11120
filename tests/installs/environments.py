"""Fresh virtual environments, and running things in them."""

import json
import os
import subprocess
import sys

from support import CASES, ROOT, SAMPLE_OUT

NO_WARNINGS = "-Wall -Wextra -Werror"
STRICT = {"FASTSOLITARIO_REQUIRE_NATIVE": "1"}  # a failed compile then fails the build
PYTEST = ["-m", "pytest", "-q", "-pno:cacheprovider"]
IN_PARALLEL = ["-nauto", "--maxprocesses=8", "--dist=loadfile", "-pno:benchmark"]


def shell(*command, cwd=None, check=True, **variables):
    """Runs a command, and returns the result with what it printed."""
    options = {"cwd": cwd, "env": _environment(variables), "text": True, "errors": "replace"}
    result = subprocess.run(command, input="", capture_output=True, **options)
    assert not (check and result.returncode), (result.stdout + result.stderr)[-6000:]
    return result


def watch(*command, cwd=None, **variables):
    """Runs a long command, which must succeed, and shows what it prints as it goes."""
    # Under Wine, Python does not start if its output is a file.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=cwd, env=_environment(variables), **pipes) as process:
        process.stdin.close()
        while printed := process.stdout.read1():
            print(printed.decode(errors="replace"), end="", flush=True)
    assert process.returncode == 0, "the output above says what failed"


def _environment(variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("FASTSOLITARIO", "PYTHON"))}
    return kept | variables


class Environment:
    def __init__(self, folder, python=sys.executable):
        shell(python, "-m", "venv", folder / "venv")
        self.folder = folder
        self.python = folder / "venv/bin/python"
        self.command = folder / "venv/bin/fastsolitario"

    def install(self, *requirements, **options):
        # pip's cache of built wheels does not know which compiler built them.
        pip = [self.python, "-m", "pip", "install", "--no-cache-dir"]
        return shell(*pip, *requirements, **options)

    def info(self, *launcher):
        return json.loads(shell(*launcher, self.python, self.command, "info", "--json").stdout)

    def judge_sample(self):
        result = shell(self.command, CASES / "sample.in", cwd=self.folder)
        assert result.stdout == SAMPLE_OUT.decode()
        return result.stderr

    def run_tests(self, *options):
        watch(self.python, *PYTEST, *IN_PARALLEL, *options, ROOT / "tests", cwd=self.folder)
