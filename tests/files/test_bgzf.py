"""BGZF that ends without its marker, however it is read."""

import gzip
import random

import pytest
from packing import bgzf_block, cut_bgzf, make, packed
from support import CASES, SAMPLE, WIN, events_of, in_memory, outcome, run

import fastsolitario as fs
from fastsolitario.backend.resources import Resources
from fastsolitario.files.inputs import Input
from fastsolitario.files.listing import Listing
from fastsolitario.game.rules import USUAL
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader
from fastsolitario.teaching.cases import read_cases

REASON = "the BGZF end marker is missing, so the file is cut short: fetch it again"
MARKER = bgzf_block(b"")
TABLE = b"deal\n" + WIN[2:] * 100
CUT = cut_bgzf(TABLE, 300)
# The threads, the chunk size and whether it is a stream: whole, in parts, and in order.
WAYS = [(1, None, False), (1, 200, False), (3, 200, False), (1, None, True), (3, 13, True)]


def from_another_system(blocks):
    return blocks.replace(b"\0\0\0\0\0\xff\6\0BC", b"\1\2\3\4\0\3\6\0BC")


@pytest.mark.parametrize(
    ("data", "is_cut"),
    [
        pytest.param(CUT, True, id="cut"),
        pytest.param(CUT + MARKER, False, id="whole"),
        pytest.param(CUT + bytes(70_000), True, id="cut and padded"),
        pytest.param(CUT + MARKER + bytes(70_000), False, id="whole and padded"),
        pytest.param(CUT + MARKER + bgzf_block(b"\n"), True, id="a marker in the middle"),
        pytest.param(CUT + MARKER + gzip.compress(b"\n"), False, id="other gzip follows"),
        pytest.param(CUT + bgzf_block(b"\n" * 256), True, id="a size that starts with NUL"),
        pytest.param(from_another_system(CUT), True, id="other headers, cut"),
        pytest.param(from_another_system(CUT + MARKER), False, id="other headers, whole"),
        pytest.param(gzip.compress(TABLE), False, id="no BGZF"),
    ],
)
def test_only_a_last_block_with_text_is_damage(data, is_cut):
    for way in WAYS:
        rows, warnings, error = outcome(data, None, *way, column="deal")
        assert (len(rows), warnings, error) == (100, [], f"t: {REASON}" if is_cut else None)


def test_a_last_block_that_is_as_long_as_any():
    noise = random.Random(0).randbytes(0xFF00)
    data = cut_bgzf(WIN * 4000 + b"0\n", 500) + bgzf_block(noise)
    for is_stream in (False, True):
        assert outcome(data, None, 2, 5000, is_stream)[1:] == ([], f"t: {REASON}")


def test_a_final_zero_does_not_excuse_it():
    with pytest.raises(fs.InputError, match=REASON):
        fs.judge_text(cut_bgzf(SAMPLE, 999))


@pytest.mark.parametrize("text", [WIN * 100 + WIN[:20], b"1 99 E\n" + WIN * 100], ids=len)
def test_it_is_blamed_in_place_of_a_bad_deal(text):
    for way in WAYS:
        assert outcome(cut_bgzf(text, 300), None, *way)[1:] == ([], f"t: {REASON}")


def test_a_cut_inside_a_block_is_just_damage():
    for missing in range(1, 9):
        for way in WAYS:
            found = outcome(CUT[:-missing], None, *way, column="deal")
            assert found[1:] == ([], "t: the gzip stream is truncated")


@pytest.mark.parametrize("kind", ["folder", "zip", "tar", "tar:gz"])
def test_a_member(kind, tmp_path):
    make(tmp_path / "t", kind, {"a.csv.bgz": CUT, "b.csv.bgz": CUT + MARKER})
    events = events_of([Input.of(tmp_path / "t", "t")], column="deal")
    assert (len(events), events[100]) == (201, ("t/a.csv.bgz", f"t/a.csv.bgz: {REASON}"))


def test_a_tar_is_damaged_under_its_own_name(tmp_path):
    data = cut_bgzf(packed("tar", {"a.in": SAMPLE}), 999)
    assert events_of([in_memory(data)])[2:] == [("t/a.in", 1), ("t", f"t: {REASON}")]
    with pytest.raises(fs.InputError, match=f"^t: {REASON}"):
        read_cases(Reader(Resources()), Listing([in_memory(data)], None), Options(), USUAL)
    (tmp_path / "t").write_bytes(data)
    result = run("--answers", "t", "-o", "out", cwd=tmp_path)
    assert (result.returncode, REASON in result.stderr.decode()) == (1, True)
    assert not list(tmp_path.glob("out/*"))


def test_it_is_a_fault_for_validate_and_is_never_hidden():
    faults = fs.validate(CASES / "bulk/bgzf-cut.csv.gz", column="deal")
    assert [fault.reason for fault in faults] == [REASON]
    result = run("--column=deal", "-q", stdin=CUT)
    assert (result.returncode, result.stdout) == (1, b"GANA\n" * 100)
    assert result.stderr.decode().splitlines() == [f"fastsolitario: <stdin>: {REASON}"]
