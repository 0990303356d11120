"""Ways to install, on this Python and this compiler."""

import re
import runpy
import shlex
import subprocess
import sys
import tarfile
import tomllib
import zipfile

import pytest
from environments import STRICT, Environment, shell
from packaging.requirements import Requirement
from support import BACKENDS, CASES, ROOT

SCRIPT = """
import io
from fractions import Fraction
from pathlib import Path

import fastsolitario as fs

verdicts: fs.Verdicts = fs.judge_file(Path("deals"), threads=2, details=True)
first: bool = verdicts[0]
text: str = verdicts[1:].to_text()
total: int = verdicts.wins + verdicts.placed[0] + len(fs.judge_text(b"0"))
deals: fs.Deals = fs.generate(5, suits="1-4", seed=1)
won: bool = fs.wins(deals[0]) and fs.wins([(1, "O")]) and fs.explain("1 O").won
rows: list[bool] = list(fs.judge_array(deals)) + list(fs.judge_array([[1, 2]]))
chance: Fraction = fs.odds(2)
names: list[str] = fs.backends()
try:
    for batch in fs.iter_verdicts(io.BytesIO(b"0")):
        total += batch.wins + len(fs.read_deals("deals"))
except fs.InputError as error:
    line: int | None = error.line
both: fs.Stats = fs.stats(["a", Path("b")], glob="*.txt") + fs.simulate(5, start=5)
outcome: fs.Outcome = fs.play(fs.generate(1, only="gana")[0])
fs.generate(1, only="win")  # type: ignore[arg-type]
fs.judge_text(3)  # type: ignore[arg-type]
fs.absent  # type: ignore[attr-defined]
"""


def test_sdist_is_complete(sdist):
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    with tarfile.open(sdist) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    assert {name for name in tracked if not name.startswith(".")} <= packed
    assert not [name for name in packed if name.endswith(".c") and name not in tracked]


def test_wheel_has_types_and_no_c(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name.rpartition("/")[2] for name in archive.namelist()}
    assert {
        "py.typed",
        "scalar.pyi",
        "count.pyi",
        "baseline.pyi",
        "avx2.pyi",
        "avx512.pyi",
    } <= names
    assert not [name for name in names if name.endswith((".c", ".h"))]


@pytest.mark.parametrize("source", ["sdist", "wheel", "git"])
def test_installs_and_judges(source, request, tmp_path):
    """The wheel is optimised. The other two need only show that the whole source is there."""
    compiler = tmp_path / "cc"  # the last -O counts, and setup.py puts its own after CFLAGS
    compiler.write_text('#!/bin/sh\nexec cc "$@" -O0 -g0\n')
    compiler.chmod(0o755)
    fresh = Environment(tmp_path)
    package = f"git+{ROOT.as_uri()}" if source == "git" else request.getfixturevalue(source)
    fresh.install(package, CC=shlex.quote(str(compiler)))
    assert (fresh.judge_sample(), fresh.info()["backends"]) == ("", BACKENDS)


def test_parquet_needs_only_its_extra(wheel, tmp_path):
    fresh = Environment(tmp_path)
    write = [fresh.command, CASES / "sample.in", "-o", tmp_path / "out.parquet"]
    fresh.install(wheel)
    refused = shell(*write, check=False)
    assert (refused.returncode, "pyarrow" in refused.stderr) == (2, True)
    fresh.install(f"{wheel}[parquet]")
    shell(*write)
    read = "import pyarrow.parquet as pq; print(pq.read_table('out.parquet')['won'].to_pylist())"
    assert shell(fresh.python, "-c", read, cwd=tmp_path).stdout == "[False, True, True]\n"


def failure_of_a_strict_build(folder, **variables):
    """The last line of the error from a strict build in that folder, which must fail."""
    build = [sys.executable, "setup.py", "--quiet", "build_ext"]
    result = shell(*build, cwd=folder, check=False, **STRICT, **variables)
    assert result.returncode
    return result.stderr.splitlines()[-1]


@pytest.mark.parametrize("compiler", ["false", "no-such-compiler"])
def test_without_a_compiler(compiler, sources, sdist, tmp_path):
    assert compiler in failure_of_a_strict_build(sources, CC=compiler)
    fresh = Environment(tmp_path)
    fresh.install(sdist, CC=compiler)
    (warning,) = fresh.judge_sample().splitlines()
    assert "Install a C compiler" in warning


def test_where_cython_fails(sdist, tmp_path):
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    source, fresh = next(tmp_path.glob("unpacked/*")), Environment(tmp_path)
    (source / "src/fastsolitario/backend/native/cards.pxd").write_text("not Cython")
    assert "CompileError" in failure_of_a_strict_build(source)
    fresh.install(source)
    assert "pure-Python backend" in fresh.judge_sample()


def test_a_users_script_passes_strict_mypy(wheel, tmp_path):
    fresh = Environment(tmp_path)
    fresh.install(wheel)
    (tmp_path / "script.py").write_text(SCRIPT)
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", fresh.python]
    assert "Success" in shell(*mypy, "script.py", cwd=tmp_path).stdout


BOTH = {"isal", "backports.zstd"}


@pytest.mark.parametrize(
    ("platform", "with_wheels"),
    [
        ("cpython 3.11 linux x86_64", BOTH),
        ("cpython 3.13 linux aarch64", BOTH),
        ("cpython 3.13 darwin arm64", BOTH),
        ("cpython 3.13 darwin x86_64", BOTH),
        ("cpython 3.13 win32 AMD64", BOTH),
        ("cpython 3.15 linux x86_64", {"isal"}),
        ("cpython 3.13 win32 x86", {"backports.zstd"}),
        ("cpython 3.13 win32 ARM64", {"backports.zstd"}),
        ("cpython 3.13 linux i686", {"backports.zstd"}),
        ("cpython 3.13 linux ppc64le", {"backports.zstd"}),
        ("cpython 3.13 linux ppc64", set()),
        ("cpython 3.13 linux s390", set()),
        ("cpython 3.13 linux armv7l", set()),
        ("cpython 3.13 freebsd14 arm64", set()),
        ("cpython 3.16 linux x86_64", set()),
        ("pypy 3.11 linux x86_64", set()),
    ],
)
def test_compressors_are_required_only_where_they_have_wheels(platform, with_wheels):
    names = ("implementation_name", "python_version", "sys_platform", "platform_machine")
    values = dict(zip(names, platform.split(), strict=True))
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    conditional = [one for one in map(Requirement, declared) if one.marker]
    assert {one.name for one in conditional if one.marker.evaluate(values)} == with_wheels


def test_a_universal_build_for_macos_has_avx_in_its_x86_half(monkeypatch):
    """Clang shows the commands that it would run for each half, and needs no SDK for that."""
    modules = []
    monkeypatch.setattr("sysconfig.get_platform", lambda: "macosx-10.13-universal2")
    monkeypatch.setattr("Cython.Build.cythonize", lambda given, **_: given)
    monkeypatch.setattr("setuptools.setup", lambda ext_modules, **_: modules.extend(ext_modules))
    runpy.run_path(ROOT / "setup.py")
    flags = {module.name.rpartition(".")[2]: module.extra_compile_args for module in modules}
    clang = "clang -### --target=x86_64-apple-macos11 -arch arm64 -arch x86_64 -c -xc -"
    for name, feature in {"avx2": '"+avx2"', "avx512": '"+avx512bw"'}.items():
        printed = shell(*clang.split(), *flags[name]).stderr
        arm, x86 = (line for line in printed.splitlines() if '"-cc1"' in line)
        assert (feature in arm, "skylake" in arm, feature in x86) == (False, False, True)
        assert not re.search("warning:|error:", printed)
