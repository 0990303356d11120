"""Statistics of the deals in files, or in memory."""

from collections.abc import Iterable
from contextlib import closing

from ..backend.results import Histogram
from ..deals import Deals
from ..engine.reader import Reader
from ..engine.resources import Resources
from ..engine.tasks import Tally
from ..hints import Readable
from ..sources.inputs import Input
from ..tallies import Stats, as_stats


def stats(
    source: Readable | Deals, *, threads: int | None = None, backend: str | None = None
) -> Stats:
    """Returns the win rates and distributions of some deals.

    source: `Deals`, or what `judge_file` takes. A folder or an archive stands for its inputs.

    The keywords and errors are those of `judge_file`.

    >>> stats("sample.in")
    <Stats: 2 of 3 won>
    """
    resources = Resources(backend, threads)
    if not isinstance(source, Deals):
        return summarise(Reader(resources), [Input(source)])
    from .arrays import play_all

    return as_stats(
        Histogram.total(map(resources.backend.tally, play_all(source, resources, True)))
    )


def summarise(reader: Reader, inputs: Iterable[Input]) -> Stats:
    with closing(reader.files(inputs, Tally())) as files:
        return as_stats(Histogram.total(part for _, parts in files for part in parts))
