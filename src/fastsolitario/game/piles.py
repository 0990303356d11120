"""The rules, played with real piles and every move kept."""

from collections.abc import Iterable
from typing import NamedTuple

from .cards import pack_of
from .rules import UNREACHED, Rules


class Move(NamedTuple):
    """One turn of the hand: its cards, the last on top, and those that are then placed."""

    pass_number: int
    turned: tuple[int, ...]
    placed: tuple[int, ...]


Move.__module__ = "fastsolitario.explaining"  # where pickles look for it


def play(deck: Iterable[int], rules: Rules) -> tuple[list[Move], list[int]]:
    """The moves, and the cards that are left. The game is won if there are none."""
    hand, wanted, moves = list(deck), set(pack_of(rules.ranks).aces), []
    for pass_number in range(1, (rules.passes or UNREACHED) + 1):
        waste: list[int] = []
        for at in range(0, len(hand), rules.draw):
            waste += (turned := hand[at : at + rules.draw])
            placed = []
            while waste and waste[-1] in wanted:
                placed.append(waste.pop())
                wanted.add(placed[-1] + 1)  # after a king this is an ace, which is wanted anyway
            moves.append(Move(pass_number, tuple(turned), tuple(placed)))
        if len(waste) in (0, len(hand)):
            break
        hand = waste
    return moves, waste
