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


Move.__module__ = "fastsolitario"  # where pickles look for it


def play(deck: Iterable[int], rules: Rules) -> tuple[list[Move], list[int]]:
    """Plays a deck. Returns the moves, and the cards that are left: none, if the game is won."""
    hand = list(deck)
    wanted = set(pack_of(rules.ranks).aces)
    moves = []
    for pass_number in range(1, (rules.passes or UNREACHED) + 1):
        waste: list[int] = []
        for at in range(0, len(hand), rules.draw):
            turned = hand[at : at + rules.draw]
            waste += turned
            placed = []
            while waste and waste[-1] in wanted:
                card = waste.pop()
                placed.append(card)
                wanted.add(card + 1)  # after a king this is an ace, which is wanted anyway
            moves.append(Move(pass_number, tuple(turned), tuple(placed)))
        is_stuck = len(waste) == len(hand)
        if is_stuck or not waste:
            break
        hand = waste
    return moves, waste
