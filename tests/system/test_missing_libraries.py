"""A Python that lacks a library: the message names the file, the cause and the remedy."""

import bz2
import gzip
import io
import lzma
import pickle
import socket
import subprocess
import sys
import tarfile
import zipfile

import pytest
from support import SAMPLE, SAMPLE_OUT, WIN, posix

import fastsolitario as fs
from fastsolitario.cli import main
from fastsolitario.errors import MissingExtra, describe
from fastsolitario.teaching.packing import save_zip

if sys.version_info >= (3, 14):
    from compression import zstd

    ZSTD = "compression.zstd"
    NO_ZSTD = ("zstd needs the compression.zstd module", "built with libzstd")
else:
    from backports import zstd

    ZSTD = "backports.zstd"
    NO_ZSTD = ("zstd before Python 3.14 needs backports.zstd", " backports.zstd")

# For each suffix: how to compress, the module to take away, and the message's start and end.
KINDS = {
    "gz": (gzip.compress, "zlib", "gzip needs the zlib module", "built with zlib"),
    "bz2": (bz2.compress, "bz2", "bzip2 needs the bz2 module", "built with libbz2"),
    "xz": (lzma.compress, "lzma", "xz needs the lzma module", "built with liblzma"),
    "zst": (zstd.compress, ZSTD, *NO_ZSTD),
}


def run_without(modules, *arguments, cwd):
    """Runs the command on a Python in which those modules cannot be imported."""
    script = f"import sys; sys.modules.update(dict.fromkeys({modules}))\n"
    script += "import fastsolitario.__main__"
    command = [sys.executable, "-c", script, *arguments]
    result = subprocess.run(command, cwd=cwd, capture_output=True, timeout=300)
    return result.returncode, result.stdout, result.stderr.decode().strip()


def as_tar(data):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo("a.in")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


@pytest.mark.parametrize("suffix", KINDS)
@pytest.mark.parametrize("use", ["file", "tar", "output"])
def test_a_compressed_file(use, suffix, tmp_path, monkeypatch, capsys):
    compress, module, cause, remedy = KINDS[suffix]
    path = tmp_path / f"a.{suffix}"
    if use == "output":
        arguments = ["generate", "1", "-o", str(path)]
    else:
        path.write_bytes(compress(as_tar(SAMPLE) if use == "tar" else SAMPLE))
        arguments = [str(path)]
    monkeypatch.setitem(sys.modules, module, None)
    assert main(arguments) == 2
    message = capsys.readouterr().err.strip()
    assert message.startswith(f"fastsolitario: {path}: {cause}")
    assert message.endswith(remedy)
    assert list(tmp_path.iterdir()) == ([] if use == "output" else [path])


@pytest.mark.parametrize(
    ("method", "module"),
    [(zipfile.ZIP_DEFLATED, "zlib"), (zipfile.ZIP_BZIP2, "bz2"), (zipfile.ZIP_LZMA, "lzma")],
)
def test_a_member_of_a_zip(method, module, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive:
        archive.writestr("b.in", SAMPLE)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"a\.zip.b\.in: \w+ needs the {module} module") as error:
        fs.judge_file(tmp_path / "a.zip")
    assert describe(pickle.loads(pickle.dumps(error.value))) == str(error.value)  # as on a cluster


def test_a_package_as_a_zip(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "zlib", None)
    with pytest.raises(ImportError, match=r"a\.zip: deflate needs the zlib module"):
        save_zip(str(tmp_path / "a.zip"), {"b": b"c"})


@pytest.mark.parametrize("threads", ["-j1", "-j2"])
def test_earlier_files_are_judged_and_need_only_their_own_library(threads, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.in", SAMPLE)
    (tmp_path / "b.tar").write_bytes(as_tar(SAMPLE))
    frames = [zstd.compress(WIN) * 30_000, zstd.compress(SAMPLE)]  # enough to be cut
    (tmp_path / "c.zst").write_bytes(b"".join(frames))
    (tmp_path / "d.xz").write_bytes(lzma.compress(SAMPLE))
    missing = ["zlib", "isal", "_bz2", "_lzma"]
    names = ["a.zip", "b.tar", "c.zst", "d.xz"]
    code, verdicts, message = run_without(missing, threads, *names, cwd=tmp_path)
    assert (code, verdicts) == (2, SAMPLE_OUT * 2 + b"GANA\n" * 30_000 + SAMPLE_OUT)
    assert message.startswith("fastsolitario: d.xz: xz needs the lzma module, which this Python")


class Batches:
    def __arrow_c_stream__(self, requested_schema=None):
        raise AssertionError("only pyarrow would ask")


@pytest.mark.parametrize(
    "call",
    [
        lambda: fs.judge_text(SAMPLE).to_arrow(),
        lambda: fs.generate(1, seed=1).to_arrow(),
        lambda: fs.judge_array(Batches()),
    ],
    ids=["verdicts", "deals", "stream"],
)
def test_without_pyarrow(call, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "fastsolitario.output.arrow", raising=False)
    with pytest.raises(ModuleNotFoundError, match=r"needs pyarrow: run .+ pyarrow$"):
        call()


def test_fsspec_without_its_web_client(monkeypatch):
    """Dask brings fsspec, but not aiohttp."""
    monkeypatch.setitem(sys.modules, "aiohttp", None)
    monkeypatch.delitem(sys.modules, "fastsolitario.files.web", raising=False)
    monkeypatch.delattr("fastsolitario.files.web", raising=False)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/a.in"
        with pytest.raises(OSError, match=r"HTTP needs the .dask. extra: .+ aiohttp") as error:
            fs.judge_file(url)
    assert error.value.filename == url


@posix
@pytest.mark.parametrize(
    ("folder", "files", "command"),
    [
        ("a b", {"pyvenv.cfg": "home = /"}, "'/a b/python' -m pip install"),
        ("venvs/fs", {"pipx_metadata.json": "", "pyvenv.cfg": "uv = 1"}, "pipx inject fs"),
        ("cache/fs", {"pipx_metadata.json": ""}, "'/a b/python' -m pip install"),
        ("tools/fs", {"pyvenv.cfg": "home = /\nuv = 1"}, "uv pip install --python '/a b/python'"),
    ],
)
def test_the_remedy_suits_the_installer(folder, files, command, tmp_path, monkeypatch):
    (tmp_path / folder).mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / folder / name).write_text(text)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / folder))
    monkeypatch.setattr(sys, "executable", "/a b/python")
    table = MissingExtra.needed_for("a table", "pyarrow")
    assert str(table) == f"a table needs pyarrow: run {command} pyarrow"
    plot = MissingExtra.needed_for("a plot", "plot")
    assert str(plot) == f"a plot needs the 'plot' extra: run {command} matplotlib"
