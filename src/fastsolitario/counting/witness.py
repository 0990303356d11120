"""Finds a deal that wins in a given number of passes, led by the bounds on each position."""

from collections.abc import Iterable
from typing import NamedTuple

from .positions import Bound, Placement, Position, Problem


class Win(NamedTuple):
    """A deck that wins, and the passes that it takes."""

    passes: int
    deck: bytes


def longest_win(problem: Problem, most: Bound, fewest: Bound | None) -> Win:
    """Returns a win that takes the most passes that the rules allow.

    fewest: needed only if the limit on passes rules out some wins.
    """
    dead_ends: set[tuple[Position, int]] = set()

    def is_within_bounds(position: Position, passes: int) -> bool:
        highest = most(position)
        if highest is None or not 0 <= passes <= highest:
            return False
        return fewest is None or passes >= (fewest(position) or 0)

    def search(position: Position, passes: int) -> list[Placement] | None:
        """Returns moves that win and begin exactly this many passes, or None if there are none."""
        if not is_within_bounds(position, passes) or (position, passes) in dead_ends:
            return None
        if not position.remaining:
            return []
        for move in position.moves(problem.draw):
            rest = search(move.after, passes - move.passes_begun)
            if rest is not None:
                return [move, *rest]
        dead_ends.add((position, passes))
        return None

    limit = min(most_passes(problem, most), problem.pass_limit)
    for passes in range(limit, 0, -1):
        for start in problem.starts():
            moves = search(start, passes - 1)  # the first pass has begun already
            if moves is not None:
                return Win(passes, _deal_out(problem, start, moves))
    raise AssertionError("a deck in reverse order wins in one pass")


def most_passes(problem: Problem, most: Bound) -> int:
    """Returns the most passes that a win would take if there were no limit."""
    return 1 + max(most(start) or 0 for start in problem.starts())


def _deal_out(problem: Problem, start: Position, moves: Iterable[Placement]) -> bytes:
    """Returns the deck that plays these moves. Each card is written in as it becomes a head."""
    deck = bytearray(problem.size)
    for suit, (index, _) in enumerate(start.heads, 1):
        deck[index] = problem.ranks * suit
    places = list(range(problem.size))  # in the deck, of the cards that remain
    new_card = 0  # the first suit's ace, whose place `start` leaves open
    for move in moves:
        if move.new_head is not None:
            deck[places[move.new_head]] = new_card
        played = deck[places.pop(move.played)]
        new_card = played + 1
    return bytes(deck)
