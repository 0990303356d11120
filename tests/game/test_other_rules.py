"""`--draw`, `--passes` and `--ranks`, through every function and command."""

import hashlib
import io
import json
import pickle

import numpy as np
import pyarrow as pa
import pytest
from support import (
    CASES,
    SPELLINGS,
    WIN,
    canonical,
    outcome,
    random_decks,
    rows_of,
    run,
    run_suggested,
)

import fastsolitario as fs

RULES = fs.Rules(draw=3, passes=9, ranks=13)
FLAGS = "--draw", 3, "--passes", 9, "--ranks", 13
DEALS = fs.generate(40, "1-2", rules=RULES, only="gana") + fs.generate(60, "1-4", rules=RULES)
TEXT, ROWS = canonical(DEALS, 13), rows_of(DEALS, RULES)
WON = [row[0] for row in ROWS]


def test_rules_are_a_value():
    assert fs.Rules() == fs.Rules(2, None, 10) != RULES == pickle.loads(pickle.dumps(RULES))
    assert len({RULES, fs.Rules(np.int8(3), 9, 13), eval(f"fs.{RULES!r}")}) == 1
    with pytest.raises(AttributeError):
        RULES.draw = 2
    for wrong in ({"draw": 0}, {"draw": 6}, {"passes": 0}, {"ranks": 11}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            fs.Rules(**wrong)
    for call in (lambda: fs.Rules(2.0), lambda: fs.wins(range(10), rules={"draw": 3})):
        with pytest.raises(TypeError):
            call()


@pytest.mark.parametrize("ranks", [10, 12, 13])
@pytest.mark.parametrize("passes", [None, 1, 2, 7, 10**30])
@pytest.mark.parametrize("draw", [1, 2, 3, 4, 5])
def test_every_combination_against_the_oracle(draw, passes, ranks, backend):
    rules = fs.Rules(draw, passes, ranks)
    decks = random_decks(150, draw, ranks=ranks)
    # Shuffled deals seldom get far with a large draw, so some are a swap away from a sure win.
    for number, deck in enumerate(decks[:75]):
        deck.sort(key=lambda card: -(card % ranks))
        deck[number % 9], deck[-1 - number % 7] = deck[-1 - number % 7], deck[number % 9]
    rows, text = rows_of(decks, rules), canonical(decks, ranks)
    assert outcome(text, backend, rules=rules) == (rows, [], None)
    assert list(fs.judge_array(decks, rules=rules, backend=backend)) == [row[0] for row in rows]
    for deck, (won, _, placed, begun) in list(zip(decks, rows, strict=True))[::5]:
        game = fs.explain(deck, rules=rules)
        assert fs.play(deck, rules=rules, backend=backend) == (won, placed, begun)
        assert (game.won, game.placed, game.passes) == (won, placed, begun)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_at_any_cut(spelling, backend):
    for chunk in (90, None):
        assert outcome(SPELLINGS[spelling](TEXT), backend, 2, chunk, rules=RULES) == (
            ROWS,
            [],
            None,
        )


def test_every_function(backend):
    options = {"rules": RULES, "backend": backend}
    assert fs.read_deals(io.BytesIO(TEXT), **options) == DEALS
    assert DEALS.to_text().encode() == TEXT
    assert (
        list(fs.judge_text(TEXT, **options))
        == list(fs.judge_file(io.BytesIO(TEXT), **options))
        == WON
    )
    assert [won for batch in fs.iter_verdicts(io.BytesIO(TEXT), **options) for won in batch] == WON
    lines = TEXT.decode().splitlines()[1::2]
    for column in (DEALS, lines, pa.array(lines), pa.array(list(DEALS))):
        assert list(fs.judge_array(column, **options)) == WON
    assert [fs.wins(line, **options) for line in lines] == WON
    assert fs.validate(io.BytesIO(TEXT), canonical=True, **options) == []
    assert fs.stats(io.BytesIO(TEXT), **options) == fs.stats(DEALS, **options)
    assert fs.simulate(500, 3, **options) == fs.stats(fs.generate(500, 3, rules=RULES), **options)


def test_deals_know_their_ranks():
    deals = fs.generate(300, 3, rules=fs.Rules(ranks=13))
    assert deals == fs.generate(300, 3, rules=RULES) == pickle.loads(pickle.dumps(deals))
    assert (deals.ranks, np.asarray(deals).shape, deals[[0, 1]]) == (13, (300, 39), deals[:2])
    assert fs.Deals(np.asarray(deals), rules=RULES) == fs.Deals(deals) == deals + fs.Deals()
    assert fs.judge_array(deals) == fs.judge_array(list(deals), rules=fs.Rules(ranks=13))
    assert len(fs.stats(deals).to_dict()["suits"]["3"]["placed"]) == 40
    for call in (fs.judge_array, fs.stats, fs.Deals):
        with pytest.raises(ValueError, match="13 ranks"):
            call(deals, rules=fs.Rules(draw=3))
    with pytest.raises(ValueError, match="ranks"):
        deals + fs.generate(1)


@pytest.mark.parametrize(
    ("ranks", "digest"),
    [(12, "2029243a526c773317e5ed667bcdbab2"), (13, "e89db67618bbf62661e58a544e0da44c")],
)
def test_pinned_bytes(ranks, digest, backend):
    result = run("generate", 1000, "--suits", "1-4", "--ranks", ranks, "--backend", backend)
    assert hashlib.sha256(result.stdout).hexdigest()[:32] == digest


def test_an_odd_deck_is_shuffled_evenly():
    decks = np.asarray(fs.generate(130_000, 1, rules=RULES)) % 13
    counts = np.array([np.bincount(place, minlength=13) for place in decks.T])
    assert abs(((counts - 10_000) ** 2 / 10_000).sum() * 12 / 13 - 144) < 4 * 288**0.5


def test_every_command(tmp_path):
    (path := tmp_path / "a.in").write_bytes(TEXT)
    verdicts = fs.judge_array(DEALS, rules=RULES).to_text().encode()
    assert run(*FLAGS, "judge", path).stdout == verdicts
    assert run("--answers", tmp_path, *FLAGS).returncode == 0
    assert run("check", path, tmp_path / "a.ans", *FLAGS).returncode == 0
    assert run("validate", "--kattis", path, *FLAGS).returncode == 42
    assert json.loads(run("stats", path, "--json", *FLAGS).stdout)["wins"] == sum(WON)
    assert run("generate", 40, "--suits=1-2", "--only=gana", *FLAGS).stdout == canonical(
        DEALS[:40], 13
    )
    wrong = json.loads(run("check", path, "-", "--json", *FLAGS, stdin=b"PIERDE").stdout)
    story = run_suggested(wrong["outputs"][0]["explain"]).stdout
    assert b"3 at a time; in a/b/c, c lands on top" in story
    assert b"GANA" in story
    assert b"no more passes" in run("explain", "--passes", 2, stdin=WIN).stdout


@pytest.mark.parametrize("flags", ["--draw 0", "--draw 6", "--passes 0", "--ranks 11", "--ranks x"])
def test_a_rule_out_of_range_is_a_usage_error(flags):
    assert run(CASES / "sample.in", *flags.split()).returncode == 2


@pytest.mark.parametrize(
    ("made", "read"), [(12, 10), (13, 10), (13, 12), (10, 12), (10, 13), (12, 13)]
)
def test_a_deal_of_another_pack_mentions_the_option(made, read):
    deals, rules = fs.generate(2, 4, rules=fs.Rules(ranks=made)), fs.Rules(ranks=read)
    with pytest.raises(fs.InputError, match="ranks="):
        fs.judge_text(deals.to_text(), rules=rules)
    with pytest.raises(fs.InputError, match="ranks="):
        fs.wins(deals[0], rules=rules)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--only pierde --draw 1", b"no deal loses"),
        ("--only pierde --draw 1 --traps", b"no deal loses"),
        ("--only pierde --draw 1 --passes 7 --suits 1", b"none of 100,000,000 deals"),
        ("--only pierde --draw 1 --passes 7 --suits 1 --traps", b"no deal was found"),
        ("--only gana --passes 1 --backend python", b"none of 100,000 deals"),
    ],
)
def test_a_verdict_that_cannot_be_had(flags, words):
    result = run("generate", 1, *flags.split())
    assert (result.returncode, result.stdout, words in result.stderr) == (2, b"", True)


@pytest.mark.parametrize(
    ("rules", "suits", "wins"),
    [
        (fs.Rules(), 3, 8),
        (RULES, 2, 8),
        (fs.Rules(draw=5, passes=1), 4, 8),
        (fs.Rules(draw=1, passes=6), 1, 8),
        (fs.Rules(draw=1, passes=7), 3, 8),
        (fs.Rules(draw=1), 2, 16),
    ],
    ids=str,
)
def test_traps_follow_the_rules(rules, suits, wins):
    games = fs.judge_array(
        fs.generate(16, suits, traps=True, rules=rules), rules=rules, details=True
    )
    assert games.wins == wins
    if suits < 4:
        longest = max(passes for won, passes in zip(games, games.passes, strict=True) if won)
        assert longest == fs.play(fs.longest(suits, rules=rules), rules=rules).passes
