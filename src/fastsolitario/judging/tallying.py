"""Statistics of the deals in files, or in memory."""

from collections.abc import Iterable
from contextlib import closing

from ..backend.results import Histogram
from ..deals import Deals, rules_for
from ..engine.reader import Reader
from ..engine.resources import Resources
from ..engine.tasks import Tally
from ..game.rules import Rules
from ..hints import Readable
from ..sources.inputs import Input
from ..tallies import Stats, as_stats


def stats(
    source: Readable | Deals,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Stats:
    """Returns the win rates and distributions of some deals.

    source: `Deals`, or what `judge_file` takes. A folder or an archive stands for its inputs.

    The keywords and errors are those of `judge_file`.

    >>> stats("sample.in")
    <Stats: 2 of 3 won>
    """
    resources, rules = Resources(backend, threads), rules_for(source, rules)
    if not isinstance(source, Deals):
        return summarise(Reader(resources), [Input(source)], rules)
    from .arrays import play_all

    parts = map(resources.backend.tally, play_all(source, rules, resources, details=True))
    return as_stats(Histogram.total(parts), rules.ranks)


def summarise(reader: Reader, inputs: Iterable[Input], rules: Rules) -> Stats:
    with closing(reader.files(inputs, Tally(rules))) as files:
        return as_stats(Histogram.total(part for _, parts in files for part in parts), rules.ranks)
