"""The rules, played with real piles and every move kept; and the usual ways to get them wrong."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .cards import pack_of
from .rules import UNREACHED, USUAL, Rules


class Move(NamedTuple):
    """One turn of the hand: its cards, the last on top, and those that are then placed."""

    pass_number: int
    turned: tuple[int, ...]
    placed: tuple[int, ...]


class Solver(NamedTuple):
    """A reading of the rules. The defaults are the right one.

    short_turn: what becomes of too few cards at the end of the hand. They are "played"; or
        "unchecked", turned but not looked at; or "dropped"; or made up to a full turn with what
        an "old array" still holds past the hand's end, or the "same array" as the waste, or
        with the "old turn" before.
    progress: the game goes on if a card was placed in this "pass"; or in its "last turn"; or in
        "every turn" so far; or if the pile has a new "size". With "pass alone", even an empty
        pile does not make up for a pass that placed none.
    counts_cards: whether a win is told by the cards placed, not by an empty hand.
    """

    rules: Rules = USUAL
    reverses_deck: bool = False
    reverses_pile: bool = False
    first_card_on_top: bool = False
    draw: int | None = None  # in place of the rules'
    short_turn: str = "played"
    longest_cascade: int = UNREACHED
    progress: str = "pass"
    counts_cards: bool = False

    def play(
        self, deck: Iterable[int], wanted: set[int] | None = None
    ) -> tuple[list[Move], list[int]]:
        """The moves, and the cards that are left. `wanted` holds each suit's next card."""
        wanted = set(pack_of(self.rules.ranks).aces) if wanted is None else wanted
        hand, draw = list(deck)[:: -1 if self.reverses_deck else 1], self.draw or self.rules.draw
        array, passes = hand[:], 0
        moves: list[Move] = []
        while hand and passes != (self.rules.passes or UNREACHED):
            passes, before = passes + 1, len(moves)
            array[: len(hand)] = hand
            waste: list[int] = []
            for i in range(0, len(hand), draw):
                turned = hand[i : i + draw]
                fate = self.short_turn if len(turned) < draw else "played"
                if fate in ("old array", "same array"):
                    turned = array[i : i + draw]
                elif fate == "old turn" and moves:
                    turned += moves[-1].turned[len(turned) :]
                if fate != "dropped":
                    waste += turned[::-1] if self.first_card_on_top else turned
                if self.short_turn == "same array":
                    array[: len(waste)] = waste
                placed = () if fate in ("dropped", "unchecked") else self._place(waste, wanted)
                moves.append(Move(passes, tuple(turned), placed))
                if self.progress == "every turn" and not placed:
                    return moves, waste + hand[i + draw :]
            is_out = not waste and self.progress != "pass alone"
            if not is_out and not self._goes_on(moves[before:], len(waste) != len(hand)):
                return moves, waste or hand
            hand = waste[::-1] if self.reverses_pile else waste
        return moves, hand

    def wins(self, deck: Sequence[int], wanted: set[int] | None = None) -> bool:
        moves, left = self.play(deck, wanted)
        return (
            sum(len(move.placed) for move in moves) == len(deck) if self.counts_cards else not left
        )

    def _place(self, waste: list[int], wanted: set[int]) -> tuple[int, ...]:
        placed: list[int] = []
        while waste and waste[-1] in wanted and len(placed) < self.longest_cascade:
            placed.append(card := waste.pop())
            wanted.remove(card)
            if (card + 1) % self.rules.ranks:
                wanted.add(card + 1)
        return tuple(placed)

    def _goes_on(self, moves: list[Move], has_new_size: bool) -> bool:
        if self.progress == "size":
            return has_new_size
        return any(move.placed for move in moves[-1 if self.progress == "last turn" else 0 :])
