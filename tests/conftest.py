import subprocess
from functools import cache, partial

import pytest
from hypothesis import HealthCheck, settings
from support import BACKENDS, COMPILED

import fastsolitario as fs

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# For `pytest.mark.needs`: what each tool is called, and a shell command that shows that it works.
TOOLS = {
    "c++": ("a C++ compiler", "c++ --version"),
    "javac": ("a JDK", "javac -version"),
    "bwrap": ("a working bubblewrap", "bwrap --unshare-all --ro-bind / / --proc /proc true"),
    "asan": (
        "the C compiler's sanitizers",
        "echo 'int main(){}' | cc -fsanitize=address,undefined -xc - -o /dev/null",
    ),
    "bash": ("bash", "bash -c true"),
    "zsh": ("zsh", "zsh -c true"),
}


def pytest_addoption(parser):
    parser.addoption("--all-tools", action="store_true", help="fail a test that lacks a tool")


def pytest_make_parametrize_id(val, argname):
    """A gzip or a zip holds the time, and every worker must give its test the same name."""
    return argname if isinstance(val, bytes) and not val.isascii() else None


def pytest_itemcollected(item):
    if "client" in item.fixturenames:
        item.add_marker("cluster")


def pytest_runtest_setup(item):
    _require(item.config, *(tool for mark in item.iter_markers("needs") for tool in mark.args))


@pytest.fixture
def require(pytestconfig):
    """The same, for a test that needs a tool only in some of its cases."""
    return partial(_require, pytestconfig)


def _require(config, *tools):
    for tool in tools:
        if not _works(tool):
            (pytest.fail if config.option.all_tools else pytest.skip)(f"needs {TOOLS[tool][0]}")


@cache
def _works(tool):
    return not subprocess.run(TOOLS[tool][1], shell=True, capture_output=True).returncode


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("FASTSOLITARIO_BACKEND", "PYTHONUNBUFFERED", "COLUMNS", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    for name in ("http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"):  # servers are on loopback
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture(params=COMPILED)
def compiled(request):
    return request.param


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """A file of 200,000 deals: several ranges, at the real chunk size."""
    path = tmp_path_factory.mktemp("large") / "large.in"
    path.write_bytes(fs.generate(200_000, "1-4", seed=5).to_text().encode())
    return path
