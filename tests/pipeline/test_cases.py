"""Each row of `expected.tsv` in `cases/rules` and `cases/bulk`, through the command."""

import csv
import shlex
from typing import NamedTuple

import pytest
from support import CASES, cases_in, run

HEADER = b"deal,suits,verdict,placed,passes"
WON, LOST, BAD = b"1,GANA,10,4", b"1,PIERDE,0,1", b",ERROR,,"


class Right(NamedTuple):
    """What a run must give.

    rejects: the deal and the line of each row in that file. Damage has no deal.
    """

    code: int
    output: bytes
    message: str = ""  # a part of what is on stderr
    rejects: list[tuple[str, str]] | None = None


def words(initials):
    spelled = {"G": b"GANA\n", "P": b"PIERDE\n", "E": b"ERROR\n"}
    return b"".join(spelled[initial] for initial in initials)


def details(*rows, kept=b"id"):
    lines = [b"%d,%s,%s\n" % (deal, *row) for deal, row in enumerate(rows, 1)]
    return b"%s,%s\n" % (HEADER, kept) + b"".join(lines)


RULES = {
    "deals-after-zero.in": Right(1, words("PGG"), "try --concatenated"),
    "glued-rows.csv": Right(
        1, details((WON, b"A1"), (BAD, b"A2"), (LOST, b"A4")), "1 fault", [("2", "3")]
    ),
    "shifted-id.csv": Right(
        1,
        details((WON, b"A1"), (BAD, b" Pontevedra"), (BAD, b"")),
        "2 faults",
        [("2", "3"), ("3", "4")],
    ),
    "quote-in-deal.csv": Right(1, details((b"1,PIERDE,7,6", b"1")), "1 fault", [("", "3")]),
    "tsv-quote-pair.tsv": Right(1, b"", ":2:4: deal 1: expected a row on each line, found a quote"),
    "two-lost-counts.in": Right(1, words("P"), "1 fault", [("", "3")]),
    "lost-line-end.in": Right(1, words("PE"), "2 faults", [("2", "4"), ("", "5")]),
    "three-a-line.in": Right(1, words("PGP"), "1 fault", [("", "2")]),
    "wrapped.in": Right(
        1,
        words("PPPPPG"),
        ":7:57: deal 7: expected a card value (1 to 7, 10, 11 or 12), found 'x'",
    ),
    "pipe.csv": Right(0, details((WON, b"A1"), (LOST, b"A2"))),
    "mac-roman.csv": Right(
        0, details((WON, b"Mu\x96oz"), (LOST, b"Mar\x8dal"), (LOST, b"Mar\x8fal"))
    ),
    "leading-space.csv": Right(0, details((WON, b" 7"), (LOST, b"7"))),
    "twin": Right(1, b"", "expected one copy of a.in, found a.in.gz too"),
    "caret": Right(0, words("P")),
}
GUARDED = [b"Xk3_a9Q", b"'-Xk3_a9Q", b"'@ana", b"'+34 600 000 000"]
BULK = {
    "keep-ids.csv": Right(0, details(*zip([WON, LOST] * 2, GUARDED, strict=True)), "--raw"),
    "keep-clash.csv": Right(0, details((WON, b"PIERDE"), kept=b"verdict.1")),
    "cat-tables.csv": Right(0, words("GP")),
    "globstar": Right(0, words("GGG")),
    "glob-twice": Right(0, words("GG")),
    "bgz-folder": Right(0, words("PG")),
    "left-out": Right(0, words("PPPPPG")),
    "bgzf-cut.csv.gz": Right(1, words("PG"), "the BGZF end marker is missing"),
    "updated.tar": Right(1, words("P"), "found a.in twice"),
}


def run_case(folder, case, tmp_path, *more):
    """Returns the run, and the rows of its file of rejects if it wrote one."""
    rejects = tmp_path / "r.csv"
    options = [rejects if word == "r.csv" else word for word in shlex.split(case["options"])]
    result = run(*options, *more, case["input"], cwd=CASES / folder)
    if not rejects.exists():
        return result, None
    return result, list(csv.DictReader(rejects.read_text().splitlines()))


def assert_right(right, result, listed):
    assert (result.returncode, result.stdout) == (right.code, right.output)
    assert right.message in result.stderr.decode()
    assert bool(result.stderr) == bool(right.message)
    assert (listed and [(row["deal"], row["line"]) for row in listed]) == right.rejects


@pytest.mark.parametrize("case", cases_in("rules"), ids=lambda case: case["input"])
@pytest.mark.parametrize("backend", ["native", "python"])
def test_rules(case, backend, tmp_path):
    assert_right(RULES[case["input"]], *run_case("rules", case, tmp_path, "--backend", backend))


@pytest.mark.parametrize("case", cases_in("bulk"), ids=lambda case: case["input"])
def test_bulk(case, tmp_path):
    result, listed = run_case("bulk", case, tmp_path)
    if case["options"] == "validate":
        places = [line.split(b": ")[1] for line in result.stdout.splitlines()]
        assert (result.returncode, places) == (1, [b"deal 2", b"deal 5", b"invalid, 2 faults"])
    elif case["input"] == "nightly":
        rows = list(csv.DictReader(result.stdout.decode().splitlines()))
        bad = [row["id"] for row in rows if row["verdict"] == "ERROR"]
        assert (result.returncode, len(rows), bad) == (1, 15, ["x1"])
        assert [row["id"] for row in listed] == bad
    else:
        assert_right(BULK[case["input"]], result, listed)
