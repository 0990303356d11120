"""Legal input stays with the backend and on the threads, however it is spelled.

Nothing here is timed. Each test counts what is left to Python, and to the calling thread.
"""

import random
import re
import threading
import uuid
from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packing import framed
from support import (
    JOINTS,
    LOOSE_SPELLINGS,
    SPELLINGS,
    WIN,
    canonical,
    events_of,
    in_memory,
    random_decks,
    respell,
    rows_of,
)

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.files.inputs import Input
from fastsolitario.pipeline import forms, opening
from fastsolitario.pipeline.tasks import Check, Judge

DECKS = random_decks(3000)
WON = [row[0] for row in rows_of(DECKS)]
TEXT = canonical(DECKS)
CARDS = TEXT.splitlines()[1::2]
CHUNK = 1 << 13  # so that each text has several parts


def in_inputs(deals, before=b"", after=b""):
    starts = range(0, len(DECKS), deals)
    return b"".join(before + canonical(DECKS[at : at + deals]) + after for at in starts)


def table(header, row):
    rng = random.Random(0)
    ids = (str(uuid.UUID(int=rng.getrandbits(128))).encode() for _ in CARDS)
    rows = (row % {b"deal": cards, b"id": next(ids)} for cards in CARDS)
    return header + b"\n" + b"\n".join(rows)


TEXTS = {
    **{
        name: lambda spell=spell: spell(TEXT)
        for name, spell in (SPELLINGS | LOOSE_SPELLINGS).items()
    },
    "anything legal": lambda: respell(DECKS, random.Random(0), 0.5),
    "padded lines": lambda: TEXT.replace(b"\n", b"," * 700 + b"\n"),
    "a comment before each": lambda: re.sub(rb"(?m)^([1-4])$", rb"# 3 E 4 5\n\1", TEXT),
}
JOINED = {
    "three deals in each": lambda: in_inputs(3),
    "on one line": lambda: in_inputs(3).replace(b"\n", b" "),
    "a BOM and a Ctrl-Z": lambda: in_inputs(3, b"\xef\xbb\xbf", b"\x1a").replace(b"\n", b"\r\n"),
    "titles": lambda: in_inputs(3, "Último caso, 2026-01-02 03:04:05\n#a\n".encode()),
    "empty inputs": lambda: in_inputs(3, after=b"0\n"),
}
TABLES = {
    "a note of two lines": (b"deal,note", b'%(deal)s,"seen\n2026-01-02 03:04:05.678901"'),
    "a long note first": (b"note,deal", b'"' + b"a line\n" * 20 + b'",%(deal)s'),
    "an id and a trailing comma": (b"deal,id", b"%(deal)s,%(id)s,"),
    "lines and a trailing comma": (b"deal,id", b'%(deal)s,"a\n%(id)s",,,'),
    "text after a quote": (b"note,deal", b'"a" b"c,"%(deal)s" '),
    "another deal, in lines": (b"deal,other", b'%(deal)s,"\n%(deal)s"'),
    "blank rows": (b"id,deal", b"%(id)s,%(deal)s\n \t,\xc2\xa0;"),
    "a padded cell": (b"id,deal", b"7,%(deal)s" + b" " * 300 + b"00"),
    "one column": (b"deal", b'"%(deal)s"\r'),
}


@pytest.fixture
def slow(monkeypatch):
    """Counts the gaps that Python reads, the calls to a backend, and the caller's own deals."""
    counts = Counter()

    def read_gap(*arguments, real=forms.read_gap):
        counts["gaps"] += 1
        return real(*arguments)

    def counting(real):
        def run(*arguments):
            scan, result = real(*arguments)
            counts["calls"] += 1
            if threading.current_thread() is threading.main_thread():
                counts["on the caller"] += scan.extent.deals
            return scan, result

        return run

    for module in (forms, opening):
        monkeypatch.setattr(module, "read_gap", read_gap)
    for task in (Judge, Check):
        monkeypatch.setattr(task, "run", counting(task.run))
    return counts


def assert_in_bulk(slow, text):
    """Python has a few steps for each chunk, and not for each deal. The caller has only seams."""
    chunks = len(text) // CHUNK + 1
    assert 0 < slow["calls"] <= 4 * chunks
    assert slow["gaps"] <= 4 * chunks
    assert slow["on the caller"] < 0.1 * len(DECKS)


def verdicts(data, tmp_path, backend=None, **options):
    (tmp_path / "t").write_bytes(data)
    found = events_of([Input.of(tmp_path / "t")], 2, CHUNK, backend, **options)
    return [won for _, won in found if isinstance(won, int)]


@cache
def made(name):
    return table(*TABLES[name]) if name in TABLES else (TEXTS | JOINED)[name]()


@pytest.mark.parametrize("name", [*TEXTS, *JOINED, *TABLES])
def test_no_legal_deal_is_read_slowly(name, slow, tmp_path):
    options = {"column": "deal" if name in TABLES else None, "concatenated": name in JOINED}
    assert verdicts(made(name), tmp_path, **options) == WON
    assert_in_bulk(slow, made(name))


@pytest.mark.parametrize("name", ["three deals in each", "a note of two lines", "anything legal"])
def test_every_backend_takes_the_same(name, backend, slow, tmp_path):
    options = {"column": "deal" if name in TABLES else None, "concatenated": name in JOINED}
    assert verdicts(made(name), tmp_path, backend, **options) == WON
    if not (backend == "python" and name in JOINED):  # it leaves each 0 to the pipeline
        assert_in_bulk(slow, made(name))


def test_nor_is_a_canonical_deal(slow):
    assert fs.validate(in_memory(in_inputs(3)).source, canonical=True, concatenated=True) == []
    assert 0 < slow["calls"] + slow["gaps"] < 20


@pytest.mark.parametrize("spelling", LOOSE_SPELLINGS)
def test_nor_a_text_in_a_column(spelling, compiled, monkeypatch):
    def judge(block, *arguments):
        scan, outcomes = real(block, *arguments)
        batches.append(outcomes.won)
        return scan, outcomes

    batches, real = [], load(compiled).judge
    monkeypatch.setattr(load(compiled), "judge", judge)
    texts = [LOOSE_SPELLINGS[spelling](cards).decode() for cards in CARDS]
    assert list(fs.judge_array(texts, backend=compiled, threads=1)) == WON
    assert (list(b"".join(batches)), len(batches) < 10) == (WON, True)


@pytest.mark.parametrize("ending", [b"0", b"0 \r\n\r\n", b"0,,,\n", b"0\n\x1a"])
def test_a_short_input_takes_one_call(ending, slow):
    assert list(fs.judge_text(b"\xef\xbb\xbf" + WIN + ending)) == [True]
    assert (slow["calls"], slow["gaps"]) == (1, 0)


@pytest.mark.parametrize("kind", ["plain", "zstd frames"])
@pytest.mark.parametrize("column", [None, "deal"])
@pytest.mark.parametrize("step", [2, 400])
def test_the_threads_go_on_past_a_bad_deal(step, column, kind, slow, tmp_path):
    lines = (table(b"id,deal", b"7,%(deal)s") if column else TEXT).split(b"\n")
    for at in range(101, len(lines) - 1, step):
        lines[at] = lines[at].replace(b"7 ", b"8 ")
    text = b"\n".join(lines)
    data = text if kind == "plain" else framed(kind, text, 5000)
    found = verdicts(data, tmp_path, column=column, goes_on=True)
    assert len(found) == len(DECKS) - len(range(101, len(lines) - 1, step))
    assert_in_bulk(slow, text)


@given(
    st.lists(st.lists(st.sampled_from(JOINTS), max_size=6).map(b"".join), max_size=5),
    st.integers(8, 300),
    st.booleans(),
)
@settings(max_examples=600)
def test_the_backend_passes_a_zero_only_where_the_pipeline_would(joints, chunk, goes_on):
    text = b"".join(WIN[:-1] + b"\n0\n" * (len(joint) % 2) + joint for joint in joints) + WIN
    options = {"concatenated": True, "goes_on": goes_on, "archives": False}
    expected = events_of([in_memory(text)], backend="python", **options)  # which passes none
    assert events_of([in_memory(text)], **options) == expected
    assert events_of([in_memory(text)], 2, chunk, **options) == expected


def test_a_header_before_each_row_is_passed_by_the_backend(slow, tmp_path):
    text = b"".join(b"id,deal\n7,%s\n" % cards for cards in CARDS)
    assert verdicts(text, tmp_path, column="deal", concatenated=True) == WON
    assert_in_bulk(slow, text)


def test_joined_inputs_draw_one_warning_for_their_titles():
    found = events_of([in_memory(made("titles"))], 2, CHUNK, concatenated=True)
    warnings = [event for _, event in found if isinstance(event, str)]
    assert [warning.split(": ")[0] for warning in warnings] == ["t:1:1", "t:2:1"]
