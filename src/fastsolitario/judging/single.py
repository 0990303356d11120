"""Judges one deal, cheaply enough for a search loop."""

from ..backend import load
from ..backend.results import Outcome
from ..hints import Deal
from ..parsing.single import as_deck


def play(deal: Deal, *, backend: str | None = None) -> Outcome:
    """Plays one deal, and returns a named tuple: `won`, the cards `placed`, and the `passes`.

    deal: its card codes; (value, suit) pairs; or its text, whose count and final 0 are optional.
    backend: as for `judge_file`.

    Raises `InputError` for an illegal deal, and `TypeError` for what is no sequence of cards.

    >>> play("12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E")
    Outcome(won=True, placed=10, passes=4)
    """
    play_one = load(backend).play_one
    outcome = play_one(deal) or play_one(as_deck(deal))
    assert outcome, "the backend refused a legal deal"
    return outcome


def wins(deal: Deal, *, backend: str | None = None) -> bool:
    """Returns whether one deal wins. The arguments and errors are those of `play`.

    >>> wins("12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E"), wins(range(10))
    (True, False)
    """
    return (load(backend).play_one(deal) or play(deal, backend=backend)).won
