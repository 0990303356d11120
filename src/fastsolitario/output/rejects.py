"""Sets a run's faults aside in a file of CSV, so that the run can go on past them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ..errors import InputError, for_command, reason_of
from ..files.outputs import Output
from ..pipeline.events import Event, Faulted, SetAside, Waiting
from ..pipeline.tasks import R
from .records import csv_field, csv_header

COLUMNS = ("file", "deal", "line", "column", "reason")
BATCH = 1 << 16  # bytes that are written at a time


class Rejects:
    """The file that has a row for each fault. `faults` counts them.

    keep, raw: the columns that are copied from tables, and whether with no guard.
    """

    def __init__(self, output: Output, keep: Sequence[str] = (), raw: bool = False) -> None:
        self.faults = 0
        self._output = output
        self._empty_cells = b"," * len(keep)
        self._unwritten = bytearray(csv_header(COLUMNS, keep, raw))

    def record(self, events: Iterable[Event[R]]) -> Iterator[Event[R]]:
        """Yields the same events, and writes a row for each fault among them."""
        for event in events:
            if isinstance(event, SetAside):
                self._add_deals(event)
            elif isinstance(event, Faulted):
                self._add_damage(event.error)
            if isinstance(event, Waiting) or len(self._unwritten) >= BATCH:
                self.flush()
            yield event
        self.flush()

    def flush(self) -> None:
        """Writes the rows that are waiting."""
        self._output.put(bytes(self._unwritten))
        self._unwritten.clear()

    def _add_deals(self, bad: SetAside) -> None:
        name = _field(bad.file.name)
        rows = [
            b"%s,%d,%d,%d,%s%s\n" % (name, deal, line, column, _field(reason), kept)
            if line and column
            else b"%s,%d,,,%s%s\n" % (name, deal, _field(reason), kept)
            for deal, line, column, reason, kept in bad.deals
        ]
        self._unwritten += b"".join(rows)
        self.faults += len(rows)

    def _add_damage(self, error: InputError) -> None:
        """Its row has no deal, since all of the input's results are dropped."""
        place = f",,{error.line or ''},{error.column or ''},".encode()
        row = _field(error.name or "") + place + _field(reason_of(error))
        self._unwritten += row + self._empty_cells + b"\n"
        self.faults += 1


@lru_cache(maxsize=1 << 12, typed=True)  # as a rule, many faults have few reasons
def _field(text: str) -> bytes:
    return csv_field(for_command(text)).encode()
