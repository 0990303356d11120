"""The library's functions for many deals that a program holds, as in an array or a column."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, TypeVar

from ..backend.resources import Resources
from ..backend.results import BAD, Outcomes
from ..game.rules import Rules
from ..intake.batches import MISSING, Batch
from ..intake.columns import as_batches
from ..system.threads import thread_map
from .deals import Deals, decks_of, rules_for
from .types import Column
from .verdicts import Verdicts, as_verdicts

U = TypeVar("U")


def judge_array(
    decks: Column,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
) -> Verdicts:
    """Judges `decks`, which holds a deal in each row.

    It may be `Deals`; a 2-D array or a data frame of card codes or names; a list, or a pandas,
    Polars or Arrow column, of anything that `play` takes; or a stream of Arrow batches of either
    kind. The keywords and the result are `judge_file`'s, except that `Deals` bring their own
    ranks: rules that contradict them are a `ValueError`.

    Raises `InputError`, with the number of the first bad row, and `TypeError` for what cannot
    hold deals.

    >>> list(judge_array([range(10), range(9, -1, -1)]))
    [False, True]
    """
    played = list(play_all(decks, rules_for(decks, rules), Resources(backend, threads), details))
    return as_verdicts(Outcomes.concatenate(played), details)


def judge_rows(
    decks: Column,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Any:
    """Like `judge_array`, with its arguments, but goes on past bad rows. It needs pyarrow.

    Returns a `pyarrow.Table` with a row for each deal: `won`; `suits`, `placed` and `passes`, as
    `int32`; and `error`. A bad or null deal has the reason in `error`, and null in the others.

    Raises `TypeError` or `InputError` only if `decks` as a whole cannot hold deals.

    >>> judge_rows([range(10), None]).select(["won", "error"]).to_pydict()
    {'won': [False, None], 'error': [None, 'expected a deal, found a missing value']}
    """
    from ..output.arrow import as_rows

    settled = rules_for(decks, rules)
    resources = Resources(backend, threads)
    played = _map_batches(lambda batch: batch.judge(resources.backend, settled), decks, resources)
    with closing(played):
        return as_rows(played, MISSING)


def play_all(
    decks: Column, rules: Rules, resources: Resources, details: bool
) -> Generator[Outcomes, None, None]:
    """Yields the outcomes of deals that a program holds, a batch at a time."""
    backend = resources.backend

    def play(batch: Batch) -> tuple[Batch, Outcomes]:
        return batch, backend.judge(batch.pack(backend, rules), details, rules)[1]

    done = 0
    with closing(_map_batches(play, decks, resources)) as played:
        for batch, outcomes in played:
            if BAD in outcomes.won:
                raise batch.refuse(outcomes.won.index(BAD), done, rules)
            done += len(batch)
            yield outcomes


def _map_batches(
    function: Callable[[Batch], U], decks: Column, resources: Resources
) -> Generator[U, None, None]:
    """Yields what the function makes of each batch of the deals. Threads share the work."""
    size = resources.chunk_size // 64
    batches = as_batches(decks_of(decks) if isinstance(decks, Deals) else decks, size)
    return thread_map(function, batches, resources.threads, lambda batch: len(batch) < size)
