"""The pipeline's last stage: threads spell and compress the results, and the caller writes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from .aliases import TYPE_CHECKING, Any
from .backend.results import Decks, Outcomes
from .files.inputs import Input
from .files.saving import Output
from .reading.join import BUSY, WAITING
from .reading.reader import Reader
from .render.records import csv_field
from .system.threads import thread_map

if TYPE_CHECKING:
    from .backend.interface import Backend

PAGE = 1 << 19  # bytes of output, roughly, that a thread spells at a time

Run = tuple[Any, int, str]  # a result, the number of its first deal, and the name of its file
# A header or nothing; runs; and then a problem, or `WAITING` if they are to be written at once.
Page = tuple[bytes, list[Run], Any]


class Form:
    """How results are written. This one has a verdict on each line."""

    width = 7  # bytes for each deal, roughly
    ending = b""

    def name(self, file: Input) -> str:
        """What the file's rows call it, if anything."""
        return ""

    def header(self, has_names: bool) -> bytes:
        return b""

    def spell(self, backend: "Backend", runs: list[Run]) -> list[bytes]:
        return [backend.spell_verdicts(b"".join([run[0].won for run in runs]))]


class Details(Form):
    """CSV. Its rows name their files if there are `several`, or a folder or an archive."""

    width = 24

    def __init__(self, several: bool, keep: Sequence[str] = ()) -> None:
        self.several, self.keep = several, keep

    def name(self, file: Input) -> str:
        return file.name * (self.several or file.inner is not None)

    def header(self, has_names: bool) -> bytes:
        names = ["deal", "suits", "verdict", "placed", "passes", *self.keep, *["file"] * has_names]
        return f"{','.join(map(csv_field, names))}\n".encode()

    def spell(self, backend: "Backend", runs: list[Run]) -> list[bytes]:
        endings = {name: f",{csv_field(name)}\n" if name else "\n" for _, _, name in runs}
        return [backend.spell_details(run, at, endings[name].encode()) for run, at, name in runs]


class Canonical(Form):
    """The deals themselves."""

    width, ending = 174, b"0\n"

    def spell(self, backend: "Backend", runs: list[Run]) -> list[bytes]:
        return [backend.spell_deals(decks) for decks, _, _ in runs]


def write(reader: Reader, events: Iterable[tuple[Input, Any]], output: Output, form: Form) -> None:
    """Warns of each warning, and raises the first fault, once the results before it are written."""

    def spell(page: Page) -> tuple[bytes, Any]:
        header, runs, then = page
        text = b"".join([*filter(None, [header]), *form.spell(reader.resources.backend, runs)])
        return text and output.pack(text), then

    pages = _pages(events, form)
    spelled = thread_map(spell, pages, reader.resources.threads, lambda page: bool(page[-1]))
    with closing(spelled):
        for text, then in spelled:
            if text:
                output.write(text)
            reader.heed(then)
    if form.ending:
        output.put(form.ending)


def _pages(events: Iterable[tuple[Input, Any]], form: Form) -> Iterator[Page]:
    runs: list[Run] = []
    header, latest, room = b"", None, PAGE
    try:
        for file, event in events:
            if event is BUSY:
                if file is not latest:
                    name = form.name(file)
                    header = header if latest else form.header(bool(name))
                    latest, first, width = file, 1, form.width + len(name)
                continue
            if not isinstance(event, Outcomes | Decks):
                yield header, runs, event
                header, runs, room = b"", [], PAGE
                continue
            kept = len(getattr(event, "kept", b""))  # such a result is small, and cannot be cut
            most = len(event) if kept else PAGE // width + 1
            for at in range(0, len(event), most):
                part = event if len(event) <= most else event.part(at, at + most)
                runs.append((part, first + at, name))
                if (room := room - width * len(part) - kept) <= 0:
                    yield header, runs, None
                    header, runs, room = b"", [], PAGE
            first += len(event)
    except Exception as error:  # such as a lost cluster
        yield header, runs, error
    else:
        yield header, runs, WAITING
