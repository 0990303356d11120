"""The library's function for a table of results, with a row for each deal of some files."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Any

from ..backend.resources import Resources
from ..files.choosing import as_patterns
from ..files.inputs import Readables, inputs_of
from ..game.rules import Rules, settle
from ..pipeline.jobs import Options
from ..pipeline.reader import Reader
from ..pipeline.tasks import Judge
from .types import DaskClient


def judge_table(
    source: Readables,
    *,
    column: str | None = None,
    keep: str | Sequence[str] = (),
    glob: str | Sequence[str] | None = None,
    concatenated: bool = False,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    client: DaskClient | None = None,
) -> Any:
    """Judges input files in constant memory, and returns a `pyarrow.RecordBatchReader`.

    It has a row for each deal: `deal`, its number in its file; the columns of `judge_rows`, where
    a bad deal has its `error`; each kept column; and `file`. It needs the `parquet` extra.

    keep: the name of a column to copy from the tables, or a list of them. Each has the type that
        it has in the first input, which is opened at once. That of CSV is text.

    The other arguments are those of `judge_file`. The reader raises its errors on reaching them.

    >>> judge_table("sample.in").read_all().select(["deal", "won"]).to_pydict()
    {'deal': [1, 2, 3], 'won': [False, True, True]}
    """
    from ..output.tabulating import Tabulator

    names = (keep,) if isinstance(keep, str) else tuple(keep)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"keep must be a str or a list of them, but is {keep!r}")
    if names and column is None:
        raise ValueError("keep= needs column=, since only a table has columns")
    options = Options(
        column, as_patterns(glob), concatenated, keep=names, raw=True, typed=True, goes_on=True
    )
    reader = Reader(Resources(backend, threads), client)
    read = reader.events(inputs_of(source), Judge(True, settle(rules)), options)
    tabulator = Tabulator(names, has_bad_deals=True)
    events = tabulator.tabulate(read)
    # The first event about an input opens it, and so settles the types, or says why it cannot.
    first = list(islice((event for event in events if hasattr(event, "file")), 1))

    def batches() -> Iterator[object]:
        with closing(read):
            yield from reader.results_in(chain(first, events))

    return tabulator.as_reader(batches())
