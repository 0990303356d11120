"""Builds wins that a solver loses if it caps the cards that one turn may place.

Such a cap seldom matters, since what it leaves is placed in a later pass. So the deal has a cascade
of just one card more, and its other cards are shuffled until what is left then gets stuck.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from ...backend.interface import Backend
from ...backend.results import Decks
from ...game.cards import SUITS
from ...game.rules import Rules
from ...generating.recipes import with_verdict
from ..mistakes import Solver

BATCH = 32  # deals that are played at once
BATCHES = 40  # that are tried for one cap
MOST_WINS = 150  # that the slow solvers play, before a cap is given up


def expose_cap(
    random: Random, backend: Backend, rules: Rules, suits: int, cap: int
) -> Iterator[bytes]:
    """Yields a few wins that a solver loses if it places at most `cap` cards after a turn.

    A solver with the next cap up wins each, which tells the two apart.
    """
    capped = Solver(rules, longest_cascade=cap)
    looser = Solver(rules, longest_cascade=cap + 1)

    def wins() -> Iterator[bytes]:
        for _ in range(BATCHES):
            decks = [_with_cascade(random, rules, suits, cap + 1) for _ in range(BATCH)]
            yield from with_verdict(backend, Decks.of(decks, rules.ranks), rules, won=True)

    for deck in islice(wins(), MOST_WINS):
        if not capped.wins(deck) and looser.wins(deck):
            yield deck


def _with_cascade(random: Random, rules: Rules, suits: int, length: int) -> bytes:
    """Returns a deck that is built for one turn to place `length` cards. It may not win."""
    draw = rules.draw
    order = _order_of_placing(random, rules.ranks, suits)
    # The first turn places a few cards, so that a later one ends just where the cascade starts.
    early = min(-length % draw, len(order) - length)
    cascade = order[early : early + length]
    rest = order[early + length :]
    for at in range(draw, length, draw):  # these come up on top, so they must not be wanted yet
        is_ace = cascade[at] % rules.ranks == 0
        if is_ace or cascade[at] - 1 not in cascade[:at]:
            cascade[at - 1], cascade[at] = cascade[at], cascade[at - 1]
    if random.getrandbits(1):
        random.shuffle(rest)
    else:  # each turn then places its cards, which wins under any rules
        turns = [rest[at : at + draw] for at in range(0, len(rest), draw)]
        rest = [card for turn in turns for card in reversed(turn)]
    # Cards are placed from the top of the waste, so they are dealt in reverse.
    buried = cascade[::-1]
    first_turn = buried[: draw - early] + order[:early][::-1]
    return bytes(first_turn + buried[draw - early :] + rest)


def _order_of_placing(random: Random, ranks: int, suits: int) -> list[int]:
    """Returns a deck's cards in an order that can be placed: suit by suit, or with some mixed."""
    chosen = random.sample(range(len(SUITS)), suits)
    suit_order = [suit for suit in chosen for _ in range(ranks)]
    mixed = ranks * random.randint(0, suits)
    suit_order[:mixed] = random.sample(suit_order[:mixed], mixed)
    # A card's rank is the number of cards of its suit that come before it.
    return [ranks * suit + suit_order[:at].count(suit) for at, suit in enumerate(suit_order)]
