"""Installs the package as users would, outside the checkout. Run by `make check-install`."""

import shutil
import subprocess
import sys

import pytest
from environments import NO_WARNINGS, STRICT, shell
from support import ROOT


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """A folder with a copy of the tracked files, in which the Cython is translated only once."""
    copy = tmp_path_factory.mktemp("source")
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    return copy


@pytest.fixture(scope="session")
def sdist(sources):
    """An sdist of the tracked files."""
    shell(sys.executable, "-m", "build", "--sdist", sources)
    return next(sources.glob("dist/*.tar.gz"))


@pytest.fixture(scope="session")
def wheel(sdist, tmp_path_factory):
    """A wheel that GCC has built from that sdist, fully optimised and with no warning."""
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "wheel", "--no-cache-dir", "--no-deps", sdist]
    shell(*pip, cwd=folder, CC="gcc", CFLAGS=NO_WARNINGS, **STRICT)
    return next(folder.glob("*.whl"))
