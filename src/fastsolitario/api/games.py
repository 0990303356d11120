"""One game, move by move."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ..backend import load
from ..game.cards import pack_of
from ..game.piles import Move, play
from ..game.rules import USUAL, Rules, settle
from ..intake.values import as_deck
from .types import Deal

if TYPE_CHECKING:
    from rich.console import RenderableType


class Stuck(NamedTuple):
    """A wanted card that no pass uncovers, and the card that lies on it."""

    wanted: int
    under: int


Stuck.__module__ = "fastsolitario"  # where pickles look for it


@dataclass(frozen=True, repr=False)
class Game:
    """A game as data: its deck, its moves, and what is stuck if it is lost. Cards are codes.

    It is true only if the game was won.
    """

    __module__ = "fastsolitario"  # where pickles look for it

    cards: tuple[int, ...]
    moves: tuple[Move, ...]
    stuck: tuple[Stuck, ...]
    rules: Rules = USUAL  # the earliest pickles have none

    @property
    def won(self) -> bool:
        """Whether every card is placed."""
        return self.placed == len(self.cards)

    @property
    def placed(self) -> int:
        """How many cards end on the foundations."""
        return sum(len(move.placed) for move in self.moves)

    @property
    def passes(self) -> int:
        """How many passes the game begins."""
        return self.moves[-1].pass_number

    def __bool__(self) -> bool:
        return self.won

    def __repr__(self) -> str:
        return f"<Game: won={self.won}, placed={self.placed}, passes={self.passes}>"

    def __rich__(self) -> "RenderableType":
        from ..teaching.replays import show_game

        return show_game(self)

    def _repr_html_(self) -> str:
        from ..teaching.replays import to_html

        return to_html(self)


def explain(deal: Deal, *, rules: Rules | None = None, backend: str | None = None) -> Game:
    """Plays one deal, and returns the game with every move. Arguments and errors are `play`'s.

    >>> game = explain(range(10))
    >>> game.moves[0], game.stuck
    (Move(pass_number=1, turned=(0, 1), placed=()), (Stuck(wanted=0, under=1),))
    """
    load(backend)  # every backend tells the same story, but one that is unavailable is an error
    rules = settle(rules)
    cards = as_deck(deal, pack_of(rules.ranks))
    moves, left = play(cards, rules)
    ran_out_of_passes = any(move.placed for move in moves if move.pass_number == rules.passes)
    stuck = () if ran_out_of_passes else _stuck_cards(left, rules.ranks)
    return Game(tuple(cards), tuple(moves), stuck, rules)


def _stuck_cards(left: list[int], ranks: int) -> tuple[Stuck, ...]:
    """Returns the wanted cards among those that are left after a pass that placed none."""
    stuck = []
    for card, under in pairwise(left):  # the last card always shows, so it cannot be wanted
        is_ace = card % ranks == 0
        if is_ace or card - 1 not in left:
            stuck.append(Stuck(card, under))
    return tuple(stuck)
