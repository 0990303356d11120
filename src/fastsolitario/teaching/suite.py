"""The tests that `grade` runs and `package` writes, from the shortest to the longest.

They are the sample, every choice of suits, ordinary deals and traps of each size, wins of every
length up to the longest, cascades of every length, and a few thousand deals at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from random import Random

from ..backend.interface import Backend
from ..backend.resources import Resources
from ..game.cards import SUIT_COUNTS, SUITS, USUAL_RANKS, pack_of
from ..game.rules import USUAL, Rules
from .cases import Case
from .traps.search import Search

SAMPLE = (
    "1B 2B 3B 4B 5B 6B 7B 10B 11B 12B",
    "12E 2E 3E 7E 11E 10E 6E 5E 4E 1E",
    "2O 1O 2C 1C 4O 3O 4C 3C 12O 11O 12C 11C 10O 7O 10C 7C 6O 5O 6C 5C",
)
EFFORT = 60  # broods in a climb: the longest wins need none, and losses need not be extreme
TRAPS = 30  # deals of each size and verdict
ORDINARY = 60  # likewise
MOST_DEALS = 3000
# Cards dealt over all the passes of the largest test. Plain Python needs a fifth of a second.
WORK = 600_000

# For each count of suits, a search for losses if the rules allow any, and then one for wins.
Searches = dict[int, list[Search]]


def make_suite(rules: Rules, seed: int, resources: Resources) -> list[Case]:
    """Returns the built-in tests for some rules. The first is the sample."""
    random = Random(seed)
    searches = {suits: _searches_for(suits, random, rules, resources) for suits in SUIT_COUNTS}
    sample = _sample(searches, rules)

    tests = {"every-choice-of-suits": _every_choice_of_suits(searches, rules)}
    for suits, own in searches.items():
        tests[f"{suits}-suit-deals"] = _take(ORDINARY, (search.ordinary for search in own))
        tests[f"{suits}-suit-traps"] = _take(TRAPS, (search.all_kinds() for search in own))
    for_wins = [own[-1] for own in searches.values()]
    tests["long-games"] = _long_games(for_wins, random, rules)
    tests["long-cascades"] = _long_cascades(for_wins, rules)
    for decks in tests.values():
        random.shuffle(decks)

    tests = {"sample": sample, **tests, "many-deals": _many_deals(random, rules, resources.backend)}
    return [Case(name, decks, rules, resources.backend) for name, decks in tests.items() if decks]


def _searches_for(suits: int, random: Random, rules: Rules, resources: Resources) -> list[Search]:
    searches = [Search(random, resources, rules, suits, won, EFFORT) for won in (False, True)]
    return [search for search in searches if search.is_possible]


def _take(count: int, supplies: Iterable[Iterator[bytes]]) -> list[bytes]:
    """Returns the next so many decks of each supply."""
    return [deck for supply in supplies for deck in islice(supply, count)]


def _sample(searches: Searches, rules: Rules) -> list[bytes]:
    """Returns the problem's own sample, or three deals like it under other rules."""
    if rules == USUAL:
        return [pack_of(USUAL_RANKS).deck_of(deal) for deal in SAMPLE]
    small_loss = next(searches[1][0].ordinary)
    small_win = next(searches[1][-1].ordinary)
    larger_win = next(searches[2][-1].ordinary)
    return [small_loss, small_win, larger_win]


def _every_choice_of_suits(searches: Searches, rules: Rules) -> list[bytes]:
    """Returns two deals of each verdict for each set of suits."""
    decks = []
    for suits, own in searches.items():
        for chosen in combinations(range(len(SUITS)), suits):
            for deck in _take(2, (search.ordinary for search in own)):
                decks.append(_in_suits(deck, chosen, rules))
    return decks


def _in_suits(deck: bytes, chosen: Sequence[int], rules: Rules) -> bytes:
    """Returns the same deal, with the chosen suits in place of its own."""
    own = sorted({card // rules.ranks for card in deck})
    return pack_of(rules.ranks).in_suits(deck, dict(zip(own, chosen, strict=True)))


def _long_games(for_wins: list[Search], random: Random, rules: Rules) -> list[bytes]:
    """Returns wins of every length up to the longest, for each count of suits."""
    decks = []
    for search in for_wins:
        longest = next(search.longest_wins())
        for deck in search.climber.ladder(longest):  # which are all in the same suits
            chosen = random.sample(range(len(SUITS)), search.suits)
            decks.append(_in_suits(deck, chosen, rules))
    return decks


def _long_cascades(for_wins: list[Search], rules: Rules) -> list[bytes]:
    """Returns wins for each cap on a cascade, which a program with that cap loses.

    There are up to two with every suit, and one with the fewest suits that have cards enough.
    """
    decks: list[bytes] = []
    for cap in range(1, len(SUITS) * rules.ranks):
        decks += islice(for_wins[-1].against_cap(cap), 2)
        smaller = [search for search in for_wins[:-1] if search.suits * rules.ranks > cap + 2]
        if smaller:
            decks += islice(smaller[0].against_cap(cap), 1)
    return decks


def _many_deals(random: Random, rules: Rules, backend: Backend) -> list[bytes]:
    """Returns as many shuffled deals of every suit as come to `WORK`, up to `MOST_DEALS`."""
    suits = len(SUITS)
    shuffled = backend.shuffle(random.getrandbits(64), 1, MOST_DEALS, suits, suits, rules.ranks)
    passes = sum(backend.play(shuffled, True, rules).passes)
    work = passes * suits * rules.ranks
    return list(shuffled)[: MOST_DEALS * WORK // work]
