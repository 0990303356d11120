"""What decides which deals are generated."""

import operator
from typing import NamedTuple

from ..backend.interface import Backend
from ..backend.results import Decks
from ..game.cards import SUIT_COUNTS
from ..game.rules import USUAL, Rules, settle

SEEDS = range(2**64)
VERDICTS = {None: None, "gana": True, "pierde": False, True: True, False: False}


class Recipe(NamedTuple):
    """With `only`, the deals of the other verdict are dropped."""

    suits: range
    seed: int
    only: bool | None = None
    traps: bool = False
    rules: Rules = USUAL

    def shuffle(self, backend: Backend, skip: int, count: int) -> Decks:
        """The seed's deals after the first `skip`, of either verdict."""
        sizes = self.suits[0], self.suits[-1]
        return backend.shuffle(self.seed, skip + 1, count, *sizes, self.rules.ranks)


def recipe_of(
    suits: int | str,
    seed: int,
    only: bool | str | None = None,
    traps: bool = False,
    rules: Rules | None = None,
) -> Recipe:
    """Checks a caller's arguments."""
    if (seed := operator.index(seed)) not in SEEDS:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    if (verdict := only.lower() if isinstance(only, str) else only) not in VERDICTS:
        raise ValueError(f"only must be 'gana', 'pierde', True, False or None, not {only!r}")
    return Recipe(parse_suits(suits), seed, VERDICTS[verdict], traps, settle(rules))


def parse_suits(suits: int | str) -> range:
    fewest, dash, most = str(suits).partition("-")
    most = most if dash else fewest
    if {fewest, most} <= set(map(str, SUIT_COUNTS)) and fewest <= most:
        return range(int(fewest), int(most) + 1)
    raise ValueError(f"expected 1 to 4 suits, or a range such as 1-4, found {suits!r}")


def amount(name: str, value: int) -> int:
    if not 0 <= (value := operator.index(value)) < 2**63:
        raise ValueError(f"{name} must not be negative, nor reach 2**63, but is {value}")
    return value


def always_wins(rules: Rules) -> bool:
    """Turned one at a time, each suit's wanted card comes up in every pass."""
    return rules.draw == 1 and (rules.passes is None or rules.passes >= rules.ranks)


def with_verdict(backend: Backend, decks: Decks, rules: Rules, won: bool) -> Decks:
    return backend.select(decks, backend.play(decks, False, rules).won, won)
