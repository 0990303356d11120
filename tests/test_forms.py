"""Files as people save them: spellings, encodings, titles, endings and archives."""

import bz2
import gzip
import lzma
import random
import sys

import pytest
from support import CASES, SAMPLE, SAMPLE_OUT, WIN, canonical, outcome, random_decks, respell, run

import fastsolitario as fs
from fastsolitario.sources.compression import decompress

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FORMS = sorted((CASES / "forms").iterdir())
ROWS = outcome(SAMPLE, "python")[0]
PACKERS = {"gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress, "zstd": zstd.compress}


@pytest.fixture(params=[*PACKERS, "gzip without isal"])
def kind(request, monkeypatch):
    if "without" in request.param:
        monkeypatch.setitem(sys.modules, "isal", None)
    return request.param.split()[0]


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.name)
def test_form_at_every_cut(path, backend):
    whole = outcome(path.read_bytes(), backend)
    assert (whole[0], len(whole[1]), whole[2]) == (ROWS, path.name.startswith("warns"), None)
    for chunk in range(1, 200, 3):
        assert outcome(path.read_bytes(), backend, 2, chunk, stream=chunk % 2) == whole


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.name)
def test_form_from_a_pipe_and_strictly(path):
    warns = path.name.startswith("warns")
    result = run(stdin=path.read_bytes())
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (0, SAMPLE_OUT, warns)
    assert run("--strict", path).returncode == warns


@pytest.mark.parametrize(
    "title",
    ["# 1 2 3 \0\xff", "Año 2", "Él dijo", "ab", "\n\n  Caso 1 E 2 3\r\n\r#\nxx\nyy\nzz"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_titles(title, encoding):
    data = f"{title}\n{SAMPLE.decode()}".encode(encoding)
    for chunk in (1, 7, None):
        rows, warnings, error = outcome(data, "baseline", chunk=chunk)
        assert (rows, len(warnings), error) == (ROWS, 1, None)


@pytest.mark.parametrize(
    ("text", "deals", "warning"),
    [
        (b"", 0, "t:1:1: deal 1: expected a deal or the final 0, found an empty input"),
        (b"0", 0, None),
        (WIN[:-1] + b"\x1a", 1, "t:2:43: deal 2: expected a deal or the final 0"),
        (WIN + b"0\n\x1a\r\n,;", 1, None),
        (WIN + b"0\x1a" + WIN, 1, "t:3:3: deal 2: expected nothing after the final 0"),
        (WIN + b"0" + b" " * 65535 + b"x", 1, "t:3:65537: deal 2: expected nothing after"),
        (WIN + b"0" + b" " * 65536 + b"x", 1, None),
    ],
    ids=range(7),
)
def test_endings(text, deals, warning, backend):
    for chunk in (50, 5000, None):
        rows, warnings, error = outcome(text, backend, chunk=chunk)
        assert (len(rows), error) == (deals, None)
        assert [line[: len(warning)] for line in warnings] == ([warning] if warning else [])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_inside_an_archive(encoding, kind):
    data = PACKERS[kind](f"\ufeff{SAMPLE.decode()}".encode(encoding))
    assert outcome(data, "baseline", chunk=3) == (ROWS, [], None)


def test_large_file_that_changes_form(large, compiled, tmp_path):
    decks = random_decks(3000)
    plain = large.read_bytes()[:-2]
    odd = respell(decks, random.Random(0), 0.3).rstrip(b"0 \r\n\x1a") + b" "
    path = tmp_path / "mixed.in"
    path.write_bytes(
        plain + odd + plain.replace(b"\n", b" \r\n") + plain.replace(b"\n", b" ") + b"0"
    )
    usual = fs.judge_file(large).to_text()
    expected = usual + fs.judge_text(canonical(decks)).to_text() + usual * 2
    assert fs.judge_file(path, backend=compiled, threads=3).to_text() == expected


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
    assert error.startswith(f"t: the {kind} stream is corrupt")


def test_padding_after_gzip():
    assert outcome(gzip.compress(SAMPLE) + bytes(999), "baseline", chunk=64) == (ROWS, [], None)
    assert "corrupt" in outcome(gzip.compress(SAMPLE) + bytes(1 << 22), "baseline")[2]


def test_damage_is_blamed_on_the_archive_not_on_a_deal(large, backend):
    data = bytearray(gzip.compress(large.read_bytes(), compresslevel=0))
    data[data.index(b" E ", 1000) + 1] = ord("X")
    assert outcome(bytes(data), backend)[2].startswith("t: the gzip stream is corrupt")


def test_checksum_is_read_long_after_the_final_zero():
    data = bytearray(gzip.compress(SAMPLE + b" " * (1 << 22)))
    data[-6] ^= 1
    assert "corrupt" in outcome(bytes(data), "baseline", chunk=1000)[2]


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="zstd is in the standard library")
def test_zstd_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "backports", None)
    with pytest.raises(ImportError, match=r"\[compression\]"):
        fs.judge_text(zstd.compress(SAMPLE))


def test_a_member_for_each_deal_comes_in_large_chunks(kind):
    data = PACKERS[kind](WIN) * 3000 + PACKERS[kind](b"0\n")
    chunks = list(decompress(iter([data]), kind, "t", 1 << 20))
    assert [chunk for chunk in chunks if chunk] == [WIN * 3000 + b"0\n"]
