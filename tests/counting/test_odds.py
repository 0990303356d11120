import json
from collections import Counter
from fractions import Fraction
from itertools import accumulate, permutations
from math import factorial

import pytest
from support import COMPILED, oracle, run

import fastsolitario as fs
from fastsolitario.backend.resources import Resources
from fastsolitario.cli import main
from fastsolitario.counting import count_wins, find_longest, recursion, storage
from fastsolitario.counting.positions import Problem
from fastsolitario.teaching.traps.search import LONGEST_WINS


@pytest.mark.parametrize(
    ("suits", "ranks"), [(1, 1), (1, 2), (1, 7), (2, 1), (2, 3), (3, 1), (3, 2), (4, 1), (4, 2)]
)
def test_against_brute_force(suits, ranks, backend):
    cards = [10 * suit + rank for suit in range(suits) for rank in range(ranks)]
    wins = sum(oracle(deck)[0] == len(cards) for deck in permutations(cards))
    assert count_wins(Problem(suits, ranks), Resources(backend)) == wins


@pytest.mark.parametrize(
    ("suits", "ranks", "wins"), [(1, 10, 141_870), (2, 4, 14_702), (3, 3, 215_016), (4, 2, 30_552)]
)
def test_known_counts(suits, ranks, wins, backend):
    assert count_wins(Problem(suits, ranks), Resources(backend)) == wins


@pytest.mark.parametrize(("suits", "ranks"), [(2, 12), (3, 5), (4, 3), (1, 36)])
def test_compiled_against_the_recursion(suits, ranks):
    """Two suits of 12 need two digits; 36 cards need three, as the full deck does."""
    expected = recursion.count_wins(Problem(suits, ranks))
    for backend in COMPILED:
        assert count_wins(Problem(suits, ranks), Resources(backend, threads=3)) == expected


@pytest.mark.parametrize("suits", [1, 2, 3])
def test_the_judge_wins_as_often_as_the_count_says(suits, compiled):
    deals, chance = 3_000_000, fs.odds(suits, backend=compiled)
    wins = fs.judge_array(fs.generate(deals, suits, seed=suits), backend=compiled).wins
    assert abs(wins - deals * chance) < 4 * (deals * chance * (1 - chance)) ** 0.5


def test_command():
    assert fs.odds(1) == Fraction(141_870, factorial(10))
    assert json.loads(run("odds", "--suits", 1, "--json").stdout) == {
        "suits": 1,
        "wins": "141870",
        "deals": "3628800",
        "probability": 141_870 / 3_628_800,
    }
    assert b"about 1 in 25.6" in run("odds", "--suits", 1).stdout
    assert run("odds", "--suits", 5).returncode == 2


def test_the_fallback_stops_at_two_suits():
    result = run("odds", "--backend", "python")
    assert (result.returncode, result.stdout.count(b"about")) == (2, 2)
    assert b"need a compiled backend" in result.stderr


def test_too_little_memory(monkeypatch, capsys):
    monkeypatch.setattr(storage, "usable_memory", lambda: 1 << 28)
    assert main(["odds", "--suits", "4"]) == 2
    assert "not enough memory: this count needs" in capsys.readouterr().err


def test_memory_is_worked_out_before_anything_is_counted(monkeypatch, capfd):
    monkeypatch.setattr(storage, "usable_memory", lambda: 2 << 30)
    assert main(["odds", "--ranks", "13"]) == 2
    out, err = capfd.readouterr()
    assert (out, " MiB" in err, "stats --random" in err) == ("", True, True)


@pytest.mark.parametrize("draw", [1, 2, 3, 4, 5])
@pytest.mark.parametrize(("suits", "ranks"), [(1, 1), (1, 7), (2, 3), (3, 2), (4, 1)])
def test_other_rules_against_brute_force(suits, ranks, draw, backend):
    games = (oracle(deck, draw=draw, ranks=ranks) for deck in permutations(range(suits * ranks)))
    wins = Counter(passes for placed, passes in games if placed == suits * ranks)
    for limit in [None, *range(1, suits * ranks + 2)]:
        within = [passes for passes in wins if passes <= (limit or 99)]
        problem = Problem(suits, ranks, draw, limit)
        assert count_wins(problem, Resources(backend)) == sum(map(wins.get, within))
        passes, deck = find_longest(problem, Resources(backend))
        assert sorted(deck) == list(range(suits * ranks))
        assert (
            oracle(deck, draw=draw, ranks=ranks) == (len(deck), passes) == (len(deck), max(within))
        )


@pytest.mark.parametrize(
    "problem",
    [
        Problem(2, 13, 3),
        Problem(2, 8, 2, 5),
        Problem(3, 4, 5, 3),
        Problem(4, 3, 3, 2),
        Problem(1, 52, 1, 20),
    ],
    ids=str,
)
def test_other_rules_against_the_recursion(problem):
    """One suit of 52 has as many digits as the largest pack."""
    assert count_wins(problem, Resources(threads=3)) == recursion.count_wins(problem)
    if problem.suits > 1:
        assert find_longest(problem, Resources()) == find_longest(problem, Resources("python"))


def test_counts_do_not_overflow():
    assert count_wins(Problem(2, 26, draw=1), Resources()) == factorial(52)


@pytest.mark.parametrize(
    ("draw", "row"),
    [
        (1, [16796, 343772, 1337684, 1445208, 451948, 33148, 244]),  # OEIS A122890, reversed
        (2, [273, 6095, 23383, 42523, 38626, 22586, 6944, 1440]),
    ],
)
def test_wins_by_passes(draw, row, backend):
    for limit, wins in enumerate(accumulate([*row, 0]), 1):
        rules = fs.Rules(draw, limit)
        assert fs.odds(1, rules=rules, backend=backend) == Fraction(wins, factorial(10))
        deal = fs.longest(1, rules=rules, backend=backend)
        assert fs.play(deal, rules=rules) == (True, 10, min(limit, len(row)))


def test_a_draw_of_three():
    wins = [fs.odds(suits, rules=fs.Rules(3)) * factorial(10 * suits) for suits in (1, 2)]
    assert wins == [11666, 4204899535625068]


@pytest.mark.parametrize("rules", [fs.Rules(3, 4, 13), fs.Rules(1, 6, 12), fs.Rules(4)], ids=str)
def test_the_judge_agrees_under_other_rules(rules):
    stats, chance = fs.simulate(5_000_000, 2, rules=rules), fs.odds(2, rules=rules)
    assert abs(stats.rate - chance) < 4 * (chance * (1 - chance) / stats.deals) ** 0.5


@pytest.mark.parametrize(("suits", "passes"), [(1, 8), (2, 18), (3, 28), (4, 38)])
def test_the_stored_longest_wins_are_the_longest(suits, passes):
    assert fs.play(LONGEST_WINS[suits]) == fs.play(fs.longest(suits)) == (True, 10 * suits, passes)


def test_longest_command():
    flags = "--suits", 2, "--draw", 3, "--ranks", 13, "--passes", 9, "--longest"
    longest = json.loads(run("odds", *flags, "--json").stdout)["longest"]
    assert fs.play(longest["deal"], rules=fs.Rules(3, 9, 13)) == (True, 26, longest["passes"])
    assert f"takes 9 passes: {longest['deal']}".encode() in run("odds", *flags).stdout
