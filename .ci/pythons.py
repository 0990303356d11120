"""Runs some of the tests on other Pythons, side by side. Arguments go to pytest.

Archives, compression, threads and start-up lean on parts of the standard library that change
between versions, and between patches. The Python that runs this needs Cython and setuptools.
"""

import os
import shlex
import shutil
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

ROOT = Path(__file__).resolve().parent.parent
# Ubuntu 24.04's, the first 3.13, and the newest. Later patches hide faults that users still meet.
PYTHONS = ["python=3.12.3", "python=3.13.0", "python"]
TESTS = [
    "tests/files",
    "tests/pipeline/test_splitting.py",
    "tests/system/test_threads.py",
    "tests/test_imports.py",
]
# S3's packages, Dask and matplotlib are slow to install, so their tests run only in `make test`.
CHOICE = [
    f"--ignore={ROOT}/tests/files/test_remote_folders.py",
    *("-k", "not (cluster or scheduler or plot)"),
]
IMPORTED = ["aiohttp-retry", "fsspec[http]", "hypothesis", "pytest", "requests"]  # by those tests
PATIENCE = 900  # seconds for one step, so that a deadlock ends with a report

SETUP = [sys.executable, ROOT / "setup.py", "--quiet"]
package_cache = Lock()


def shell(*command, cwd=ROOT, **variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("FASTSOLITARIO", "PYTHON"))}
    return subprocess.run(
        command,
        cwd=cwd,
        env=kept | {"FASTSOLITARIO_REQUIRE_NATIVE": "1"} | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=PATIENCE,
        check=True,
    ).stdout.decode(errors="replace")


def install(package, folder):
    """That Python, with what the product and the tests import."""
    with package_cache:
        shell("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", package, "pip")
    python = folder / "bin/python"
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    shell(python, "-m", "pip", "install", "--quiet", "--no-compile", *needed, *IMPORTED)
    return python


def build(python, folder):
    """Our setuptools compiles the shared C against that Python's headers, into its packages."""

    def ask(question):
        return shell(python, "-c", f"import sysconfig; print(sysconfig.{question})").strip()

    compiler = folder / "cc"  # the last -O counts, and setup.py puts its own after CFLAGS
    compiler.write_text(f'#!/bin/sh\nexec {os.environ.get("CC", "cc")} "$@" -O1 -g0\n')
    compiler.chmod(0o755)
    shell(
        *[*SETUP, "build", "--build-base", folder, "--build-lib", ask("get_path('platlib')")],
        CC=shlex.quote(str(compiler)),
        CFLAGS=shlex.join(["-DNDEBUG", "-I", ask("get_path('include')")]),
        SETUPTOOLS_EXT_SUFFIX=ask("get_config_var('EXT_SUFFIX')"),
    )


def report(error):
    return f"{(error.output or b'').decode(errors='replace')}{error}\n"


def check(package, options):
    """Whether the tests pass there. Its report is printed in one piece."""
    name, start = package, time.monotonic()
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        try:
            python = install(package, folder / "conda")
            name = shell(python, "--version").strip()
            build(python, folder)
            pytest = [python, "-m", "pytest", "-q", "-pno:cacheprovider", "--basetemp=tests"]
            tests = [ROOT / path for path in TESTS]
            passed, text = True, shell(*pytest, *tests, *CHOICE, *options, cwd=folder)
        except subprocess.SubprocessError as error:
            passed, text = False, report(error)
    print(f"== {name}, {time.monotonic() - start:.0f} s with its set-up\n{text}", flush=True)
    return passed


def main(options):
    if not shutil.which("micromamba"):
        return "micromamba is missing, and the other Pythons come from it: see docs/development.md"
    try:
        shell(*SETUP, "--version")  # translates Cython to C, once for all
    except subprocess.SubprocessError as error:
        return report(error)
    with ThreadPoolExecutor(len(PYTHONS)) as pool:
        results = list(pool.map(partial(check, options=options), PYTHONS))
    failed = [package for package, passed in zip(PYTHONS, results, strict=True) if not passed]
    return f"failed on {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
