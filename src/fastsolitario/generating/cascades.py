"""Builds wins that a solver loses if it caps the cards that one turn may place.

Such a cap seldom matters, since what it leaves is placed in a later pass. So the deal has a cascade
of just one card more, and its other cards are shuffled until what is left then gets stuck.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from ..backend.interface import Backend
from ..backend.results import Decks
from ..game.cards import SUITS
from ..game.mistakes import Solver
from ..game.rules import Rules
from .recipes import with_verdict

BATCH, BATCHES = 32, 40  # deals that are played at once, and how often
MOST_WINS = 150  # that the slow solvers play, before a cap is given up


def expose_cap(
    random: Random, backend: Backend, rules: Rules, suits: int, cap: int
) -> Iterator[bytes]:
    """A few of them. A solver with the next cap up wins each, which tells the two apart."""
    capped, looser = (Solver(rules, longest_cascade=most) for most in (cap, cap + 1))

    def wins() -> Iterator[bytes]:
        for _ in range(BATCHES):
            decks = [_with_cascade(random, rules, suits, cap + 1) for _ in range(BATCH)]
            yield from with_verdict(backend, Decks.of(decks, rules.ranks), rules, True)

    return (
        deck for deck in islice(wins(), MOST_WINS) if not capped.wins(deck) and looser.wins(deck)
    )


def _with_cascade(random: Random, rules: Rules, suits: int, length: int) -> bytes:
    """The first turn places a few cards, so that a later one ends just where the cascade starts."""
    order, draw = _order_of_placing(random, rules.ranks, suits), rules.draw
    early = min(-length % draw, len(order) - length)
    cascade, rest = order[early : early + length], order[early + length :]
    for at in range(draw, length, draw):  # these come up on top, so they must not be wanted yet
        if cascade[at] - 1 not in cascade[:at] or not cascade[at] % rules.ranks:
            cascade[at - 1], cascade[at] = cascade[at], cascade[at - 1]
    if random.getrandbits(1):
        random.shuffle(rest)
    else:  # each turn then places its cards, which wins under any rules
        rest = [card for at in range(0, len(rest), draw) for card in rest[at : at + draw][::-1]]
    deck = cascade[::-1]
    deck[draw - early : draw - early] = order[:early][::-1]
    return bytes(deck + rest)


def _order_of_placing(random: Random, ranks: int, suits: int) -> list[int]:
    """Suit by suit, or with some of the suits mixed."""
    order = [suit for suit in random.sample(range(len(SUITS)), suits) for _ in range(ranks)]
    mixed = ranks * random.randint(0, suits)
    order[:mixed] = random.sample(order[:mixed], mixed)
    return [ranks * suit + order[:at].count(suit) for at, suit in enumerate(order)]
