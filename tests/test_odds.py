import json
from fractions import Fraction
from itertools import permutations
from math import factorial

import pytest
from support import oracle, run

import fastsolitario as fs
from fastsolitario.cli import main
from fastsolitario.counting import count_wins, layers, recursion
from fastsolitario.engine.resources import Resources


@pytest.mark.parametrize(
    ("suits", "ranks"), [(1, 1), (1, 2), (1, 7), (2, 1), (2, 3), (3, 1), (3, 2), (4, 1), (4, 2)]
)
def test_against_brute_force(suits, ranks, backend):
    cards = [10 * suit + rank for suit in range(suits) for rank in range(ranks)]
    wins = sum(oracle(deck)[0] == len(cards) for deck in permutations(cards))
    assert count_wins(suits, Resources(backend), ranks=ranks) == wins


@pytest.mark.parametrize(
    ("suits", "ranks", "wins"), [(1, 10, 141_870), (2, 4, 14_702), (3, 3, 215_016), (4, 2, 30_552)]
)
def test_known_counts(suits, ranks, wins, backend):
    assert count_wins(suits, Resources(backend), ranks=ranks) == wins


@pytest.mark.parametrize(("suits", "ranks"), [(2, 12), (3, 5), (4, 3), (1, 36)])
def test_compiled_against_the_recursion(suits, ranks, compiled):
    """Two suits of 12 need two digits; 36 cards need three, as the full deck does."""
    expected = recursion.count_wins(suits, ranks)
    assert count_wins(suits, Resources(compiled, threads=3), ranks=ranks) == expected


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
    monkeypatch.setattr(layers, "usable_memory", lambda: 1 << 28)
    assert main(["odds", "--suits", "4"]) == 2
    assert "not enough memory: this count needs" in capsys.readouterr().err
