"""Judges many deals that a program holds."""

from collections.abc import Generator
from contextlib import closing

from ..backend.results import Outcomes
from ..columns import as_batches
from ..columns.batches import from_decks
from ..deals import Deals, decks_of, rules_for
from ..engine.resources import Resources
from ..game.rules import Rules
from ..hints import Column
from ..system.threads import thread_map
from ..verdicts import Verdicts, as_verdicts


def judge_array(
    decks: Column,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
) -> Verdicts:
    """Judges `decks`, which holds a deal in each row.

    It may be `Deals`; a 2-D array or a data frame of card codes; or a list, or a pandas, Polars or
    Arrow column, of anything that `play` takes. The keywords and the result are `judge_file`'s,
    except that `Deals` bring their own ranks: rules that contradict them are a `ValueError`.

    Raises `InputError`, with the number of the first bad row, and `TypeError` for values that are
    not integers.

    >>> list(judge_array([range(10), range(9, -1, -1)]))
    [False, True]
    """
    played = list(play_all(decks, rules_for(decks, rules), Resources(backend, threads), details))
    return as_verdicts(Outcomes.concatenate(played), details)


def play_all(
    decks: Column, rules: Rules, resources: Resources, details: bool
) -> Generator[Outcomes, None, None]:
    size, done = resources.chunk_size // 64, 0
    played = thread_map(
        lambda batch: (batch, batch.play(resources.backend, details, rules)),
        from_decks(decks_of(decks), size) if isinstance(decks, Deals) else as_batches(decks, size),
        resources.threads,
        inline=lambda batch: len(batch) < size,
    )
    with closing(played):
        for batch, outcomes in played:
            batch.check(len(outcomes), done, rules)
            done += len(batch)
            yield outcomes
