"""`--only`, `--keep`, `--concatenated`, `--glob` and `--start`, and their like in the library."""

import csv
import gzip
import io
import json
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packing import make
from support import (
    BAD,
    CASES,
    GOOD,
    SAMPLE,
    SAMPLE_OUT,
    WIN,
    canonical,
    events_of,
    in_memory,
    oracle,
    problems_in,
    random_decks,
    run,
    run_suggested,
)

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.backend.blocks import Dialect, Rows
from fastsolitario.backend.resources import Resources
from fastsolitario.pipeline.events import Result
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader
from fastsolitario.pipeline.tasks import Judge
from fastsolitario.text.places import Ending

DECK, ONE = WIN[2:-1].decode(), WIN + b"0\n"
TABLE = f"id,deal\n7,{DECK}\n".encode()


@pytest.mark.parametrize("verdict", ["gana", "PIERDE"])
def test_only(verdict, backend):
    decks = random_decks(900)
    chosen = [deck for deck in decks if (oracle(deck)[0] == len(deck)) == (verdict == "gana")]
    text = canonical(decks).lower().replace(b"\n", b"\r\n")
    assert run("--only", verdict, "--backend", backend, stdin=text).stdout == canonical(chosen)


def test_only_on_every_thread_and_into_one_file(large, tmp_path):
    deals = fs.read_deals([large, GOOD])
    losses = deals[[not won for won in fs.judge_array(deals)]].to_text().encode()
    assert run(large, GOOD, "--only=pierde", "-j3", "-o", tmp_path / "o.gz").returncode == 0
    assert gzip.decompress((tmp_path / "o.gz").read_bytes()) == losses
    assert run("--only=gana", "--column=deal", stdin=TABLE).stdout == ONE
    assert run("--only=pierde", stdin=ONE).stdout == b"0\n"


def test_a_failed_filter_has_no_final_zero():
    result = run("--only=gana", stdin=WIN + BAD.read_bytes())
    assert (result.returncode, result.stdout[: len(WIN)], result.stdout[-2:]) == (1, WIN, b"E\n")


@pytest.mark.parametrize(
    "options",
    [
        "--only=gana --answers",
        "--answers --keep=id --column=deal",
        "--keep=id",
    ],
)
def test_options_that_do_not_go_together(options):
    assert run(GOOD, *options.split()).returncode == 2


def test_more_kept_cells_than_one_call_takes(tmp_path, backend):
    ids = [b"%04d" % row * 1000 for row in range(300)]
    deals = [WIN.splitlines()[1] if row % 7 else b"NULL" for row in range(300)]
    table = b"id,deal\n" + b"".join(b"%s,%s\n" % row for row in zip(ids, deals, strict=True))
    (tmp_path / "t.csv").write_bytes(table)
    options = "--column=deal", "--keep=id", "--rejects", tmp_path / "r.csv", "--backend", backend
    rows = [line.split(b",") for line in run(tmp_path / "t.csv", *options).stdout.splitlines()[1:]]
    verdicts = [b"ERROR" if deal == b"NULL" else b"GANA" for deal in deals]
    assert [(row[2], row[-1]) for row in rows] == list(zip(verdicts, ids, strict=True))


def test_keep(tmp_path, backend):
    cells = {
        "-3": "-3",
        "+1,5e-3": "+1,5e-3",
        "-1+2": "'-1+2",
        " =A1": "' =A1",
        "@x": "'@x",
        "-x7": "'-x7",
        "'-x7": "''-x7",
        "''=1": "'''=1",
        "'x": "'x",
        'a "b"\nc': 'a "b"\nc',
        "\x1b[0m": "\\x1b[0m",
        "José": "José",
        "": "",
    }
    with open(tmp_path / "t", "w", encoding="cp1252", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(["Año", "deal", "id"])
        for number, cell in enumerate(cells):
            writer.writerows([[cell, DECK, number], ["", "", ""]])
        file.write(f'loose"quote,{DECK},')
    options = "--column=deal", "--keep=id", "--keep=año", "--backend", backend
    output = run("t", "t", *options, cwd=tmp_path).stdout
    output = output.replace("año".encode(), "año".encode("cp1252"), 1)  # the option's own text
    header, *rows = csv.reader(io.StringIO(output.decode("cp1252"), newline=""))
    assert header == ["deal", "suits", "verdict", "placed", "passes", "id", "año", "file"]
    expected = [[str(number), cell, "t"] for number, cell in enumerate(cells.values())]
    assert [row[5:] for row in rows] == 2 * [*expected, ["", 'loose"quote', "t"]]
    assert b"named 'x'" in run("--column=deal", "--keep=x", stdin=TABLE).stderr


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("leading-space.csv", [b" 7", b"7"]),
        ("mac-roman.csv", [b"Mu\x96oz", b"Mar\x8dal", b"Mar\x8fal"]),
    ],
)
def test_kept_cells_keep_their_bytes_and_spaces(name, ids, backend):
    result = run(CASES / "rules" / name, "--column=deal", "--keep=id", "--backend", backend)
    assert [row.split(b",")[5] for row in result.stdout.splitlines()[1:]] == ids
    assert (result.returncode, result.stderr) == (0, b"")


def test_only_kept_cells_of_utf16_are_converted():
    table = f"id,deal\n Muñoz\xa0 ,{DECK}\n".encode("utf-16")
    result = run("--column=deal", "--keep=id", stdin=table)
    assert result.stdout.splitlines()[1] == "1,1,GANA,10,4, Muñoz\xa0 ".encode()


def test_kept_ids_stay_beside_their_deals(tmp_path):
    deals = fs.generate(120_000, "1-4")
    texts = deals.to_text().splitlines()[1::2]
    rows = "".join(f"{text};n{at}\n" + "\n" * (at % 7 == 0) for at, text in enumerate(texts, 1))
    (tmp_path / "t").write_text(f"deal;id\n{rows}")
    lines = run(tmp_path / "t", "--column=deal", "--keep=id", "-j3").stdout.decode().splitlines()
    expected = [
        [str(at), word, f"n{at}"]
        for at, word in enumerate(fs.judge_array(deals).to_text().split(), 1)
    ]
    assert [[row[0], row[2], row[5]] for row in csv.reader(lines[1:])] == expected


CELL_BYTES = [
    *(bytes([byte]) for byte in b"+-=@'.,;eE1 \t\n\"\x01\x7f\x80\x81\xa0\xc2\xe9\xed\xf4"),
    *(text.encode() for text in "é\x85\x9f€\U0001f0a1"),
]


@given(
    st.lists(
        st.lists(st.sampled_from(CELL_BYTES), max_size=5).map(b"".join), min_size=1, max_size=9
    ),
    st.booleans(),
    st.booleans(),
)
@settings(max_examples=1000)
def test_the_backends_keep_cells_alike(cells, is_quoted, guards):
    cells = [b'"%s"' % cell.replace(b'"', b'""') if is_quoted else cell for cell in cells]
    text = b"".join(b"\n%s,%s" % (DECK.encode(), cell) for cell in [*cells, b""])
    table = Dialect(b"deal,id", b",", 2, 0, (1, 0), guards)
    rows = Rows(text, Ending.END, table, goes_on=True)
    assert load().judge(rows, True) == load("python").judge(rows, True)


JOINED = [
    ONE,
    SAMPLE,
    b"0\n",
    ONE[:-1],
    b"\xef\xbb\xbf" + ONE.replace(b"\n", b"\r\n"),
    ONE + b"\x1a",
]


@given(st.lists(st.sampled_from(JOINED), min_size=1, max_size=12), st.none() | st.integers(1, 300))
def test_concatenated_inputs_give_what_each_would(backend, inputs, chunk):
    expected = events_of(map(in_memory, inputs))
    assert (
        events_of([in_memory(b"".join(inputs))], 2, chunk, backend, concatenated=True) == expected
    )


@given(
    st.lists(st.sampled_from([*JOINED, b"Title\n", b"# c\n", WIN, b"1 8 O\n"]), max_size=12),
    st.integers(1, 300),
    st.booleans(),
    st.booleans(),
)
@settings(max_examples=400)
def test_problems_in_concatenated_inputs_do_not_depend_on_the_cuts(inputs, chunk, joined, strict):
    def read(threads, chunk):
        options = Options(concatenated=joined, canonical=strict, goes_on=True)
        reader = Reader(Resources(None, threads, chunk))
        events = list(reader.events([in_memory(b"".join(inputs))], Judge(), options))
        verdicts = b"".join(event.value.won for event in events if isinstance(event, Result))
        return verdicts, [str(problem) for event in events for problem in problems_in(event)]

    assert read(2, chunk) == read(1, None)


def test_concatenated():
    both = gzip.compress(SAMPLE) + gzip.compress(ONE)
    result = run("-q", stdin=both)
    assert (result.returncode, result.stdout) == (1, SAMPLE_OUT)
    assert b"try --concatenated" in result.stderr
    assert b"--concatenated" in run("-q", stdin=SAMPLE + b"Title\n" + ONE).stderr
    assert run("-q", stdin=SAMPLE + b"The end\n").stderr == b""
    result = run("--concatenated", "--details", stdin=both)
    assert (result.stdout.splitlines()[-1], result.stderr) == (b"4,1,GANA,10,4", b"")
    assert json.loads(run("stats", "--concatenated", "--json", stdin=both).stdout)["deals"] == 4
    valid = run("validate", "--concatenated", "--canonical", stdin=SAMPLE + b"0\n" + ONE)
    assert valid.stdout == b"<stdin>: valid, 4 deals\n"
    assert b":11:14: deal 5: " in run("--concatenated", stdin=SAMPLE + BAD.read_bytes()).stderr
    assert run("--concatenated", stdin=ONE + b" " * 70_000 + ONE).returncode == 1


def test_check_and_explain_read_joined_inputs(tmp_path):
    files = {"joined.in": SAMPLE + ONE, "right": SAMPLE_OUT + b"GANA\n", "half": SAMPLE_OUT}
    make(tmp_path, "folder", files)
    for words in ("check joined.in half", "explain joined.in --deal 4"):
        refused = run(*words.split(), cwd=tmp_path)
        assert (refused.returncode, refused.stdout) == (1, b"")
        assert b"try --concatenated" in refused.stderr
    right = run("check", "joined.in", "right", "--concatenated", cwd=tmp_path)
    assert (right.returncode, right.stdout) == (0, b"right: accepted, 4 verdicts\n")
    half = run("check", tmp_path / "joined.in", tmp_path / "half", "--concatenated", "--json")
    (marked,) = json.loads(half.stdout)["outputs"]
    assert (half.returncode, marked["missing"]) == (1, 1)
    assert run_suggested(marked["explain"], "--extract").stdout == ONE


@pytest.mark.parametrize("kind", ["folder", "zip", "tar", "tar:gz"])
def test_glob(kind, tmp_path):
    files = {"a.in": SAMPLE, "d/b.TXT.gz": gzip.compress(ONE), "c.txt": ONE, "a.ans": b"?"}
    make(path := tmp_path / "t", kind, files)
    assert run("t", "--glob=*.in", cwd=tmp_path).stdout == SAMPLE_OUT
    result = run(path, "--glob", "*.txt")
    assert (result.stdout, result.stderr) == (b"GANA\n" * 2, b"")
    assert run(path, "--glob", "d/*.gz").stdout == b"GANA\n"
    assert [fault.reason[-9:] for fault in fs.validate(path)] == ["try glob="] * 2
    make(tmp_path / "one", kind, {"a.txt": ONE})
    assert b"expected *.x files, found 1 other" in run(tmp_path / "one", "--glob=*.x").stderr


@pytest.mark.parametrize("kind", ["folder", "zip", "tar:gz"])
def test_tables_are_the_inputs_where_there_are_no_others(kind, tmp_path):
    tables = {"a.csv": TABLE, "b.tsv.gz": gzip.compress(TABLE.replace(b",", b"\t")), "README": b"?"}
    make(tmp_path / "t", kind, tables)
    make(tmp_path / "u", kind, tables | {"z.in": TABLE})
    assert len(fs.judge_file(tmp_path / "t", column="deal")) == 2
    with pytest.raises(fs.InputError, match=r"a\.csv: .* would be left out"):
        fs.judge_file(tmp_path / "u", column="deal")


def test_the_library_reads_what_the_commands_do(tmp_path):
    make(tmp_path / "folder", "folder", {"a.txt": SAMPLE + ONE, "b.txt": ONE})
    make(tmp_path / "zip", "zip", {"c.txt": SAMPLE})
    sources, options = (
        [tmp_path / "folder", tmp_path / "zip"],
        {"glob": "*.txt", "concatenated": True},
    )
    deals = fs.read_deals([GOOD, io.BytesIO(ONE), io.BytesIO(ONE), GOOD])
    with warnings.catch_warnings(action="error"):
        assert fs.read_deals(sources, **options) == deals
        assert sum(fs.iter_deals(iter(sources), **options), fs.Deals()) == deals
        assert fs.judge_file(sources, **options) == fs.judge_array(deals)
        assert sum(map(len, fs.iter_verdicts(sources, **options))) == 8
        assert fs.stats(sources, **options) == fs.stats(deals)
        assert fs.validate(sources, **options) == []
    assert (len(fs.judge_file([])), len(fs.read_deals(io.BytesIO(TABLE), column="deal"))) == (0, 1)


def test_iter_deals_holds_little_at_a_time(large):
    sizes = list(map(len, fs.iter_deals(large)))
    assert (sum(sizes), max(sizes) < 100_000) == (200_000, True)


@pytest.mark.parametrize("more", [[], ["--only=gana"]])
def test_shards_of_a_seed(more):
    whole, first, rest = (
        run("generate", *words.split(), "--suits=1-4", *more).stdout
        for words in ("2.5e1", "10", "15 --start 1e1")
    )
    assert (first[:-2] + rest, whole.count(b"\n")) == (whole, 51)
    assert run("generate", "2.55e1").returncode == run("stats", "--start=1").returncode == 2


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("genrate 5 --seed 1", "generate"),
        ("--detials", "--details"),
        ("stats --radnom=5", "--random"),
    ],
)
def test_did_you_mean(words, meant):
    result = run(*words.split())
    assert (result.returncode, f"did you mean {meant}?" in result.stderr.decode()) == (2, True)
