"""However inputs are split among threads, they give what their plain text gives on one."""

import gc
import gzip
import os
import random
import struct
import sys
import threading
from bisect import bisect
from functools import cache
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packing import FRAMERS, PACKERS, framed, make, packed, zstd
from support import (
    SAMPLE,
    WIN,
    canonical,
    events_of,
    in_memory,
    outcome,
    random_decks,
    rows_of,
    run,
)

import fastsolitario as fs
from fastsolitario.backend.resources import Resources
from fastsolitario.files import libraries
from fastsolitario.files.inputs import Input
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader
from fastsolitario.pipeline.tasks import Judge

DECKS = random_decks(400)
TEXT = canonical(DECKS)
ROWS = rows_of(DECKS)
CHUNK = 512  # so that these few deals make many pieces
TABLES = {
    "plain": (b"id,deal\n", b"7,%s\n"),
    "quoted": (b'\xef\xbb\xbfsep=;\r\n"a";"deal";"b"\r\n', b'"x ""y"";";"%s";""\r\n'),
    "lines in cells": (b"deal,note\n", b'%s,"a\nb\r\n"\n'),
    "empty rows": (b"id\tdeal\r\r\n", b"7\t%s\r\r\n\t\n"),
    "one column": (b"deal\r", b"%s\r"),
}
edits = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 3),
        st.sampled_from([b"", b"?", b"0", b"\n0\n", b"\n# c\n", b'"', b"\n", b",", b"\r", b"\x1a"]),
    ),
    max_size=3,
)
cuts = st.tuples(st.integers(1, 5), st.sampled_from([64, 300, CHUNK, 2000]))


def edited(text, changes):
    for where, length, new in changes:
        text = text[: (at := int(where * len(text)))] + new + text[at + length :]
    return text


@cache
def table(kind):
    header, row = TABLES[kind]
    return header + b"".join(row % line for line in TEXT.splitlines()[1::2])


@pytest.mark.parametrize("kind", ["plain", *FRAMERS])
@given(edits, cuts, st.integers(100, 3000), st.booleans(), st.sampled_from([None, *TABLES]))
@settings(max_examples=40)
def test_a_split_file(kind, tmp_path, changes, cut, size, goes_on, layout):
    text = edited(table(layout) if layout else TEXT, changes)
    options = {"column": layout and "deal", "goes_on": goes_on}
    (tmp_path / "t").write_bytes(text if kind == "plain" else framed(kind, text, size))
    found = events_of([Input.of(tmp_path / "t", "t")], *cut, **options)
    assert found == events_of([in_memory(text)], **options)


@pytest.mark.parametrize("kind", ["folder", "named", "zip", "tar", "tar:gz"])
@given(st.lists(st.tuples(st.integers(0, 400), edits, st.integers(0, 5)), min_size=1), cuts)
@settings(max_examples=20)
def test_many_files(kind, tmp_path_factory, plans, cut):
    forms = [bytes, *PACKERS.values(), lambda text: framed("bgzf", text, 999)]
    texts = [edited(canonical(DECKS[:deals]), changes) for deals, changes, _ in plans]
    files = {f"{n:03}.in": forms[plans[n][2]](text) for n, text in enumerate(texts)}
    path = tmp_path_factory.mktemp("many") / "t"
    make(path, "folder" if kind == "named" else kind, files)
    named = [Input.of(path / name, f"t/{name}") for name in files]
    alone = [in_memory(text, f"t/{name}") for name, text in zip(files, texts, strict=True)]
    found = events_of(named if kind == "named" else [Input.of(path, "t")], *cut)
    assert found == [event for one in alone for event in events_of([one])]


class Watched(Judge):
    """Counts the deals that the calling thread plays."""

    on_caller = 0

    def run(self, backend, block):
        scan, outcomes = super().run(backend, block)
        if threading.current_thread() is threading.main_thread():
            self.on_caller += len(outcomes)
        return scan, outcomes


def share_of_the_caller(path, backend=None, column=None):
    reader, task = Reader(Resources(backend, 4, 4 * CHUNK)), Watched()
    won = b"".join(part.won for part in reader.results([Input.of(path)], task, Options(column)))
    assert won == bytes(row[0] for row in ROWS) * (len(won) // len(ROWS)) != b""
    return task.on_caller / len(won)


@pytest.mark.parametrize("kind", ["plain", *FRAMERS, *TABLES])
def test_the_caller_plays_only_the_deals_between_parts(kind, backend, tmp_path):
    (tmp_path / "t").write_bytes(framed(kind, TEXT, 999) if kind in FRAMERS else TEXT)
    assert kind in TABLES or share_of_the_caller(tmp_path / "t", backend) < 0.05
    if kind in TABLES:
        for data in (table(kind), framed("zstd frames", table(kind), 999)):
            (tmp_path / "t").write_bytes(data)
            assert share_of_the_caller(tmp_path / "t", backend, "deal") < 0.05


@pytest.mark.parametrize("kind", ["folder", "zip", "tar", "tar:gz"])
@pytest.mark.parametrize("pack", [lambda text, _: text, gzip.compress])
def test_the_caller_plays_next_to_none_of_many_files(kind, pack, tmp_path):
    make(tmp_path / "t", kind, {f"{n}.in": pack(TEXT, n) for n in range(1, 6)})
    assert share_of_the_caller(tmp_path / "t") < 0.05


@pytest.mark.parametrize(
    ("kind", "has_isal"),
    [*((kind, True) for kind in FRAMERS), ("bgzf", False), ("gzip members", False)],
)
def test_a_damaged_frame_is_never_taken_for_a_whole_one(kind, has_isal, monkeypatch):
    """Only gzip is read with isal. Half of the deals still make some twenty frames."""
    if not has_isal:
        monkeypatch.setattr(libraries, "quick", lambda _: None)
    text = canonical(DECKS[:200])
    data, rng = framed(kind, text, 999), random.Random(0)
    ends = list(
        accumulate(len(framed(kind, text[at : at + 999], 999)) for at in range(0, len(text), 999))
    )
    for at in rng.sample(range(64, len(data)), 40):
        flipped = data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
        for damaged in (flipped, data[:at] + data[at + 1 :], data[:at]):
            rows, warnings, error = outcome(damaged, None, 3, CHUNK)
            assert (
                error == outcome(damaged, None, 1, 77)[2] == outcome(damaged, None, stream=True)[2]
            )
            assert error or warnings or rows == ROWS[:200]
            before = text[: 999 * bisect(ends, at)].count(b"\n") // 2
            assert rows[:before] == ROWS[:before]


def test_a_false_mark_costs_only_its_own_part(tmp_path):
    decoy = zstd.compress(WIN * 30) * 9
    skipped = struct.pack("<II", 0x184D2A50, len(decoy)) + decoy
    halves = [framed("zstd frames", half, 999) for half in (TEXT[:2000], TEXT[2000:])]
    (tmp_path / "t").write_bytes(skipped.join(halves))
    for chunk in range(16, 2000, 97):
        assert outcome(skipped.join(halves), None, 3, chunk) == (ROWS, [], None)
    assert share_of_the_caller(tmp_path / "t") < 0.5


def test_long_padding_between_blocks_is_refused_as_in_a_stream():
    data = framed("bgzf", TEXT, 999)
    at = data.index(data[:16], len(data) // 2)
    padded = data[:at] + bytes(1 << 21) + data[at:]
    assert outcome(padded, None, 2, CHUNK)[2] == "t: other bytes follow a whole gzip stream"


def test_a_fault_in_a_later_file_follows_every_earlier_verdict(large, tmp_path):
    files = {"1.in": large.read_bytes(), "2.in.gz": gzip.compress(SAMPLE)[:-3], "3.in": SAMPLE}
    make(tmp_path / "t", "folder", files)
    expected = fs.judge_file(large).to_text().encode()
    for threads in (1, 2, 8):
        with open(tmp_path / "log", "wb") as log:
            result = run("t", "-j", threads, cwd=tmp_path, stdout=log, stderr=log)
        after = (tmp_path / "log").read_bytes().removeprefix(expected).splitlines()
        assert (result.returncode, len(after) <= 4) == (1, True)
        assert after[-1] == b"fastsolitario: t/2.in.gz: the gzip stream is truncated"


def test_details_name_and_number_alike_on_any_threads(large, tmp_path):
    files = {"a.in": large.read_bytes(), "b.in": WIN, "c" * 200 + ".in": large.read_bytes()}
    (tmp_path / "t").write_bytes(packed("tar", files))
    one, many = (run("--details", "t", "-j", threads, cwd=tmp_path) for threads in (1, 5))
    assert (one.stdout, one.stderr) == (many.stdout, many.stderr)
    numbers = [int(row.partition(b",")[0]) for row in many.stdout.splitlines()[1:]]
    assert numbers == [*range(1, 200_001), 1, *range(1, 200_001)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_no_file_stays_open(large, tmp_path):
    make(tmp_path, "folder", {f"{n}.in": b"?" * (n == 1) + large.read_bytes() for n in range(4)})
    gc.collect()
    gc.disable()
    try:
        before = os.listdir("/proc/self/fd")
        with pytest.raises(fs.InputError) as kept:
            fs.stats(tmp_path, threads=8)
        assert (kept.value.name[-4:], os.listdir("/proc/self/fd")) == ("1.in", before)
    finally:
        gc.enable()


def with_flags_in_a_header(data, at):
    return data[: at + 3] + bytes([data[at + 3] | 0x20]) + data[at + 4 :]


def with_padding(size):
    return lambda data, at: data[:at] + bytes(size) + data[at:]


@pytest.mark.parametrize("kind", ["bgzf", "gzip members"])
@pytest.mark.parametrize(
    ("change", "error"),
    [
        (with_flags_in_a_header, "t: the gzip stream is corrupt"),
        (with_padding(1 << 20), None),
        (with_padding((1 << 20) + 1), "t: other bytes follow a whole gzip stream"),
    ],
)
def test_gzip_is_checked_alike_however_it_is_read(kind, change, error):
    data = framed(kind, TEXT, 999)
    data = change(data, data.index(data[:10], len(data) // 2))
    for threads, chunk, stream in [(1, None, False), (2, 4 * CHUNK, False), (2, 3001, True)]:
        assert outcome(data, None, threads, chunk, stream)[2] == error
