"""What ends the reading of an input, even where bad deals are set aside, and what only warns."""

import csv
import gzip

import pytest
from packing import cut_bgzf, framed
from support import SAMPLE, SAMPLE_OUT, WIN, faults, going_on, outcome, run

CARDS = WIN[2:-1]
WON = (1, 1, 10, 4)
END = b"0\n"
JOIN = "try concatenated=True"
QUOTE = "takes in a deal: close or remove the quote"
NULLS = [b"NULL", b"null", b"NA", b"na", b"NaN", b"NAN", b"None", b"nONE", b"#N/A", b"#n/a"]


def table(*rows):
    return b"\n".join([b"id,deal,note", b"a,D,x", *rows, b"z,D,x\n"]).replace(b"D", CARDS)


# Each has the deals that come before it, its line, and words that its message must have.
DAMAGE = {
    "a deal after the 0": (WIN + END + WIN + END, 1, 4, JOIN),
    "a deal after the 0 and a title": (WIN + END + b"Caso 2\n" + WIN, 1, 4, JOIN),
    "a deal after the 0 and a comment": (WIN + END + b"# more\n" + WIN, 1, 5, JOIN),
    "a deal after the 0 and a Ctrl-Z": (WIN + b"0\x1a" + WIN, 1, 3, JOIN),
    "a bad deal after the 0": (WIN + END + b"1\nNULL\n", 1, 4, JOIN),
    "over 64 KiB of spaces after the 0": (WIN + b"0" + b" " * 65537, 1, 3, JOIN),
    "over 64 KiB of words after the 0": (WIN + END + b"word\n" * 13108, 1, 3, JOIN),
    "101 deals and no 0": (WIN * 101, 101, 203, "add the 0, if the input is whole"),
    "nothing": (b"", 0, 1, "a lone 0 means no deals"),
    "only blank lines": (b"\n \n", 0, 3, "a lone 0 means no deals"),
    "only a byte order mark": (b"\xef\xbb\xbf", 0, 1, "a lone 0 means no deals"),
    "five cards in a title": (b"a\nCaso 1 O 2 O 3 O 4 O 5 O\n" + WIN + END, 0, 2, "holds a deal"),
    **{f"the title {null.decode()}": (null + b"\n" + WIN + END, 0, 1, "missing") for null in NULLS},
    "a table with a quote in an id": (table(b'"b,D,x', b'c",D,x'), 1, 3, QUOTE),
    "a table with a quote in a deal": (table(b'b,"D,x', b'c,D",x'), 1, 3, QUOTE),
    "a table with a quote in a note": (table(b'b,D,"x', b'c,D,x"'), 1, 3, QUOTE),
    "a table with a quote after a note's line": (table(b'b,D,"', b'c,D,"'), 1, 3, QUOTE),
}
# Each has its deals and its warnings.
SOUND = {
    "a word after the 0": (WIN + END + b"GANA\n", 1, 1),
    "64 KiB after the 0": (WIN + b"0" + b" " * 65536, 1, 0),
    "100 deals and no 0": (WIN * 100, 100, 1),
    "a lone 0": (END, 0, 0),
    "four cards in a title": (b"Caso 1 O 2 O 3 O 4 O\n" + WIN + END, 1, 1),
    "a title that starts with a null": (b"None of these is hard\n" + WIN + END, 1, 1),
    "a table with no rows": (b"id,deal,note\n", 0, 0),
    "a table with a note of two lines": (table(b'b,D,"x\ny"'), 3, 0),
    "a table with a deal of two lines": (table(b'b,"1\nD",x'), 3, 0),
    "a table with a deal of two lines as a note": (table(b'b,D,"1\nD"'), 3, 0),
}


def column_for(name):
    return "deal" if name.startswith("a table") else None


@pytest.mark.parametrize("name", DAMAGE)
def test_damage(name, backend):
    text, deals, line, words = DAMAGE[name]
    rows, damage = going_on(text, backend, column=column_for(name))
    assert (rows, damage.line) == ([WON] * deals, line)
    assert words in damage.reason
    for stream in (False, True):
        found = outcome(text, backend, 2, len(text) // 9 + 1, stream, column_for(name))
        assert (found[0], found[2]) == (rows, str(damage))


@pytest.mark.parametrize("name", SOUND)
def test_what_comes_near_to_it(name, backend):
    text, deals, warned = SOUND[name]
    rows, warnings, error = outcome(text, backend, column=column_for(name))
    assert (rows, len(warnings), error) == ([WON] * deals, warned, None)
    _, damage = going_on(text, backend, column=column_for(name), strict=True)
    assert ([str(damage)] if damage else []) == warnings


@pytest.mark.parametrize(("last", "is_damage"), [(40, False), (41, True)])
def test_the_deals_of_joined_inputs_count_together(last, is_damage):
    rows, damage = going_on(WIN * 60 + END + WIN * last, concatenated=True)
    assert (len(rows), bool(damage)) == (60 + last, is_damage)


@pytest.mark.parametrize("null", NULLS)
def test_a_null_is_no_title_of_a_joined_input_or_of_a_table(null, backend):
    text = WIN + END + b"# a\ntitle\n" + WIN + END + null + b"\n" + WIN + END
    rows, damage = going_on(text, backend, concatenated=True)
    assert (rows, damage.line) == ([WON] * 2, 9)
    rows, damage = going_on(null + b"\n" + table(), backend, column="deal")
    assert (rows, damage.line) == ([], 1)


def test_bgzf_without_its_end_marker():
    assert going_on(framed("bgzf", WIN * 9 + END, 99)) == ([WON] * 9, None)
    for how in ({}, {"threads": 2, "chunk": 64}, {"stream": True}):
        _, damage = going_on(cut_bgzf(WIN * 9 + END, 99), **how)
        assert "end marker is missing" in damage.reason


def test_validate_stops_there():
    bad = WIN.replace(b"7", b"8")
    assert [fault.line for fault in faults(bad + END + bad + END)] == [2, 4]


def test_files_that_are_joined_in_a_pipe():
    result = run(stdin=SAMPLE * 2)
    assert (result.returncode, result.stdout) == (1, SAMPLE_OUT)
    assert b"name several files separately, or try --concatenated" in result.stderr
    result = run("--concatenated", stdin=SAMPLE * 2)
    assert (result.returncode, result.stdout, result.stderr) == (0, SAMPLE_OUT * 2, b"")


def test_a_deal_on_the_line_of_a_0_may_be_a_row():
    assert "try column=" in outcome(b"0,ana," + WIN, None)[2]


def test_a_damaged_input_adds_nothing_and_the_next_is_read(tmp_path):
    (tmp_path / "a.in").write_bytes(WIN + WIN.replace(b"7", b"8") + WIN + CARDS + b"\n" + SAMPLE)
    (tmp_path / "b.in").write_bytes(SAMPLE)
    result = run("a.in", "b.in", "--rejects", "r.csv", "--details", cwd=tmp_path)
    rows = csv.DictReader(result.stdout.decode().splitlines())
    found = [(row["file"], row["verdict"]) for row in rows]
    assert (result.returncode, found) == (1, [("b.in", "PIERDE"), *[("b.in", "GANA")] * 2])
    listed = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    places = [(row["file"], row["deal"], row["line"]) for row in listed]
    assert places == [("a.in", "2", "4"), ("a.in", "", "7")]


def test_check_and_explain_take_joined_inputs(tmp_path):
    (path := tmp_path / "a.in").write_bytes(SAMPLE * 2)
    for command, stdin in [
        (["check", path, "-"], SAMPLE_OUT * 2),
        (["explain", path, "--deal", 5], b""),
    ]:
        refused = run(*command, stdin=stdin)
        assert (refused.returncode != 0, b"try --concatenated" in refused.stderr) == (True, True)
        assert run(*command, "--concatenated", stdin=stdin).returncode == 0


def test_explain_reads_on_to_the_checksum(tmp_path):
    data = gzip.compress(WIN * 50_000 + END)
    (path := tmp_path / "a.in.gz").write_bytes(data[:-8] + bytes(4) + data[-4:])
    result = run("explain", path, "--deal", 1)
    assert (result.returncode, b"the gzip stream is corrupt" in result.stderr) == (1, True)
