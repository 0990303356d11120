"""Bad input: where the fault is said to be, and in what words."""

import pickle
import re

import pytest
from support import CASES, SAMPLE, SAMPLE_OUT, WIN, Endless, cases_in, outcome, run, with_flags

import fastsolitario as fs


@pytest.mark.parametrize("case", cases_in("bad"), ids=lambda case: case["file"])
def test_bad_case(case, backend):
    path = CASES / "bad" / case["file"]
    with pytest.raises(fs.InputError) as raised:
        fs.judge_file(path, backend=backend)
    error = pickle.loads(pickle.dumps(raised.value))
    position = [int(case[key]) if case[key] else None for key in ("deal", "line", "column")]
    assert [error.deal, error.line, error.column] == position

    result = run("--backend", backend, path)
    expected = f"fastsolitario: {with_flags(error)}"
    assert (result.returncode, result.stderr.decode().strip()) == (1, expected)
    if error.deal:
        assert str(error).startswith(f"{path}:{error.line}:{error.column}: deal {error.deal}: ")
        assert result.stdout == b"PIERDE\n" * (error.deal - 1)


REPORTED = {
    "title-holds-deal.in": ":1:1: deal 1: .* holds a deal after its label",
    "pandas-index.csv": ":2:1: deal 1: .* row index.* --column",
    "case-count.in": ":1:1: deal 1: .* number of cases",
    "no-count.in": "the suit count before the cards is missing",
    "float-values.csv": "expected a card value .* found '12.0'",
    "ps-append-zero.in": ":7:1: deal 4: .* the encoding changes to UTF-16 here",
    "gzip-trailing.in.gz": "other bytes follow a whole gzip stream",
    "long-window.in.zst": "--long.* zstd -d --long=31",
}


@pytest.mark.parametrize("case", cases_in("reported"), ids=lambda case: case["file"])
def test_reported_case(case, backend):
    result = run("--backend", backend, CASES / "reported" / case["file"])
    if case["result"] == "judged":
        assert (result.returncode, result.stdout) == (0, SAMPLE_OUT)
    else:
        assert result.returncode == 1
        assert re.search(REPORTED[case["file"]], result.stderr.decode())


FAULTS = [
    (WIN.replace(b"6 E", b"12 E"), "2:28: deal 1", "found 12 E twice; 6 E is missing"),
    (WIN.replace(b"6 E", b"6 C"), "2:28: deal 1", "only 1 suit (E), found 6 C"),
    (WIN.replace(b"12 E 2 E", b"12E2E"), "2:1: deal 1", "found '12E2E'; cards need a space"),
    (WIN.replace(b" 1 E", b"") + WIN, "1:1: deal 1", "only 9 of its 10 cards"),
    (WIN.replace(b" 1 E", b"") + b"0\n", "1:1: deal 1", "only 9 of its 10 cards"),
    (WIN.replace(b"7 E", b"\x1b[2J"), "2:14: deal 1", r"found '\x1b[2J'"),
    (WIN.replace(b"7 E", b"7" * 5000), "2:14: deal 1", "found '77777777777777777777...'"),
    (WIN.replace(b" 7", b"\xa17"), "2:12: deal 1", r"found 'E\xa17'"),
    (WIN.replace(b" 7", "à7".encode()), "2:12: deal 1", "found 'Eà7'"),
    (WIN.replace(b" 7", "\u200c7".encode()), "2:12: deal 1", r"found 'E\u200c7'"),
    (WIN + b"#N/A\n" + WIN, "3:1: deal 2", "found '#N/A'"),
    (WIN[:-1] + b" # note\n" + WIN, "2:44: deal 1", "a comment needs a line of its own"),
    (WIN[:2] + b"# note\n" + WIN[2:], "2:1: deal 1", "a comment needs a line of its own"),
    (
        WIN + (b"# " + b"x" * 700 + b"\n") * 94 + WIN,
        "2:43: deal 2",
        "more than 64 KiB of blank space",
    ),
    ((b"#" * 700 + b"\n") * 94 + WIN, "1:1: deal 1", "64 KiB of title lines and comments"),
    (b"Caso: [" + WIN[2:-1].replace(b" E", b"e,") + b"]\n0", "1:1: deal 1", "after its label"),
    (b"0,1," + WIN[2:], "1:1: deal 1", "row index"),
    (b"0\n\n" + WIN, "1:1: deal 1", "row index"),
    (WIN[:-1] + b",0\n" + WIN, "2:44: deal 2", "try column="),
    (WIN[:-1] + b'";"0"\r\n"' + WIN, "2:46: deal 2", "try column="),
    (b"250\n" + WIN, "1:1: deal 1", "a number of cases"),
    (b"1\r\n" + WIN, "1:1: deal 1", "a number of cases"),
    (WIN + WIN[2:], "3:1: deal 2", "the suit count before the cards is missing"),
    (WIN + WIN[2:].replace(b" E", b"E"), "3:1: deal 2", "count before the cards is missing"),
    (b"1.0" + WIN[1:], "1:1: deal 1", "whole numbers"),
    (WIN + WIN.decode().encode("utf-16"), "3:1: deal 2", "changes to UTF-16"),
    (WIN.decode().encode("utf-16") + WIN + b"0", "3:1: deal 2", "changes from UTF-16"),
    (b"1.in".ljust(257, b"\0") + b"ustar\0" + SAMPLE, "1:1: deal 1", "tar archive"),
    (WIN.replace(b" 7 E", b"\xc2\xa07 X"), "2:17: deal 1", "found 'X'"),
    (WIN.replace(b"\n", b"\r") + b"\r\n\n\r 7", "6:2: deal 2", "count from 1 to 4, found '7'"),
    (WIN + b"\x1a" + WIN, "3:1: deal 2", r"found '\x1a1'"),
    (WIN + b"title\n" + WIN, "3:1: deal 2", "found 'title'"),
    (WIN + b"4", "3:1: deal 2", "expected 40 cards, found the end of the input after 0"),
    (b"\xef\xbb\xbf9", "1:1: deal 1", "found '9'"),
    (b"\n# only a title\n\n", "2:1: deal 1", "there are no deals"),
    (b"title\n" * 6 + SAMPLE, "6:1: deal 1", "at most 5 title lines"),
    (b"#" + b"x" * 65536 + b"\n" + SAMPLE, "1:1: deal 1", "64 KiB of title lines"),
    (b"?\n" + SAMPLE, "1:1: deal 1", "found '?'"),
    (b"GANA\r\nPIERDE\r\n" * 50, "1:1: deal 1", "looks like an output file"),
    (b"deal,suits,verdict\n1,1,PIERDE\n", "2:5: deal 1", "looks like an output file"),
    (b"deals.in".ljust(257, b"\0") + b"ustar\0" + SAMPLE, "1:1: deal 1", "tar archive"),
    (b"PK\x03\x04\x14\0\n" + SAMPLE, "1:1: deal 1", "spreadsheet"),
    (b"\x7fELF\x02\x01\x01\0", "1:1: deal 1", "binary file"),
    (SAMPLE.decode().encode("utf-16-le"), "1:1: deal 1", "UTF-16 without a byte order mark"),
    (SAMPLE.decode().encode("utf-16-be"), "1:1: deal 1", "UTF-16 without a byte order mark"),
    (WIN.decode().encode("utf-16") + b"\x00\xd8", "3:1: deal 2", "found '\ufffd'"),
]


@pytest.mark.parametrize(("text", "place", "words"), FAULTS, ids=[case[2] for case in FAULTS])
def test_message(text, place, words, backend):
    whole = outcome(text, backend)
    assert whole[2].startswith(f"t:{place}: expected ")
    assert words in whole[2]
    assert outcome(text, backend, threads=2, chunk=max(len(text) // 200, 1)) == whole


@pytest.mark.parametrize("where", [0, 1, 6], ids=["before", "after the count", "inside"])
@pytest.mark.parametrize("chunk", [3000, 70_000, None])
def test_a_deal_and_a_gap_each_span_at_most_64_kib(where, chunk, backend):
    def padded(span):
        spaces = b" " * (span - (len(WIN.strip()) if where else len(b"\n")))
        return WIN * 3 + WIN[:where] + spaces + WIN[where:] + WIN * 9 + b"0"

    assert outcome(padded(65536), backend, 2, chunk) == ([(1, 1, 10, 4)] * 13, [], None)
    rows, _, error = outcome(padded(65537), backend, 2, chunk)
    assert len(rows) == 3
    if where:
        assert error.endswith("deal 4: expected a deal of at most 64 KiB, found a longer one")
    else:
        assert "deal 4: expected a deal or the final 0, found more than 64 KiB of blank" in error


def test_the_longest_deal_may_follow_the_longest_gap(backend):
    longest = WIN[:6] + b" " * (65536 - len(WIN.strip())) + WIN[6:]
    for chunk in (3000, None):
        found = outcome(WIN + b" " * 65535 + longest + b"0", backend, 2, chunk)
        assert found == ([(1, 1, 10, 4)] * 2, [], None)


@pytest.mark.parametrize("start", [b"", WIN, WIN[:20], b"title\n"])
@pytest.mark.parametrize(
    "filling", [b"\n", b"0", b"1", b"\0", b"y\n", b"title", b"junk\n", b"# a\n"]
)
@pytest.mark.filterwarnings("ignore::fastsolitario.InputWarning")
def test_endless_input_is_refused(start, filling, backend):
    with pytest.raises(fs.InputError):
        fs.judge_file(Endless(start, filling), backend=backend)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b" "])
def test_fault_deep_in_a_large_file(large, line_end, compiled, tmp_path):
    good = large.read_bytes()[:-2].replace(b"\n", line_end)
    path = tmp_path / "deep.in"
    path.write_bytes(good + b"9 " + good)
    place = f"1:{len(good) + 1}" if line_end == b" " else "400001:1"
    deal = 200_000 if line_end == b" " else 200_001  # on a deal's line, the 9 is part of that deal
    for arguments in ([path], ["-j", 1, path], ["-j", 4]):
        result = run("--backend", compiled, *arguments, stdin=path.read_bytes())
        assert (result.returncode, result.stdout.count(b"\n")) == (1, deal - 1)
        assert f":{place}: deal {deal}: ".encode() in result.stderr
