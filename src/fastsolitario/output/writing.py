"""The pipeline's last stage: the results are spelt, on threads if that pays, and written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import compress
from typing import TYPE_CHECKING, Generic, assert_never

from ..backend.results import Decks, Outcomes
from ..files.inputs import Input
from ..files.outputs import Output
from ..pipeline.events import Busy, Faulted, Opened, Result, SetAside, Unreadable, Waiting, Warned
from ..pipeline.reader import Reader
from ..pipeline.tasks import R
from ..system.threads import thread_map

if TYPE_CHECKING:
    from ..backend.interface import Backend
    from ..pipeline.events import Event, Problem

PAGE_SIZE = 1 << 18  # bytes of output, roughly, that a thread spells at a time
ROWS_COST = 256  # bytes that a result takes in a page however short it is, as that of a tiny file

_ROW = rb'[^"\n]*(?:"[^"]*"[^"\n]*)*\n'  # of our own CSV, whose quotes come in pairs


class Numbered(Generic[R]):
    """A result, with the number of its first deal and what the output calls its input."""

    def __init__(self, result: R, first: int, name: str) -> None:
        self.result = result
        self.first = first
        self.name = name


class Format(Generic[R]):
    """How results are written."""

    width: int  # bytes for each deal, roughly
    ending = b""  # for the caller to add, if no deal can be missing
    is_quick = False  # whether the caller spells it in less time than handing it to a thread costs

    def name(self, file: Input) -> str:
        """Returns what the input's rows call it, if anything."""
        return ""

    def header(self, has_names: bool) -> bytes:
        """Returns what comes before the first result."""
        return b""

    def count(self, result: R) -> int:
        """Returns how many deals a result has."""
        raise NotImplementedError

    def size(self, rows: Numbered[R]) -> int:
        """Returns roughly how many bytes `spell` makes of the rows."""
        return self.count(rows.result) * (self.width + len(rows.name))

    def slices(self, result: R, most: int) -> Iterable[R]:
        """Returns the result in parts of at most so many deals."""
        raise NotImplementedError

    def spell(self, backend: Backend, page: list[Numbered[R]]) -> list[bytes]:
        """Returns the text of the results. It runs on any thread."""
        raise NotImplementedError


class VerdictLines(Format[Outcomes]):
    """A line for each deal, with GANA or PIERDE, or else ERROR."""

    width = 7
    is_quick = True

    def count(self, result: Outcomes) -> int:
        return len(result.won)

    def slices(self, result: Outcomes, most: int) -> Iterable[Outcomes]:
        return [result] if len(result.won) <= most else result.slices(most)

    def spell(self, backend: Backend, page: list[Numbered[Outcomes]]) -> list[bytes]:
        return [backend.spell_verdicts(b"".join([rows.result.won for rows in page]))]


class Details(VerdictLines):
    """CSV. Its rows name their inputs if there are `several`, or a folder or an archive.

    only: the verdict of the deals that get a row, or None for all.
    """

    COLUMNS = ("deal", "suits", "verdict", "placed", "passes")
    width = 24
    is_quick = False

    def __init__(
        self, several: bool, keep: Sequence[str] = (), raw: bool = False, only: bool | None = None
    ) -> None:
        self.only = only
        self.several = several
        self.keep = keep
        self.raw = raw

    def name(self, file: Input) -> str:
        return file.name if self.several or file.inner is not None else ""

    def header(self, has_names: bool) -> bytes:
        from .records import csv_header

        last = "file" if has_names or self.several else ""
        return csv_header(self.COLUMNS, self.keep, self.raw, last)

    def size(self, rows: Numbered[Outcomes]) -> int:
        return super().size(rows) + len(rows.result.kept.cells)

    def spell(self, backend: Backend, page: list[Numbered[Outcomes]]) -> list[bytes]:
        return [self._spell_rows(backend, rows) for rows in page]

    def _spell_rows(self, backend: Backend, rows: Numbered[Outcomes]) -> bytes:
        text = backend.spell_details(rows.result, rows.first, self._end_of_row(rows.name))
        if self.only is None:
            return text
        lines = text.splitlines(keepends=True)
        if len(lines) != len(rows.result):  # a kept cell has several lines
            lines = re.findall(_ROW, text)
        return b"".join(compress(lines, rows.result.having(self.only)))

    def _end_of_row(self, name: str) -> bytes:
        if not name:
            return b"\n"
        from .records import csv_field

        return b",%s\n" % csv_field(name).encode()


class DealLines(Format[Decks]):
    """The deals themselves."""

    width = 174
    ending = b"0\n"

    def count(self, result: Decks) -> int:
        return len(result)

    def slices(self, result: Decks, most: int) -> Iterable[Decks]:
        return result.batches(most)

    def spell(self, backend: Backend, page: list[Numbered[Decks]]) -> list[bytes]:
        return [backend.spell_deals(rows.result) for rows in page]


class _Page(Generic[R]):
    """The output that one thread spells: any header, and some results.

    is_urgent: whether it must be written before anything more is read.
    problem: what is to be reported once it is written.
    """

    def __init__(self) -> None:
        self.header = b""
        self.rows: list[Numbered[R]] = []
        self.size = 0
        self.is_urgent = False
        self.problem: Problem | None = None


def write(
    reader: Reader, events: Iterable[Event[R]], output: Output, output_format: Format[R]
) -> None:
    """Writes the results. It reports each problem once the results before it are written."""
    resources = reader.resources

    def spell(page: _Page[R]) -> tuple[bytes, Problem | None]:
        parts = output_format.spell(resources.backend, page.rows)
        return b"".join([page.header, *parts] if page.header else parts), page.problem

    def texts(spelled: Iterable[tuple[bytes, Problem | None]]) -> Iterator[bytes]:
        for text, problem in spelled:
            yield text
            if problem:
                reader.report(problem)

    def is_for_caller(page: _Page[R]) -> bool:
        return output_format.is_quick or page.is_urgent

    pager = _Pager(output_format)
    spelled = thread_map(spell, pager.pages(events), resources.threads, is_for_caller)
    try:
        with closing(spelled):
            output.put_all(texts(spelled), resources.threads)
    except BrokenPipeError:
        if pager.fault:  # which was waiting for the results before it, and must not be hidden
            reader.report(pager.fault)
        raise


class _Pager(Generic[R]):
    """Numbers the deals, and gathers their results into pages.

    fault: the first that it has met of the problems that end a run.
    """

    def __init__(self, output_format: Format[R]) -> None:
        self.fault: Faulted | Unreadable | None = None
        self._format = output_format
        self._page: _Page[R] = _Page()
        self._has_begun = False
        self._name = ""  # of the latest input
        self._number = 1  # of its next deal

    def pages(self, events: Iterable[Event[R]]) -> Iterator[_Page[R]]:
        try:
            for event in events:
                match event:
                    case Opened():
                        self._begin(event.file)
                    case Result():
                        yield from self._add(event.value)
                    case Warned():
                        yield self._turn_at_once(event)
                    case Faulted() | Unreadable():
                        self.fault = self.fault or event
                        yield self._turn_at_once(event)
                    case Waiting():
                        yield self._turn_at_once()
                    case SetAside() | Busy():
                        pass
                    case _:
                        assert_never(event)
        except Exception:  # such as a lost cluster: the results so far are written first
            yield self._turn_at_once()
            raise
        if not self._has_begun:  # every input was set aside unopened
            self._page.header = self._format.header(has_names=False)
        yield self._turn_at_once()

    def _begin(self, file: Input) -> None:
        self._name = self._format.name(file)
        self._number = 1
        if not self._has_begun:
            self._page.header = self._format.header(has_names=bool(self._name))
            self._has_begun = True

    def _add(self, result: R) -> Iterator[_Page[R]]:
        most = PAGE_SIZE // (self._format.width + len(self._name)) + 1
        for part in self._format.slices(result, most):
            rows = Numbered(part, self._number, self._name)
            self._number += self._format.count(part)
            self._page.rows.append(rows)
            self._page.size += ROWS_COST + self._format.size(rows)
            if self._page.size >= PAGE_SIZE:
                yield self._turn()

    def _turn(self) -> _Page[R]:
        """Returns the page so far, and starts another."""
        page = self._page
        self._page = _Page()
        return page

    def _turn_at_once(self, problem: Problem | None = None) -> _Page[R]:
        self._page.is_urgent = True
        self._page.problem = problem
        return self._turn()
