"""The shape of a statistics summary: what `Stats` holds and pickles, and `stats --json` prints."""

from typing import TypedDict


class WinRate(TypedDict):
    """How many of some deals win. With no deals, there is no rate and no interval."""

    deals: int
    wins: int
    rate: float | None
    interval: list[float] | None  # the two ends of the 95% Wilson score interval


class SuitsRow(WinRate):
    """The deals of one suit count, with how many games have each number of cards and passes."""

    placed: list[int]
    passes: list[int]


class RuleSettings(TypedDict):
    """The fields of `Rules`."""

    draw: int
    passes: int | None
    ranks: int


class Summary(WinRate):
    """All the deals."""

    suits: dict[str, SuitsRow]  # by suit count, for those that have deals
    rules: RuleSettings | None  # None if they are not known
