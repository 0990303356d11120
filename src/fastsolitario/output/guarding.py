"""Counts the kept cells that the guard against formulas changes, so that a run can warn of them."""

from collections.abc import Iterable, Iterator
from itertools import compress

from ..backend.results import BAD, Outcomes
from ..errors import ChangedCells, counted
from ..pipeline.events import Event, Result, SetAside
from ..pipeline.tasks import R
from ..text.cells import as_field, cells_in, contents, guarded, looks_guarded


class Changes:
    """Counts such `cells` in the rows that are written, to the output or to the file of rejects.

    only: the verdict of the deals that get a row in the output, or None if all do.
    """

    def __init__(self, only: bool | None) -> None:
        self._only = only
        self.cells = 0

    def count(self, events: Iterable[Event[R]]) -> Iterator[Event[R]]:
        """Yields the same events, in which the backend has guarded the cells."""
        for event in events:
            if isinstance(event, Result) and isinstance(event.value, Outcomes):
                self.cells += self._count_in(event.value)
            yield event

    def guard_bad_deals(self, events: Iterable[Event[R]]) -> Iterator[Event[R]]:
        """Yields the events of a run that copies cells exactly, with those of bad deals guarded."""
        for event in events:
            if isinstance(event, SetAside):
                event.deals = [(*bad[:-1], self._guard(bad[-1])) for bad in event.deals]
            yield event

    def warning(self) -> ChangedCells:
        return ChangedCells(
            f"changed {counted(self.cells, 'kept cell')} that a spreadsheet or a terminal "
            "could act on; for exact copies, add --raw"
        )

    def _count_in(self, outcomes: Outcomes) -> int:
        kept = outcomes.kept
        if self._only is None or not kept.changed:
            return kept.changed
        is_written = (won in (self._only, BAD) for won in outcomes.won)
        written = b"".join(row.cells for row in compress(kept.slices(1), is_written))
        return min(sum(map(looks_guarded, _texts_in(written))), kept.changed)

    def _guard(self, kept: bytes) -> bytes:
        fields = []
        for text in _texts_in(kept):
            safe = guarded(text)
            self.cells += safe != text
            fields.append(b"," + as_field(safe))
        return b"".join(fields)


def _texts_in(kept: bytes) -> Iterator[bytes]:
    """The contents of some cells of CSV, each of which has a comma before it."""
    return map(contents, cells_in(kept, 1, len(kept), b","))
