import hashlib
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from support import canonical, oracle, run

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.backend.resources import Resources
from fastsolitario.generating.recipes import Recipe
from fastsolitario.teaching.traps.search import traps

# A seed's deals are a promise to users: these digests must never change.
PINNED = {
    "1000": "aa2e12d15b3ed9debad49e0facc6e63e",
    "1000 --suits 1-4 --seed 7": "813b96382265f924baa1a27ba2ae6925",
    "1000 --suits 2 --seed 18446744073709551615": "622e610abf7d066747312fac65618e93",
    "300 --suits 3-4 --seed 1 --only gana": "5043d32187a8e19c0678290dc9009ed1",
    "1000 --suits 1 --seed 1 --only pierde": "2229f3d4d4d334ce4b96a24a21d24a05",
}


@pytest.mark.parametrize("arguments", PINNED)
def test_pinned_bytes(arguments, backend):
    result = run("generate", *arguments.split(), "--backend", backend, "-j", 3)
    assert hashlib.sha256(result.stdout).hexdigest()[:32] == PINNED[arguments]


def test_a_rejected_draw_is_drawn_again(compiled):
    # One deal in about a million has such a draw; this is the seed's first.
    arguments = 0, 455625, 1, 4, 4
    assert load(compiled).shuffle(*arguments) == load("python").shuffle(*arguments)


def test_library_equals_command_and_is_canonical():
    deals = fs.generate(30_000, "1-4", seed=3, threads=1)
    assert run("generate", 30_000, "--suits", "1-4", "--seed", 3).stdout == canonical(deals)
    assert fs.generate(9, "1-4", seed=3) == deals[:9] != fs.generate(9, "1-4", seed=4)
    assert run("generate", 0).stdout == run("generate", 0, "--only", "gana").stdout == b"0\n"


@pytest.mark.parametrize("only", ["gana", "pierde"])
def test_only_filters_the_seeds_deals(only):
    deals = fs.generate(120_000, seed=2)
    verdicts = fs.judge_array(deals)
    kept = [deal for deal, won in zip(deals, verdicts, strict=True) if won == (only == "gana")]
    assert run("generate", 9000, "--seed", 2, "--only", only).stdout == canonical(kept[:9000])


def test_every_card_is_as_likely_in_every_place():
    decks = np.asarray(fs.generate(400_000, seed=11))
    counts = np.array([np.bincount(place, minlength=40) for place in decks.T])
    chi_square = ((counts - 10_000) ** 2 / 10_000).sum() * 39 / 40
    assert abs(chi_square - 39**2) < 4 * (2 * 39**2) ** 0.5


def test_every_subset_of_suits_is_as_likely():
    subsets = Counter(frozenset(card // 10 for card in deal) for deal in fs.generate(48_000, "1-4"))
    assert len(subsets) == 15
    for subset, count in subsets.items():
        expected = 12_000 / {1: 4, 2: 6, 3: 4, 4: 1}[len(subset)]
        assert abs(count - expected) < 4 * expected**0.5


@pytest.mark.parametrize(
    "arguments", ["-1", "x", "1 --suits 5", "1 --suits 3-2", "1 --suits 1-", "1 --seed -1"]
)
def test_wrong_usage(arguments):
    result = run("generate", *arguments.split())
    assert (result.returncode, result.stdout) == (2, b"")


@pytest.mark.parametrize("arguments", [(-1,), (1, 0), (1, "1-5"), (1, 4, 2**64)])
def test_wrong_arguments(arguments):
    with pytest.raises(ValueError, match=r"must|expected"):
        fs.generate(*arguments)


@pytest.fixture(scope="module", params=[0, 1, 2])
def trap_set(request):
    return list(islice(traps(Recipe(range(4, 5), request.param), Resources()), 200))


@pytest.mark.parametrize(
    "mistake",
    [
        {"reverse": True},
        {"lone": False},
        {"swap": True},
        *({"cascade": limit} for limit in (1, 2, 4)),
        *({"cap": limit} for limit in (1, 10, 20, 29, 37)),
    ],
    ids=str,
)
def test_traps_expose_each_mistake(trap_set, mistake):
    exposed = [(oracle(deck)[0] == 40) != (oracle(deck, **mistake)[0] == 40) for deck in trap_set]
    assert sum(exposed) >= 5


def test_traps_hold_the_extremes(trap_set):
    games = [fs.explain(deck) for deck in trap_set]
    assert (len(set(trap_set)), sum(game.won for game in games)) == (200, 100)
    assert max(len(move.placed) for game in games for move in game.moves) == 40
    assert sum(game.placed == 38 for game in games) >= 5


@pytest.mark.parametrize(("only", "wins"), [([], 16), (["--only", "gana"], 32)])
def test_traps_command(only, wins):
    text = run("generate", 32, "--traps", "--suits", "1-4", *only).stdout
    verdicts = fs.judge_text(text, details=True)
    assert (len(verdicts), verdicts.wins, set(verdicts.suits)) == (32, wins, {1, 2, 3, 4})


def test_one_suit_traps_do_not_repeat():
    assert len(set(islice(traps(Recipe(range(1, 2), 0), Resources()), 200))) == 200


@pytest.mark.parametrize("options", [{}, {"only": "gana"}, {"only": False}])
@pytest.mark.parametrize(("start", "n"), [(0, 0), (5, 0), (1, 9000), (8191, 2), (20_000, 1000)])
def test_start_skips_deals(start, n, options):
    whole = fs.generate(start + n, "1-4", 3, **options)
    assert fs.generate(n, "1-4", 3, start=start, **options) == whole[start:]
    assert len(whole) == start + n


def test_the_function_takes_the_commands_options():
    for flags, options in [(["--only=GANA"], {"only": "GANA"}), (["--traps"], {"traps": True})]:
        printed = run("generate", 9, "--suits", 1, *flags).stdout.decode()
        assert fs.generate(9, 1, **options).to_text() == printed
    assert fs.generate(4, 1, traps=True, start=5) == fs.generate(9, 1, traps=True)[5:]
    assert len(fs.generate(3, start=10**18)) == 3
    for wrong in ({"only": "win"}, {"start": -1}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            fs.generate(1, **wrong)
