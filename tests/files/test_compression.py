"""gzip, bzip2, xz and zstd: in members, cut anywhere, damaged, and as output."""

import bz2
import gzip
import itertools
import lzma
import random
import struct
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from packing import PACKERS, bgzf_block, zstd
from support import CASES, COMPILED, SAMPLE, SAMPLE_OUT, WIN, canonical, outcome, random_decks, run

import fastsolitario as fs
from fastsolitario.files import bgzf, libraries
from fastsolitario.files.compression import decompress
from fastsolitario.files.frames import find_cuts
from fastsolitario.files.outputs import open_output
from fastsolitario.files.sources import Memory
from fastsolitario.text.signatures import COMPRESSIONS, SUFFIXES

ROWS = outcome(SAMPLE, "python")[0]


@pytest.fixture(params=[*PACKERS, "gzip without isal"])
def kind(request, monkeypatch):
    if "without" in request.param:
        monkeypatch.setattr(libraries, "quick", lambda module: None)
    return request.param.split()[0]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_inside_an_archive(encoding, kind):
    data = PACKERS[kind](f"\ufeff{SAMPLE.decode()}".encode(encoding))
    assert outcome(data, "baseline", chunk=3) == (ROWS, [], None)


def test_members_may_end_anywhere(kind):
    text = canonical(random_decks(3000))
    members = b"".join(
        PACKERS[kind](text[at : at + 100_003]) for at in range(0, len(text), 100_003)
    )
    data = PACKERS[kind](b"") + members + PACKERS[kind](b"")
    for chunk in (999, 40_000, None):
        assert outcome(data, "baseline", 3, chunk) == outcome(text, "baseline")


def test_every_truncation_is_an_error(kind):
    data = PACKERS[kind](SAMPLE)
    for size in range(6, len(data)):
        assert outcome(data[:size], "baseline")[2] == f"t: the {kind} stream is truncated"


def test_junk_after_an_archive_is_an_error(kind):
    error = outcome(PACKERS[kind](SAMPLE) + b"some junk, not a member", "baseline")[2]
    assert error == f"t: other bytes follow a whole {kind} stream"


def test_padding_after_gzip():
    assert outcome(gzip.compress(SAMPLE) + bytes(999), "baseline", chunk=64) == (ROWS, [], None)
    assert "other bytes" in outcome(gzip.compress(SAMPLE) + bytes(1 << 22), "baseline")[2]


def test_damage_is_blamed_on_the_archive_not_on_a_deal(large, backend):
    data = bytearray(gzip.compress(large.read_bytes(), compresslevel=0))
    data[data.index(b" E ", 1000) + 1] = ord("X")
    assert outcome(bytes(data), backend)[2].startswith("t: the gzip stream is corrupt")


def test_checksum_is_read_long_after_the_final_zero():
    data = bytearray(gzip.compress(SAMPLE + b" " * (1 << 22)))
    data[-6] ^= 1
    assert "corrupt" in outcome(bytes(data), "baseline", chunk=1000)[2]


def test_a_member_for_each_deal_comes_in_large_chunks(kind):
    data = PACKERS[kind](WIN) * 3000 + PACKERS[kind](b"0\n")
    chunks = list(decompress(iter([data]), kind, "t", 1 << 20))
    assert [chunk for chunk in chunks if chunk] == [WIN * 3000 + b"0\n"]


@pytest.mark.parametrize("magic", range(0x184D2A50, 0x184D2A60))
def test_skippable_frames(magic):
    skipped = struct.pack("<II", magic, 3) + b"abc"
    for chunk in (1, None):
        data = skipped + zstd.compress(SAMPLE) + skipped
        assert outcome(data, "baseline", chunk=chunk) == (ROWS, [], None)


@pytest.mark.parametrize("flags", range(32))
def test_a_gzip_header_may_be_cut_anywhere(flags):
    fields = {4: b"\3\0abc", 8: b"name\0", 16: b"comment\0"}
    header = b"\x1f\x8b\x08%c\0\0\0\0\0\3" % flags
    header += b"".join(field for flag, field in fields.items() if flags & flag)
    header += struct.pack("<H", zlib.crc32(header) & 0xFFFF) if flags & 2 else b""
    data = (header + gzip.compress(SAMPLE)[10:]) * 2
    for at in range(1, len(data)):
        assert b"".join(decompress(iter([data[:at], data[at:]]), "gzip", "t", 99)) == SAMPLE * 2


@pytest.mark.parametrize(
    ("suffix", "library"), [("gz", gzip), ("bgz", gzip), ("bz2", bz2), ("xz", lzma), ("ZST", zstd)]
)
def test_output_is_compressed_by_its_name(suffix, library, tmp_path):
    out = tmp_path / f"out.{suffix}"
    assert run(CASES / "sample.in", "-o", out).returncode == 0
    assert library.decompress(out.read_bytes()) == SAMPLE_OUT
    run("generate", 20_000, "-o", out)
    assert fs.read_deals(out) == fs.generate(20_000)


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
@pytest.mark.parametrize("command", ["generate", "judge"])
def test_our_own_output_can_be_cut(command, suffix, large, tmp_path):
    words = ["generate", 50_000] if command == "generate" else ["--details", large]
    run(*words, "-o", out := tmp_path / f"out.{suffix}", "-j", 3)
    data, kind = out.read_bytes(), SUFFIXES[f".{suffix}"]
    assert b"".join(decompress(iter([data]), kind, "t", 1 << 20)) == run(*words, "-j", 1).stdout
    assert find_cuts(Memory(data), kind)


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_output_depends_on_its_text_alone(suffix, tmp_path):
    text = fs.generate(8000).to_text().encode()
    rng = random.Random(0)
    written = set()
    for threads, pieces in [(1, 1), (3, 5), (2, 400)]:
        cuts = [0, *sorted(rng.choices(range(len(text)), k=pieces - 1)), len(text)]
        with open_output(str(out := tmp_path / f"out.{suffix}")) as output:
            parts = [text[start:stop] for start, stop in itertools.pairwise(cuts)]
            output.put_all(parts[:-1], lambda threads=threads: threads)
            output.put(parts[-1])
        written.add(out.read_bytes())
    (data,) = written
    assert b"".join(decompress(iter([data]), SUFFIXES[f".{suffix}"], "t", 1 << 20)) == text


@pytest.mark.parametrize("command", [["generate", 9000], ["--details"], ["--only", "gana"]])
def test_compressed_output_is_the_same_however_it_is_made(command, large, tmp_path):
    written = set()
    for threads, backend, is_piped in [(1, COMPILED[0], False), (3, COMPILED[-1], True)]:
        inputs = [] if is_piped or "generate" in command else [large]
        options = "-o", tmp_path / "out.gz", "-j", threads, "--backend", backend
        run(*command, *inputs, *options, stdin=large.read_bytes() if is_piped else b"")
        written.add((tmp_path / "out.gz").read_bytes())
    assert len(written) == 1


def test_gzip_is_the_same_on_any_thread():
    """The threads stay alive, so each has its stack elsewhere. The texts repeat their start."""
    rng = random.Random(1)
    starts = [rng.randbytes(12) for _ in range(60)]
    texts = [
        start + b"".join(rng.randbytes(9) + start[at : at + 6] for at in (2, 1, 0, 3)) + b"ab" * 600
        for start in starts
    ]
    threads = 150
    all_started = threading.Barrier(threads, timeout=60)

    def compress_all(_):
        all_started.wait()
        return b"".join(map(bgzf.compress, texts))

    with ThreadPoolExecutor(threads) as pool:
        assert len(set(pool.map(compress_all, range(threads)))) == 1


def test_gzip_output_is_bgzf(tmp_path):
    run("generate", 2000, "-o", tmp_path / "out.gz")
    data, texts = (tmp_path / "out.gz").read_bytes(), []
    assert data.endswith(bgzf_block(b""))
    while data:
        size = struct.unpack("<H", data[16:18])[0] + 1
        assert data[12:14] == b"BC"
        texts.append(gzip.decompress(data[:size]))
        data = data[size:]
    assert max(map(len, texts)) < 1 << 16 < sum(map(len, texts)) == 348_002


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_output_is_a_whole_file(suffix, tmp_path):
    run("-o", out := tmp_path / f"out{suffix}", stdin=b"0")
    assert out.read_bytes().startswith(COMPRESSIONS[SUFFIXES[suffix]])
    assert not any(decompress(iter([out.read_bytes()]), SUFFIXES[suffix], "t", 99))


def test_isal_is_found_while_another_thread_is_ending_its_import(monkeypatch):
    """For a moment, a module is in `sys.modules` but is not yet an attribute of its package."""
    module = libraries.quick("igzip_lib")
    monkeypatch.delattr("isal.igzip_lib")
    libraries.quick.cache_clear()
    assert libraries.quick("igzip_lib") is module is not None
