"""Other Pythons, compilers and CPUs. docs/installing.md lists the tools that these need."""

import json
import signal
import sys
import tarfile
import tomllib

import pytest
from environments import NO_WARNINGS, STRICT, Environment, shell
from support import CASES, ROOT

ON_ARM = ("rules", "cross_check", "lanes", "arrays")
# Clang then takes the paths that MSVC takes, where Cython cannot mark what is unused.
NOT_GNU = "-fgnuc-version=0 -Wno-unused -Wno-unused-parameter"


def from_conda(package, folder):
    shell("micromamba", "create", "-y", "-p", folder / "conda", "-c", "conda-forge", package)
    fresh = Environment(folder, folder / "conda/bin/python")
    print(shell(fresh.python, "-VV").stdout)
    return fresh


def test_the_newest_python(sdist, tmp_path):
    fresh = from_conda("python", tmp_path)
    fresh.install(f"{sdist}[test]", **STRICT)
    fresh.run_tests()


def test_the_oldest_versions_that_are_declared(sdist, tmp_path):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    extras = settings["project"]["optional-dependencies"]
    declared = [*settings["build-system"]["requires"], *settings["project"]["dependencies"]]
    declared += [name for extra in extras.keys() - {"dev", "bench"} for name in extras[extra]]
    fresh = from_conda("python=3.11.0", tmp_path)
    oldest = [name.replace(">=", "==") for name in declared if "fastsolitario" not in name]
    # Each release of s3fs takes only the fsspec of its own date, so pip must choose it.
    fresh.install(*("s3fs" if name.startswith("s3fs") else name for name in oldest))
    fresh.install("--no-build-isolation", "--no-deps", sdist, **STRICT)
    fresh.run_tests()


def test_free_threading(sdist, tmp_path):
    """Polars and DuckDB have no builds for it, so the tests that import them are left out."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = project["optional-dependencies"]["test"]
    wanted = [name for name in declared if not name.startswith(("polars", "duckdb"))]
    fresh = from_conda("python-freethreading=3.14", tmp_path)
    fresh.install(*(name.replace("fastsolitario", str(sdist)) for name in wanted), **STRICT)
    with_polars = ["api/test_frames", "api/test_names", "api/test_rows"]
    with_polars += ["cli/test_parquet_output", "pipeline/test_parquet"]
    ignored = [f"--ignore={ROOT}/tests/{name}.py" for name in with_polars]
    fresh.run_tests(*ignored, "-k", "not (test_docs and (api.md or tasks.md))")


@pytest.mark.parametrize(("flags", "instructions"), [("", "AVX"), (NOT_GNU, "plain C")])
def test_clang(flags, instructions, sdist, tmp_path):
    fresh = Environment(tmp_path)
    fresh.install(f"{sdist}[test]", CC="clang", CFLAGS=f"{NO_WARNINGS} {flags}", **STRICT)
    assert fresh.info()["instructions"].startswith(instructions)
    fresh.run_tests()


def test_older_x86(wheel, tmp_path):
    """qemu ends a process at any instruction that its CPU lacks."""
    fresh = Environment(tmp_path)
    fresh.install(wheel)
    for cpu, backends in {"Nehalem": ["baseline"], "Haswell": ["avx2", "baseline"]}.items():
        qemu = ["qemu-x86_64", "-cpu", cpu]
        assert fresh.info(*qemu)["backends"] == [*backends, "python"]
        judge = [*qemu, fresh.python, fresh.command, "--details", CASES / "agreed.in"]
        assert shell(*judge).stdout == (CASES / "agreed.csv").read_text()
        assert shell(*judge, "--backend=avx512", check=False).returncode == 2
    forced = """if True:
        from fastsolitario.backend.blocks import Text
        from fastsolitario.backend.native import avx512
        from fastsolitario.text.places import Ending

        avx512.judge(Text(b"1 12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E 0", Ending.END), False)
    """
    assert shell(*qemu, fresh.python, "-c", forced, check=False).returncode == -signal.SIGILL


@pytest.fixture
def arm_root(tmp_path):
    """Debian's Python for aarch64, unpacked in a folder. The system is left as it is."""
    root, state = tmp_path / "root", tmp_path / "apt"
    for folder in ("lists/partial", "archives/partial"):
        (state / folder).mkdir(parents=True)
    (state / "status").touch()
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Dir::State": state,
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
    }
    apt = ["apt-get", *(f"-o{name}={value}" for name, value in settings.items())]
    shell(*apt, "update")
    shell(
        *apt, "install", "-dy", "--no-install-recommends", "python3", "libpython3-dev", "libstdc++6"
    )
    for package in state.glob("archives/*.deb"):
        shell("dpkg", "--extract", package, root)
    return root


def test_aarch64(arm_root, sdist, tmp_path):
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    source = next(tmp_path.glob("unpacked/*"))
    native = "src/fastsolitario/backend/native"
    shell(sys.executable, "setup.py", "--version", cwd=source)  # translates Cython to C
    headers = next(arm_root.glob("usr/include/python3*"))
    for module in ("scalar", "baseline"):
        shell(
            *f"aarch64-linux-gnu-gcc -shared -fPIC -O3 {NO_WARNINGS} -I{native}".split(),
            *[f"-I{headers}", "-idirafter", headers.parent],
            *[f"build/cython/{native}/{module}.c", "-o", f"{native}/{module}.so"],
            cwd=source,
        )
    shell(
        *[
            sys.executable,
            "-m",
            "pip",
            "install",
            "--target",
            source / "src",
            "--only-binary=:all:",
        ],
        *["--platform=manylinux_2_28_aarch64", "--platform=manylinux2014_aarch64"],
        *["--python-version", headers.name.removeprefix("python"), "pytest", "hypothesis", "numpy"],
    )

    def python(*arguments):
        emulated = ["qemu-aarch64", "-L", arm_root, arm_root / "usr/bin/python3"]
        return shell(*emulated, *arguments, cwd=tmp_path, PYTHONPATH=str(source / "src")).stdout

    assert json.loads(python("-m", "fastsolitario", "info", "--json"))["instructions"] == "NEON"
    tests = [next(ROOT.glob(f"tests/*/test_{name}.py")) for name in ON_ARM]
    chosen = "not python and (not each_lane or 1-13-joined or None-10-commas)"  # emulation is slow
    print(python("-m", "pytest", "-q", "-pno:cacheprovider", "-k", chosen, *tests)[-80:])
