"""The game as the count sees it: only where the heads lie, as docs/architecture.md explains."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

EMPTY_WASTE = -1  # as the index of the waste's top card


class Problem(NamedTuple):
    """A deck of any size, and how it is played."""

    suits: int
    ranks: int
    draw: int = 2
    passes: int | None = None

    @property
    def size(self) -> int:
        return self.suits * self.ranks

    @property
    def pass_limit(self) -> int:
        """The most passes that a win may take. Each pass of a win places at least one card."""
        return self.passes or self.size

    @property
    def spare_passes(self) -> int | None:
        """How many passes may follow the first; None if no win could need more."""
        if self.passes is None or self.passes >= self.size:
            return None
        return self.passes - 1

    def starts(self) -> Iterator[Position]:
        """Yields a full deck's position for each set of places of all the aces but one."""
        for places in combinations(range(self.size), self.suits - 1):
            heads = tuple((index, self.ranks) for index in places)
            yield Position(self.ranks, heads, EMPTY_WASTE)


class Placement(NamedTuple):
    """The playing of one card."""

    new_head: int | None  # the index at which it turns out to lie; None if its suit is finished
    played: int  # the card's index
    passes_begun: int  # 1 if the waste is turned over to reach it, or else 0
    after: Position


class Position(NamedTuple):
    """A game just after a card is played, when the place of its suit's new head is unknown."""

    left: int  # cards of that suit
    heads: tuple[tuple[int, int], ...]  # the others' indices, in order, each with the cards left
    waste_top: int  # its index

    @property
    def remaining(self) -> int:
        return self.left + sum(left for _, left in self.heads)

    def moves(self, draw: int) -> Iterator[Placement]:
        """Yields the next move for each place of the new head, unless the game is then stuck."""
        last = self.remaining - 1
        # The indices that come up on top of the waste, in the rest of this pass and in the next.
        first = draw - 1 if self.waste_top == EMPTY_WASTE else self.waste_top
        this_pass = [*range(first, last, draw), last]
        next_pass = range(draw - 1, last, draw)
        turn_of: dict[int, int] = {}
        for turn, index in enumerate([*this_pass, *next_pass]):
            turn_of.setdefault(index, turn)

        for new_head, heads in self._placings():
            shown = [(turn_of[index], index) for index in heads if index in turn_of]
            if not shown:
                continue
            turn, played = min(shown)
            left = heads.pop(played) - 1
            # The cards after the one that is played close the gap.
            others = [(at - 1 if at > played else at, cards) for at, cards in heads.items()]
            after = Position(left, tuple(sorted(others)), waste_top=played - 1)
            passes_begun = 0 if turn < len(this_pass) else 1
            yield Placement(new_head, played, passes_begun, after)

    def _placings(self) -> Iterator[tuple[int | None, dict[int, int]]]:
        """Yields each index that the new head may have, and a map from all heads to cards left."""
        known = dict(self.heads)
        if not self.left:
            yield None, known
            return
        for index in range(self.remaining):
            if index not in known:
                yield index, known | {index: self.left}


# The most passes that a win from a position can still begin, or the fewest; None if none wins.
Bound = Callable[[Position], int | None]
