"""Ways to install, on this Python and this compiler."""

import subprocess
import sys
import tarfile
import zipfile

import pytest
from environments import Environment, shell
from support import BACKENDS, ROOT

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
    fresh = Environment(tmp_path)
    fresh.install(f"git+{ROOT.as_uri()}" if source == "git" else request.getfixturevalue(source))
    assert (fresh.judge_sample(), fresh.info()["backends"]) == ("", BACKENDS)


@pytest.mark.parametrize("compiler", ["false", "no-such-compiler"])
def test_without_a_compiler(compiler, sdist, tmp_path):
    fresh = Environment(tmp_path)
    assert fresh.install(
        sdist, CC=compiler, FASTSOLITARIO_REQUIRE_NATIVE="1", check=False
    ).returncode
    fresh.install(sdist, CC=compiler)
    (warning,) = fresh.judge_sample().splitlines()
    assert "Install a C compiler" in warning


def test_where_cython_fails(sdist, tmp_path):
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    source, fresh = next(tmp_path.glob("unpacked/*")), Environment(tmp_path)
    (source / "src/fastsolitario/backend/native/cards.pxd").write_text("not Cython")
    assert fresh.install(source, FASTSOLITARIO_REQUIRE_NATIVE="1", check=False).returncode
    fresh.install(source)
    assert "pure-Python backend" in fresh.judge_sample()


def test_a_users_script_passes_strict_mypy(wheel, tmp_path):
    fresh = Environment(tmp_path)
    fresh.install(wheel)
    (tmp_path / "script.py").write_text(SCRIPT)
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", fresh.python]
    assert "Success" in shell(*mypy, "script.py", cwd=tmp_path).stdout
