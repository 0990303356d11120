"""The pipeline's last stage: threads spell and compress the verdicts, and the caller writes."""

from collections.abc import Iterable, Iterator
from contextlib import closing

from .aliases import Any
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

Run = tuple[Outcomes, int, str]  # with the number of its first deal, and a file to name in its rows
# A header or nothing; runs; and then a problem, or `WAITING` if they are to be written at once.
Page = tuple[bytes, list[Run], Any]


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
        header, runs, then = page
        if details:
            rows = (backend.spell_details(run, first, _ending(name)) for run, first, name in runs)
            text = b"".join([header, *rows])
        else:
            text = backend.spell_verdicts(b"".join([run[0].won for run in runs]))
        return text and output.pack(text), then

    pages = _pages(events, details, several)
    spelled = thread_map(spell, pages, reader.resources.threads, lambda page: bool(page[-1]))
    with closing(spelled):
        for text, then in spelled:
            if text:
                output.write(text)
            reader.heed(then)


def _ending(name: str) -> bytes:
    return f",{csv_field(name)}\n".encode() if name else b"\n"


def _pages(events: Iterable[tuple[Input, Any]], details: bool, several: bool) -> Iterator[Page]:
    runs: list[Run] = []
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
                yield header, runs, event
                header, runs, room = b"", [], PAGE
                continue
            deals, most = len(event.won), PAGE // width + 1
            for at in range(0, deals, most):
                runs.append(
                    (event if deals <= most else event.part(at, at + most), first + at, name)
                )
                if (room := room - width * min(deals - at, most)) <= 0:
                    yield header, runs, None
                    header, runs, room = b"", [], PAGE
            first += deals
    except Exception as error:  # such as a lost cluster
        yield header, runs, error
    else:
        yield header, runs, WAITING
