"""One game, move by move."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from .arrays import as_deck
from .backend import load
from .cards import DECK, RANKS

if TYPE_CHECKING:
    from rich.console import RenderableType

    from .arrays import Deal


class Move(NamedTuple):
    """One turn of the hand: two cards, the second on top, or the last alone."""

    pass_number: int
    turned: tuple[int, ...]
    placed: tuple[int, ...]


class Stuck(NamedTuple):
    """A wanted card that no pass uncovers, and the card turned on top of it."""

    wanted: int
    under: int


@dataclass(frozen=True, repr=False)
class Game:
    """A game as data. Cards are codes."""

    cards: tuple[int, ...]
    moves: tuple[Move, ...]
    stuck: tuple[Stuck, ...]

    @property
    def won(self) -> bool:
        return self.placed == len(self.cards)

    @property
    def placed(self) -> int:
        return sum(len(move.placed) for move in self.moves)

    @property
    def passes(self) -> int:
        return self.moves[-1].pass_number

    def __repr__(self) -> str:
        return f"<Game: won={self.won}, placed={self.placed}, passes={self.passes}>"

    def __rich__(self) -> RenderableType:
        from .display import show_game

        return show_game(self.cards, self.moves, self.stuck)

    def _repr_html_(self) -> str:
        from .display import to_html

        return to_html(self)


def explain(deal: Deal, *, backend: str | None = None) -> Game:
    """Plays one deal, given as for `wins`, and keeps every move."""
    cards = hand = tuple(as_deck(deal, load(backend)))
    wanted = set(range(0, DECK, RANKS))
    moves: list[Move] = []
    number = 0
    while True:
        number += 1
        waste: list[int] = []
        for i in range(0, len(hand), 2):
            waste += hand[i : i + 2]
            placed = []
            while waste and waste[-1] in wanted:
                placed.append(waste.pop())
                wanted.add(placed[-1] + 1)
            moves.append(Move(number, hand[i : i + 2], tuple(placed)))
        if len(waste) in (0, len(hand)):
            stuck = (Stuck(card, waste[i + 1]) for i, card in enumerate(waste) if card in wanted)
            return Game(cards, tuple(moves), tuple(stuck))
        hand = tuple(waste)
