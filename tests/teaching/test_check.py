import csv
import gzip
import io
import json

import pytest
from support import CASES, SAMPLE_OUT, Endless, in_memory, posix, run, run_suggested

from fastsolitario import InputError
from fastsolitario.backend.resources import Resources
from fastsolitario.files.inputs import Input
from fastsolitario.teaching.checking import compare

INPUT = CASES / "sample.in"
ACCEPTED = {"accepted": True, "first_wrong_deal": None}
OUTPUTS = [
    (SAMPLE_OUT, ACCEPTED),
    (b"\xef\xbb\xbf  PIERDE\xc2\xa0GANA\r\n\r\n\tGANA\x1a", ACCEPTED),
    (gzip.compress(SAMPLE_OUT.decode().encode("utf-16"), mtime=0), ACCEPTED),
    (b"PIERDE PIERDE PIERDE", {"wrong": 2, "first_wrong_deal": 2, "found": "PIERDE"}),
    (b"PIERDE GANA Gana", {"wrong": 1, "first_wrong_deal": 3, "wrong_case": True}),
    (b"gana GANA GANA", {"wrong": 1, "wrong_case": False}),
    (b"GANA gana gana", {"wrong": 3, "first_wrong_deal": 1, "wrong_case": True}),
    (b"PIERDE,GANA;GANA;", ACCEPTED),
    (b"PIERDEGANA GANA", {"wrong": 1, "missing": 1, "found": "PIERDEGANA"}),
    (
        b"PIERDE " + b"G" * 99 + b"\xc2\xa0GANA",
        {"wrong": 1, "missing": 0, "found": "G" * 20 + "..."},
    ),
    (b"PIERDE\n", {"missing": 2, "first_wrong_deal": 2, "expected": "GANA", "found": None}),
    (b"", {"missing": 3, "first_wrong_deal": 1}),
    (SAMPLE_OUT + b"done now", {"wrong": 0, "extra": 2, "first_wrong_deal": None}),
    (SAMPLE_OUT + b"\x1b[0m bye", {"extra": 2, "first_extra": r"\x1b[0m"}),
    (b'"PIERDE" GANA GANA', {"wrong": 1}),
    ("PIERDE GANA\u200b GANA".encode(), {"wrong": 1}),
]


@pytest.mark.parametrize(("text", "expected"), OUTPUTS, ids=range(len(OUTPUTS)))
def test_grade(text, expected, backend):
    for chunk in (1, 2, 5, 1000):
        resources = Resources(backend, chunk_size=chunk)
        result = vars(compare(in_memory(text), io.BytesIO(b"\0\1\1"), resources))
        assert result == {**result, "accepted": False, **expected}


def test_a_class(tmp_path):
    files = {"ana": SAMPLE_OUT, "luis": b"PIERDE GANA gana", "cut": gzip.compress(SAMPLE_OUT)[:-3]}
    for name, text in files.items():
        (tmp_path / name).write_bytes(text)
    assert run("check", INPUT, "ana", cwd=tmp_path).returncode == 0
    result = run("check", INPUT, *files, cwd=tmp_path)
    assert (result.returncode, b"wrong letter case" in result.stdout) == (1, True)

    result = run("check", INPUT, "absent", *files, "--json", cwd=tmp_path)
    absent, ana, luis, cut = json.loads(result.stdout)["outputs"]
    assert (result.returncode, ana["accepted"], luis["accepted"]) == (2, True, False)
    assert ("No such file" in absent["error"], "truncated" in cut["error"]) == (True, True)
    assert run_suggested(luis["explain"]).stdout.startswith(b"Deal 3 of")


@posix
def test_names_and_words_stay_text(tmp_path):
    name = "=1+[red]\x1b[2J\n,x"
    (tmp_path / name).write_bytes(b"@SUM(\x1b[1m)")
    plain = run("check", INPUT, name, cwd=tmp_path).stdout
    assert plain.startswith(rb"=1+[red]\x1b[2J\n,x: rejected")
    table = run("check", INPUT, name, "--csv", cwd=tmp_path).stdout
    assert b"\x1b" not in plain + table
    (row,) = csv.DictReader(table.decode().splitlines())
    assert (row["file"][:3], row["found"][:3], row["accepted"]) == ("'=1", "'@S", "false")


def test_one_wrong_verdict_among_many(large):
    words = run(large).stdout.split()
    words[177_776] = b"EMPATE"
    result = run("check", large, "-", "--json", stdin=b"\r\n".join(words))
    (graded,) = json.loads(result.stdout)["outputs"]
    assert (graded["wrong"], graded["first_wrong_deal"], graded["found"]) == (1, 177_777, "EMPATE")


def test_bad_input_grades_nothing():
    result = run("check", CASES / "bad/eight.in", CASES / "sample.out")
    assert (result.returncode, result.stdout) == (1, b"")


def test_endless_output_is_given_up_on(backend):
    def graded(filling):
        return compare(
            Input.of(Endless(SAMPLE_OUT, filling, 1 << 23), "t"),
            io.BytesIO(b"\0\1\1"),
            Resources(backend),
        )

    assert graded(b"GANA\n").extra == 1_000_000
    for filling in (b"\n", b"\0"):
        with pytest.raises(InputError, match="without a whole word"):
            graded(filling)


@pytest.mark.parametrize("chunk", [1 << 15, 100_003, 1 << 20])
@pytest.mark.parametrize("ending", [b"", b"GANA"])
def test_the_limit_on_blank_space_is_exact(chunk, ending):
    def graded(size):
        text = b"PIERDE GANA" + b"\n" * (size - len(ending))
        if ending:
            text += ending + b"\n"
        return compare(in_memory(text), io.BytesIO(b"\0\1\1"), Resources(chunk_size=chunk))

    assert graded(1 << 22).missing == (not ending)
    with pytest.raises(InputError, match="without a whole word"):
        graded((1 << 22) + 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SAMPLE_OUT + b"Press any key", b"expected nothing, found 'Press'"),
        (b"PK\3\4" + bytes(30), b"a zip file"),
        (SAMPLE_OUT.decode().encode("utf-16-le"), b"UTF-16 without a byte order mark"),
        (SAMPLE_OUT.decode().encode("utf-16-be"), b"UTF-16 without a byte order mark"),
    ],
)
def test_the_cause_is_named(text, words):
    result = run("check", INPUT, "-", stdin=text)
    assert (result.returncode, words in result.stdout) == (1, True)


def test_concatenated_inputs(tmp_path):
    (tmp_path / "two.in").write_bytes(INPUT.read_bytes() * 2)
    arguments = "check", tmp_path / "two.in", "-", "--json"
    assert run(*arguments, stdin=SAMPLE_OUT * 2).returncode == 1
    assert run(*arguments, "--concatenated", stdin=SAMPLE_OUT * 2).returncode == 0
    result = run(*arguments, "--concatenated", stdin=SAMPLE_OUT + b"GANA GANA GANA")
    (graded,) = json.loads(result.stdout)["outputs"]
    assert run_suggested(graded["explain"]).stdout.startswith(b"Deal 4 of")
