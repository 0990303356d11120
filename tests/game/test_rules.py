"""Verdicts that are known from outside the product."""

import csv
from itertools import permutations

import numpy as np
from support import CASES, SAMPLE, canonical, outcome, random_decks, rows_of

import fastsolitario as fs


def test_sample(backend):
    verdicts = fs.judge_text(SAMPLE, backend=backend, details=True)
    assert list(verdicts) == [False, True, True]
    assert list(verdicts.placed) == [0, 10, 20]


def test_agreed_cases(backend):
    verdicts = fs.judge_file(CASES / "agreed.in", backend=backend, details=True)
    assert verdicts.to_text() == (CASES / "agreed.out").read_text()
    rows = list(csv.DictReader((CASES / "agreed.csv").read_text().splitlines()))
    for column in ("suits", "placed", "passes"):
        assert list(getattr(verdicts, column)) == [int(row[column]) for row in rows]


def test_random_deals_against_the_oracle(backend):
    decks = random_decks(2000)
    assert outcome(canonical(decks), backend) == (rows_of(decks), [], None)


def test_every_one_suit_deal(compiled):
    orders = np.array(list(permutations(range(8))), dtype=np.uint8)
    wins = deals = 0
    for first in permutations(range(10), 2):
        rest = np.array(sorted(set(range(10)) - set(first)), dtype=np.uint8)
        decks = np.hstack([np.tile(np.uint8(first), (len(orders), 1)), rest[orders]])
        verdicts = fs.judge_array(decks + 10 * (first[0] % 4), backend=compiled)
        wins, deals = wins + verdicts.wins, deals + len(verdicts)
    assert (wins, deals) == (141_870, 3_628_800)
