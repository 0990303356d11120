"""The count as a plain recursion, for the Python backend. It is quick enough for two suits."""

from functools import cache
from math import inf

Heads = tuple[tuple[int, int], ...]  # each known head's index, and the cards left in its suit


def count_wins(suits: int, ranks: int) -> int:
    @cache
    def ways(heads: Heads, unplaced: tuple[int, ...], waste_top: int) -> int:
        """Winning orders of the unknown cards. `unplaced` suits have a head yet to be located."""
        remaining = sum(left for _, left in heads) + sum(unplaced)
        if unplaced:
            return sum(
                ways(tuple(sorted((*heads, (index, unplaced[0])))), unplaced[1:], waste_top)
                for index in set(range(remaining)) - dict(heads).keys()
            )
        if not heads:
            return 1
        when, played, left = min((_key(i, waste_top, remaining), i, left) for i, left in heads)
        if when == inf:
            return 0
        others = tuple((i - (i > played), cards) for i, cards in heads if i != played)
        return ways(others, (left - 1,) if left > 1 else (), played - 1)

    return ways((), (ranks,) * suits, -1)


def _key(index: int, waste_top: int, remaining: int) -> float:
    """When the card at this index comes up: in this pass, in the next, or never."""
    if index == remaining - 1 or (index >= waste_top and (index - waste_top) % 2 == 0):
        return index
    return remaining + index if index % 2 else inf
