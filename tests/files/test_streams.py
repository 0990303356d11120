"""File objects, URLs and threads, each as awkward as the real ones are."""

import io
import json
import os
import subprocess
import sys
import tarfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import fsspec
import pytest
import requests
from support import CASES, SAMPLE, WIN, posix, run, serve

import fastsolitario as fs
from fastsolitario.files.sources import Meter, Seekable

EXPECTED = fs.judge_text(SAMPLE)


@posix
@pytest.mark.parametrize("buffering", [0, -1])
def test_a_non_blocking_pipe_is_read_to_its_end(buffering):
    def write_slowly():
        with open(writer, "wb", buffering=0) as sink:
            for text in (WIN, WIN, WIN + b"0\n"):
                time.sleep(0.05)
                sink.write(text)

    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    threading.Thread(target=write_slowly).start()
    with open(reader, "rb", buffering=buffering) as source:
        assert list(fs.judge_file(source)) == [True] * 3


@pytest.mark.parametrize("mode", ["r", "r|gz"])
def test_a_member_from_tarfile(mode):
    with tarfile.open(CASES / "reported/numbered-member.tar.gz", mode) as archive:
        assert fs.judge_file(archive.extractfile(archive.next())) == EXPECTED


def test_objects_that_only_read():
    class Inheriting(io.BufferedIOBase):
        read = staticmethod(io.BytesIO(SAMPLE).read)

    mutable = io.BytesIO(SAMPLE)
    for source in (
        Inheriting(),
        SimpleNamespace(read=io.BytesIO(SAMPLE).read),
        SimpleNamespace(read=lambda size: bytearray(mutable.read(7)), name=3, fileno=None),
    ):
        assert fs.judge_file(source) == EXPECTED


def test_utf16_opened_as_text(tmp_path):
    (tmp_path / "a").write_text(SAMPLE.decode(), "utf-16")
    with open(tmp_path / "a", encoding="utf-8") as file, pytest.raises(TypeError, match="binary"):
        fs.judge_file(file)


def test_http_without_ranges(large):
    with serve(large.parent) as address:
        url = f"{address}/{large.name}"
        assert fs.judge_file(url) == fs.judge_file(large)
        with requests.get(url, stream=True) as response:
            assert fs.judge_file(response.raw) == fs.judge_file(large)
        with pytest.raises(FileNotFoundError):
            fs.judge_file(f"{address}/absent")


def test_a_member_by_url(large, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(large, "deals.in")
    summary = json.loads(run("stats", "--json", f"zip://deals.in::{tmp_path}/all.zip").stdout)
    assert summary["wins"] == fs.judge_file(large).wins


def test_threads_share_a_memory_url(large):
    fsspec.filesystem("memory").pipe("/shared", large.read_bytes())
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(fs.judge_file, ["memory://shared"] * 12)) == {fs.judge_file(large)}
    fsspec.filesystem("memory").rm("/shared")


def test_a_cache_does_not_outlast_its_call(tmp_path):
    for seed in (1, 2):
        (tmp_path / "a").write_text((deals := fs.generate(9, seed=seed)).to_text())
        assert fs.read_deals(f"simplecache::file://{tmp_path}/a") == deals


def test_without_pread_no_seek_comes_between_anothers_seek_and_read(large):
    class Slow(io.BufferedReader):
        def read(self, size):
            time.sleep(0.002)
            return super().read(size)

    with Slow(io.FileIO(large)) as file:
        source = Seekable(file, "t", 0, large.stat().st_size, Meter())
        assert fs.judge_file(source, threads=4) == fs.judge_file(large)


@pytest.mark.parametrize("allowed", [0, 1])
def test_threads_that_cannot_start(allowed, large, monkeypatch):
    def start(thread):
        if len(started) == allowed:
            raise RuntimeError("can't start new thread")
        started.append(real(thread))

    started, real, expected = [], threading.Thread.start, fs.judge_file(large)
    monkeypatch.setattr(threading.Thread, "start", start)
    assert (fs.judge_file(large, threads=8), len(started)) == (expected, allowed)


def test_ctrl_c_as_a_thread_starts_leaves_none_waiting(large, monkeypatch):
    def start(thread):
        real(thread)
        started.append(thread)
        if len(started) == 2:
            raise KeyboardInterrupt

    started, real = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", start)
    with pytest.raises(KeyboardInterrupt):
        fs.judge_file(large, threads=3)
    for thread in started:
        thread.join(30)
        assert not thread.is_alive()


def test_an_unfinished_iterator_at_exit(large):
    script = f"import fastsolitario as f; next(kept := f.iter_verdicts({str(large)!r}, threads=2))"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")
