"""The rules, played with real piles and every move kept; and the usual ways to get them wrong."""

from collections.abc import Iterable
from typing import NamedTuple

from .cards import pack_of
from .rules import USUAL, Rules


class Move(NamedTuple):
    """One turn of the hand: its cards, the last on top, and those that are then placed."""

    pass_number: int
    turned: tuple[int, ...]
    placed: tuple[int, ...]


class Solver(NamedTuple):
    """A reading of the rules. The defaults are the right one."""

    rules: Rules = USUAL
    reverses_pile: bool = False
    first_card_on_top: bool = False
    draw: int | None = None  # in place of the rules'
    last_turn: str = "played"  # if short: or "unchecked", turned but not looked at; or "dropped"
    longest_cascade: int = 99

    def play(self, deck: Iterable[int]) -> tuple[list[Move], list[int]]:
        """The moves, and the cards that are left: none, if the game is won."""
        wanted, draw = set(pack_of(self.rules.ranks).aces), self.draw or self.rules.draw
        hand, moves, passes = list(deck), [], 0
        while hand and passes != self.rules.passes:
            passes += 1
            waste: list[int] = []
            for i in range(0, len(hand), draw):
                turned = hand[i : i + draw]
                fate = self.last_turn if len(turned) < draw else "played"
                if fate != "dropped":
                    waste += turned[::-1] if self.first_card_on_top else turned
                placed: list[int] = []
                most = self.longest_cascade if fate == "played" else 0
                while waste and waste[-1] in wanted and len(placed) < most:
                    placed.append(waste.pop())
                    wanted.add(placed[-1] + 1)  # after a king this is an ace, wanted anyway
                moves.append(Move(passes, tuple(turned), tuple(placed)))
            if len(waste) == len(hand):
                break
            hand = waste[::-1] if self.reverses_pile else waste
        return moves, hand

    def wins(self, deck: Iterable[int]) -> bool:
        return not self.play(deck)[1]


# Mistakes that can win a game that loses, and those that can lose one that wins.
FALSE_WINS = (
    Solver(reverses_pile=True),
    Solver(first_card_on_top=True),
    Solver(last_turn="dropped"),
    Solver(longest_cascade=1),
    Solver(longest_cascade=2),
    Solver(draw=1),
)
FALSE_LOSSES = (
    Solver(reverses_pile=True),
    Solver(last_turn="unchecked"),
    *(Solver(longest_cascade=limit) for limit in (1, 2, 3, 4, 6)),
)
