"""Two seeded properties of harmed inputs: cuts change nothing, and verdicts stay in place."""

import io
import random

import pytest
from harming import (
    with_a_line_end_added,
    with_a_line_end_lost,
    with_a_sector_zeroed,
    with_a_slip,
    with_any_harm,
)
from support import (
    COMPILED,
    LOOSE_SPELLINGS,
    SPELLINGS,
    canonical,
    going_on,
    in_memory,
    problems_in,
    random_decks,
    respell,
    rows_of,
)

from fastsolitario.backend.resources import Resources
from fastsolitario.files.inputs import Input
from fastsolitario.pipeline.events import Result, SetAside
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader
from fastsolitario.pipeline.tasks import Judge

LAYOUTS = {"two lines": b"%d\n%s\n", "one line": b"%d %s\n"}
TABLES = [
    (b"id,deal,n\n", b"7,%s,x\n"),
    (b"id,deal,n\r\n", b'" a","%s","a\nb"\r\n'),
    (b"deal;id;a;b\n", b"%s;=k;" + b"a" * 50 + b";b\n"),
    (b"n\tdeal\n", b'"x"\t"\n%s"\n'),
    (b"id|deal\r", b"\xe9|%s\r"),
    (b"deal\n", b"%s\n"),
    (b"deal\r\n", b'"%s"\r\n'),
]


def lines_of(decks):
    return canonical(decks).splitlines()[1::2]


def laid_out(decks, lines, layout):
    deals = zip(decks, lines, strict=True)
    return b"".join(LAYOUTS[layout] % (len(deck) // 10, line) for deck, line in deals) + b"0\n"


def some_input(kind, rng):
    """A legal input, and options to read it with."""
    decks = random_decks(rng.choice([1, 2, 5, 12, 40, 110]), rng.random(), [1, rng.randint(1, 4)])
    options = Options(archives=False, concatenated=rng.random() < 0.2, goes_on=rng.random() < 0.7)
    if kind == "table":
        header, row = rng.choice(TABLES)
        keep = ["id"] if b"id" in header and rng.random() < 0.6 else []
        text = header + b"".join(row % line for line in lines_of(decks))
        return text, options._replace(column="deal", keep=keep)
    if rng.random() < 0.15:
        options = options._replace(canonical=True, goes_on=True)
    if kind == "joined":
        text = b"".join(rng.choice([b"", b"T\n", b"#a\n"]) + canonical([deck]) for deck in decks)
        return text, options._replace(concatenated=True)
    if kind == "any spelling":
        spell = rng.choice([*SPELLINGS.values(), *LOOSE_SPELLINGS.values()])
        text = canonical(decks)
        texts = [spell(text), text.replace(b"\n", b" "), respell(decks, rng, 0.05)]
        return rng.choice(texts), options
    return laid_out(decks, lines_of(decks), kind), options


def all_that_is_found(source, options, backend, threads=1, chunk=None):
    """Each deal's row and kept cells, and each warning and fault with its kind."""
    rows, kept, problems = [], b"", []
    for event in Reader(Resources(backend, threads, chunk)).events([source], Judge(True), options):
        if isinstance(event, Result):
            batch = event.value
            rows += zip(batch.won, batch.suits, batch.placed, batch.passes, strict=True)
            kept += batch.kept.cells
        elif isinstance(event, SetAside):
            problems += event.deals
        else:
            problems += [(type(event), str(problem)) for problem in problems_in(event)]
    return rows, kept, problems


@pytest.mark.parametrize("kind", [*LAYOUTS, "any spelling", "joined", "table"])
def test_no_cut_and_no_backend_changes_anything(kind, tmp_path):
    had_problems = set()
    for seed in range(120 if kind == "table" else 50):
        rng = random.Random(f"{kind} {seed}")
        text, options = some_input(kind, rng)
        text = with_any_harm(text, rng)
        expected = all_that_is_found(in_memory(text), options, "python")
        had_problems.add(bool(expected[2]))
        (tmp_path / "t").write_bytes(text)
        for backend in COMPILED:
            assert all_that_is_found(in_memory(text), options, backend) == expected, (seed, text)
        for source in (io.BytesIO(text), tmp_path / "t"):
            chunk = len(text) // rng.choice([2, 5, 20, 100]) + rng.randint(1, 9)
            cut = rng.choice([*COMPILED, "python"]), rng.randint(1, 3), chunk
            found = all_that_is_found(Input.of(source, "t"), options, *cut)
            assert found == expected, (seed, cut, text)
    assert had_problems == {True, False}


@pytest.fixture(scope="module")
def pool():
    """Deals with their rows. Unlike verdicts, those differ enough to show any that has moved."""
    decks = random_decks(600)
    return list(zip(decks, lines_of(decks), rows_of(decks), strict=True))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("slips", [1, 8, 16])
def test_no_slip_moves_a_verdict(slips, layout, pool):
    damaged = 0
    for seed in range(500):
        rng = random.Random(seed)
        decks, lines, expected = map(list, zip(*rng.sample(pool, 16), strict=True))
        harmed = rng.sample(range(16), slips)
        for deal in harmed:
            lines[deal] = with_a_slip(lines[deal], rng)
        text = laid_out(decks, lines, layout)
        rows, damage = going_on(text)
        damaged += damage is not None
        if damage is None:
            assert len(rows) == len(expected), text
            for deal, row in enumerate(rows):
                assert row == expected[deal] or (row is None and deal in harmed), text
    assert damaged / 500 < 1 - 0.9**slips  # fewer than one slip in ten is damage


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("tear", "outcomes"),
    [
        (with_a_line_end_lost, {"damaged", "in place"}),
        (with_a_line_end_added, {"damaged", "in place"}),
        (with_a_sector_zeroed, {"damaged"}),
    ],
)
def test_no_tear_moves_a_verdict(tear, outcomes, layout, pool):
    seen = set()
    for seed in range(500):
        rng = random.Random(seed)
        decks, lines, expected = zip(*rng.sample(pool, 16), strict=True)
        text = tear(laid_out(decks, lines, layout), rng)
        rows, damage = going_on(text)
        seen.add("damaged" if damage else "in place")
        if damage is None:
            assert len(rows) == len(expected), text
            assert all(row in (own, None) for row, own in zip(rows, expected, strict=True)), text
    assert seen == outcomes
