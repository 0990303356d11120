"""The count and the bounds as plain recursions, for the Python backend. They suit two suits."""

from functools import cache
from math import factorial

from .positions import Bound, Position, Problem


def count_wins(problem: Problem) -> int:
    @cache
    def ways(position: Position, spare: int | None) -> int:
        """The winning orders of the unknown cards, if this many more passes may begin."""
        if not position.remaining:
            return 1
        total = 0
        for _, _, begins_pass, after in position.moves(problem.draw):
            if spare is None:
                total += ways(after, None)
            elif spare >= begins_pass:
                total += ways(after, min(spare - begins_pass, after.remaining))
        return total

    total = sum(ways(start, problem.spare_passes) for start in problem.starts())
    return factorial(problem.suits - 1) * total  # the other suits' aces may come in any order


def bound_passes(problem: Problem, most: bool) -> Bound:
    @cache
    def bound(position: Position) -> int | None:
        if not position.remaining:
            return 0
        moves = ((bound(move.after), move.begins_pass) for move in position.moves(problem.draw))
        passes = [after + begins_pass for after, begins_pass in moves if after is not None]
        return (max if most else min)(passes, default=None)

    return bound
