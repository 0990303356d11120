"""The pipeline's last stage: threads spell and compress the verdicts, and the caller writes."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from .backend.results import Outcomes
from .files.inputs import Input
from .files.saving import Output
from .reading.join import BUSY, WAITING
from .reading.reader import Reader
from .render.records import csv_field
from .system.threads import thread_map

PAGE = 1 << 19  # bytes of output, roughly, that a thread spells at a time
VERDICT, DETAILS = 7, 24  # bytes in a line of each
HEADER = b"deal,suits,verdict,placed,passes"


class Page(NamedTuple):
    """Outcomes, each with the number of its first deal and the file to name in its rows, if any.

    then: a problem that follows them, or `WAITING` if they are to be written at once.
    """

    header: bytes
    runs: list[tuple[Outcomes, int, str]]
    then: Any


def write_verdicts(
    reader: Reader,
    events: Iterable[tuple[Input, Any]],
    output: Output,
    details: bool = False,
    several: bool = False,
) -> None:
    """Warns of each warning, and raises the first fault, once the verdicts before it are written.

    several: whether details name each row's file, as they do anyway for a folder or an archive.
    """
    backend = reader.resources.backend

    def spell(page: Page) -> tuple[bytes, Any]:
        texts = [page.header] if page.header else []
        for outcomes, first, name in page.runs:
            if details:
                ending = f",{csv_field(name)}\n".encode() if name else b"\n"
                texts.append(backend.spell_details(outcomes, first, ending))
            else:
                texts.append(backend.spell_verdicts(outcomes.won))
        return output.pack(b"".join(texts)) if texts else b"", page.then

    pages = _pages(events, details, several)
    spelled = thread_map(spell, pages, reader.resources.threads, lambda page: bool(page.then))
    with closing(spelled):
        for text, then in spelled:
            if text:
                output.write(text)
            reader.heed(then)


def _pages(events: Iterable[tuple[Input, Any]], details: bool, several: bool) -> Iterator[Page]:
    runs: list[tuple[Outcomes, int, str]] = []
    header, latest, room = b"", None, PAGE
    try:
        for file, event in events:
            if event is BUSY:
                if file is not latest:
                    name = file.name * (details and (several or file.inner is not None))
                    if details and latest is None:
                        header = HEADER + (b",file\n" if name else b"\n")
                    latest, first, width = file, 1, DETAILS + len(name) if details else VERDICT
                continue
            if not isinstance(event, Outcomes):
                yield Page(header, runs, event)
                header, runs, room = b"", [], PAGE
                continue
            deals, most = len(event.won), PAGE // width + 1
            for at in range(0, deals, most):
                runs.append(
                    (event if deals <= most else event.part(at, at + most), first + at, name)
                )
                if (room := room - width * min(deals - at, most)) <= 0:
                    yield Page(header, runs, None)
                    header, runs, room = b"", [], PAGE
            first += deals
    except Exception as error:  # such as a lost cluster
        yield Page(header, runs, error)
    else:
        yield Page(header, runs, WAITING)
