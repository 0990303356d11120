"""Judges one deal, cheaply enough for a search loop."""

from ..backend import load
from ..backend.results import Outcome
from ..game.cards import pack_of
from ..game.rules import Rules, settle
from ..hints import Deal
from ..parsing.single import as_deck


def play(deal: Deal, *, rules: Rules | None = None, backend: str | None = None) -> Outcome:
    """Plays one deal, and returns a named tuple: `won`, the cards `placed`, and the `passes`.

    deal: its card codes; (value, suit) pairs; or its text, whose count and final 0 are optional.
    rules, backend: as for `judge_file`.

    Raises `InputError` for an illegal deal, and `TypeError` for what is no sequence of cards.

    >>> play("12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E")
    Outcome(won=True, placed=10, passes=4)
    """
    play_one, rules = load(backend).play_one, rules if rules is None else settle(rules)
    outcome = play_one(deal, rules) or play_one(as_deck(deal, pack_of(settle(rules).ranks)), rules)
    assert outcome, "the backend refused a legal deal"
    return outcome


def wins(deal: Deal, *, rules: Rules | None = None, backend: str | None = None) -> bool:
    """Returns whether one deal wins. The arguments and errors are those of `play`.

    >>> wins("12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E"), wins(range(10))
    (True, False)
    """
    outcome = load(backend).play_one(deal) if rules is None else None  # spares a call
    return (outcome or play(deal, rules=rules, backend=backend)).won
