"""Sets a run's faults aside in a file of CSV, so that the run can go on past them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, assert_never

from ..errors import InputProblem, UnjudgedText, for_command, reason_of
from ..files.outputs import Output
from ..reading.events import BadDeal, Busy, Faulted, Opened, Result, Unreadable, Waiting, Warned
from ..reading.tasks import R
from .records import csv_field, csv_header

if TYPE_CHECKING:
    from ..reading.events import Event

COLUMNS = ("file", "deal", "line", "column", "reason")
BATCH = 1 << 16  # bytes that are written at a time


class Rejects:
    """The file that has a row for each fault.

    keep, raw: the columns that are copied from tables, and whether with no guard.
    is_strict: whether every warning about an input is a fault.

    As events pass through `sift`, it keeps these up to date:
    judged, faults: how many deals had a verdict, and how many rows it has.
    has_gaps: whether some input has a fault of the whole, so that deals may be missing.
    """

    def __init__(
        self, output: Output, keep: Sequence[str] = (), raw: bool = False, is_strict: bool = False
    ) -> None:
        self.judged = 0
        self.faults = 0
        self.has_gaps = False
        self._output = output
        self._is_strict = is_strict
        self._empty_cells = b"," * len(keep)
        self._unwritten = bytearray(csv_header(COLUMNS, keep, raw))

    def sift(self, events: Iterable[Event[R]]) -> Iterator[Event[R]]:
        """Writes a row for each fault, and yields the other events.

        A `BadDeal` is yielded too, since it keeps its place among the results.
        """
        for event in events:
            match event:
                case Result():
                    self.judged += event.deals
                    yield event
                case BadDeal():
                    self._add(event.error, event.error.deal, event.kept.cells)
                    yield event
                case Faulted():
                    self._add_for_file(event.error)
                case Warned() if isinstance(event.warning, UnjudgedText):
                    self._add_for_file(event.warning)
                case Warned() if self._is_strict:
                    self._add(event.warning, None, self._empty_cells)
                case Waiting():
                    self.flush()
                    yield event
                case Opened() | Warned() | Unreadable() | Busy():
                    yield event
                case _:
                    assert_never(event)
        self.flush()

    def _add_for_file(self, problem: InputProblem) -> None:
        self.has_gaps = True
        self._add(problem, None, self._empty_cells)

    def _add(self, problem: InputProblem, deal: int | None, kept: bytes) -> None:
        place = (
            f"{csv_field(problem.name)},{deal or ''},{problem.line or ''},{problem.column or ''}"
        )
        reason = csv_field(for_command(reason_of(problem)))
        self._unwritten += f"{place},{reason}".encode() + kept + b"\n"
        self.faults += 1
        if len(self._unwritten) >= BATCH:
            self.flush()

    def flush(self) -> None:
        """Writes the rows that are waiting."""
        self._output.put(bytes(self._unwritten))
        self._unwritten.clear()
