"""Finds a deal that wins in a given number of passes, led by the bounds on each position."""

from collections.abc import Iterable

from .positions import Bound, Move, Position, Problem


def longest_win(problem: Problem, most: Bound, fewest: Bound | None) -> tuple[int, bytes]:
    """The most passes that a win takes, and such a deck. `fewest` is for a limit that binds."""
    dead_ends: set[tuple[Position, int]] = set()

    def search(position: Position, passes: int) -> list[Move] | None:
        """Moves that win and begin exactly this many passes. Only what cannot do so is skipped."""
        highest, lowest = most(position), fewest(position) if fewest else 0
        if (
            highest is None
            or not (lowest or 0) <= passes <= highest
            or (position, passes) in dead_ends
        ):
            return None
        for move in position.moves(problem.draw):
            if (rest := search(move.after, passes - move.begins_pass)) is not None:
                return [move, *rest]
        if not position.remaining:
            return []
        dead_ends.add((position, passes))
        return None

    for passes in range(min(most_passes(problem, most), problem.passes or problem.size), 0, -1):
        for start in problem.starts():
            if (moves := search(start, passes - 1)) is not None:
                return passes, _deal_out(problem, start, moves)
    raise AssertionError("a deck in reverse order wins in one pass")


def most_passes(problem: Problem, most: Bound) -> int:
    """With no limit."""
    return 1 + max(most(start) or 0 for start in problem.starts())


def _deal_out(problem: Problem, start: Position, moves: Iterable[Move]) -> bytes:
    """Writes each card into the deck as the moves make it a head."""
    deck, places = bytearray(problem.size), list(range(problem.size))
    for suit, (index, _) in enumerate(start.heads, 1):
        deck[index] = problem.ranks * suit
    wanted = 0
    for move in moves:
        if move.new_head is not None:
            deck[places[move.new_head]] = wanted
        wanted = deck[places.pop(move.played)] + 1
    return bytes(deck)
