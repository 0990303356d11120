"""The wheels of `make wheels`: the manylinux one here, and the Windows one under Wine."""

import json
import shutil
import sys
import sysconfig
import zipfile

import pytest
from environments import IN_PARALLEL, PYTEST, Environment, shell, watch
from support import BACKENDS, CASES, ROOT

# These need a POSIX shell or a compiler; or Polars or moto, which do not load under Wine 8; or a
# Dask cluster, which waits there for ever to set its clock.
NOT_UNDER_WINE = {
    "benchmarks",
    "cluster",
    "docs",
    "frames",
    "grade",
    "names",
    "package",
    "parquet",
    "parquet_output",
    "remote_folders",
    "rows",
    "sandbox",
}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    shell(ROOT / ".ci/wheels", folder, PYTHON=sys.executable)
    return {kind: next(folder.glob(f"*{kind}*.whl")) for kind in ("manylinux", "win_amd64")}


@pytest.fixture(scope="module")
def windows(wheels, tmp_path_factory):
    """A function that runs a program of a Windows CPython, in which the wheel is installed."""
    folder = tmp_path_factory.mktemp("wine")
    home, downloads = folder / "python", folder / "downloads"
    conda = ["micromamba", "create", "-y", "-p", home, "-c", "conda-forge", "--platform=win-64"]
    shell(*conda, f"python={sysconfig.get_python_version()}")
    shutil.rmtree(home / "lib")  # Linux's place for pip, which Wine could mistake for Lib
    (home / "DLLs/_wmi.pyd").unlink(missing_ok=True)  # it fails under Wine, and is optional
    # NumPy needs Microsoft's C library, which comes with this Python. A crash must open no dialog.
    settings = {"WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d", "WINEDEBUG": "-all"}
    settings["WINEPREFIX"] = str(folder / "prefix")

    def run(program, *arguments, through=shell):
        # At random addresses, Wine now and then fails to start a process.
        wine = ["setarch", "--addr-no-randomize", "wine"]
        return through(*wine, home / program, *arguments, cwd=folder, **settings)

    # From Linux, pip does not see that Windows needs the last two.
    wanted = [f"{wheels['win_amd64']}[test]", "colorama", "tzdata"]
    download = ["download", "-d", downloads, "--platform=win_amd64", "--only-binary=:all:"]
    shell(sys.executable, "-m", "pip", *download, *wanted)
    run("python.exe", "-m", "ensurepip")
    install = ["install", "--no-compile", "--no-index", "-f", "downloads", "fastsolitario[test]"]
    run("python.exe", "-m", "pip", "--isolated", *install)
    yield run
    shell("wineserver", "--kill", check=False, **settings)


@pytest.mark.parametrize("kind", ["manylinux", "win_amd64"])
def test_each_has_every_extension(kind, wheels):
    with zipfile.ZipFile(wheels[kind]) as archive:
        built = [name for name in archive.namelist() if name.endswith((".so", ".pyd"))]
    names = sorted(name.rpartition("/")[2].partition(".")[0] for name in built)
    assert names == ["avx2", "avx512", "baseline", "count", "scalar"]


def test_manylinux(wheels, tmp_path):
    fresh = Environment(tmp_path)
    fresh.install(wheels["manylinux"])
    assert (fresh.judge_sample(), fresh.info()["backends"]) == ("", BACKENDS)


def test_manylinux_names_no_folder_to_search_for_libraries(wheels, tmp_path):
    shutil.unpack_archive(wheels["manylinux"], tmp_path, "zip")
    listed = shell("readelf", "--dynamic", *tmp_path.rglob("*.so")).stdout
    assert "(NEEDED)" in listed
    assert "PATH)" not in listed  # RPATH or RUNPATH


def test_the_command_on_windows(windows):
    def command(*arguments):
        return windows("Scripts/fastsolitario.exe", *arguments).stdout

    assert json.loads(command("info", "--json"))["backends"] == BACKENDS
    assert json.loads(command("info", "--json", "--backend=baseline"))["instructions"] == "SSE2"
    assert command("--details", f"Z:{CASES}/agree?.in") == (CASES / "agreed.csv").read_text()
    command("package", "problem")
    assert " 0 invalid" in command("validate", "--canonical", "-q", r"problem\data")


def test_the_tests_on_windows(windows):
    files = sorted(set(ROOT.glob("tests/**/test_*.py")) - set(ROOT.glob("tests/installs/*")))
    chosen = [f"Z:{file}" for file in files if file.stem[len("test_") :] not in NOT_UNDER_WINE]
    windows("python.exe", *PYTEST, *IN_PARALLEL, "-mnot cluster", *chosen, through=watch)
