"""The game as the count sees it: only where the heads lie, as docs/heads.md explains."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple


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
    def spare_passes(self) -> int | None:
        """How many may follow the first; None if no win could need more."""
        return None if self.passes is None or self.passes >= self.size else self.passes - 1

    def starts(self) -> Iterator[Position]:
        """A full deck, for each set of places of all the aces but one."""
        for places in combinations(range(self.size), self.suits - 1):
            yield Position(self.ranks, tuple((index, self.ranks) for index in places), -1)


class Move(NamedTuple):
    new_head: int | None  # where it turns out to lie
    played: int
    begins_pass: bool
    after: Position


class Position(NamedTuple):
    """Just after a card is played, when the place of its suit's new head is still unknown."""

    left: int  # cards of that suit
    heads: tuple[tuple[int, int], ...]  # the others' indices, in order, each with the cards left
    waste_top: int

    @property
    def remaining(self) -> int:
        return self.left + sum(left for _, left in self.heads)

    def moves(self, draw: int) -> Iterator[Move]:
        """The next card that is played, for each place of the new head at which there is one."""
        known, last, top = dict(self.heads), self.remaining - 1, self.waste_top
        this_pass = [*range(top if top >= 0 else draw - 1, last, draw), last]
        order = [*this_pass, *range(draw - 1, last, draw)]
        when = {index: turn for turn, index in reversed(list(enumerate(order)))}
        places = [index for index in range(last + 1) if index not in known]
        for new_head in places if self.left else [None]:
            heads = known if new_head is None else known | {new_head: self.left}
            if shown := [(when[index], index) for index in heads if index in when]:
                turn, played = min(shown)
                others = sorted((i - (i > played), n) for i, n in heads.items() if i != played)
                after = Position(heads[played] - 1, tuple(others), played - 1)
                yield Move(new_head, played, turn >= len(this_pass), after)


# The most passes that a win from a position can still begin, or the fewest; None if none wins.
Bound = Callable[[Position], int | None]
