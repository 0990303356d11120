"""Win rates and distributions, by suit count."""

from collections.abc import Iterable
from contextlib import closing
from math import sqrt

from ..backend.results import Histogram
from ..engine.reader import Reader
from ..engine.tasks import Tally
from ..game.cards import RANKS, SUIT_COUNTS
from ..hints import Any
from ..sources.inputs import Input

Z_95 = 1.959963984540054


def summarise(reader: Reader, inputs: Iterable[Input]) -> dict[str, Any]:
    """What `stats --json` prints for these inputs."""
    with closing(reader.files(inputs, Tally())) as files:
        histogram = Histogram.total(part for _, parts in files for part in parts)
    by_suits: dict[str, Any] = {}
    for suits in SUIT_COUNTS:
        placed, passes = histogram.by_placed_and_passes(suits)
        if any(placed):
            longest = max(number for number, count in enumerate(passes) if count)
            histograms = {"placed": placed[: RANKS * suits + 1], "passes": passes[: longest + 1]}
            by_suits[str(suits)] = _rate(placed[RANKS * suits], sum(placed)) | histograms
    wins, deals = (sum(row[name] for row in by_suits.values()) for name in ("wins", "deals"))
    return _rate(wins, deals) | {"suits": by_suits}


def wilson(wins: int, deals: int) -> list[float]:
    """The 95% Wilson score interval."""
    centre = wins + Z_95**2 / 2
    reach = Z_95 * sqrt(wins * (deals - wins) / deals + Z_95**2 / 4)
    low, high = ((centre + sign * reach) / (deals + Z_95**2) for sign in (-1, 1))
    return [low if wins else 0.0, high if wins < deals else 1.0]


def _rate(wins: int, deals: int) -> dict[str, Any]:
    rate, interval = (wins / deals, wilson(wins, deals)) if deals else (None, None)
    return {"deals": deals, "wins": wins, "rate": rate, "interval": interval}
