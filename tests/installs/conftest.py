"""Installs the package as users would, outside the checkout. Run by `make check-install`."""

import shutil
import subprocess
import sys

import pytest
from environments import shell
from support import ROOT


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """An sdist of the tracked files, and a wheel built from that sdist."""
    copy = tmp_path_factory.mktemp("source")
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    shell(sys.executable, "-m", "build", copy, FASTSOLITARIO_REQUIRE_NATIVE="1")
    return copy / "dist"


@pytest.fixture(scope="session")
def sdist(dist):
    return next(dist.glob("*.tar.gz"))


@pytest.fixture(scope="session")
def wheel(dist):
    return next(dist.glob("*.whl"))
