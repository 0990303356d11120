"""Lists the faults of an input, carrying on after each."""

from collections.abc import Generator

from ..backend.results import Extent
from ..engine.reader import Reader
from ..engine.resources import Resources
from ..engine.tasks import Task
from ..errors import InputError, InputProblem
from ..game.notation import first_difference
from ..hints import Bytes
from ..parsing.canonical import CanonicalParser
from ..parsing.recovery import RecoveringParser
from ..sources.inputs import Input


def find_faults(
    reader: Reader, given: Input, canonical: bool = False
) -> Generator[int | InputError, None, None]:
    """Each fault, among counts of the good deals between them. A warning is a fault here."""
    try:
        for event in reader.events(given, CountCanonical() if canonical else Count()):
            yield InputError(*event.args) if isinstance(event, InputProblem) else event
    except InputError as error:  # damage to an archive, after which nothing can be read
        yield error


class Count(Task[int]):
    parser = RecoveringParser[int]

    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, int]:
        extent, _ = resources.backend.judge(text, False)
        return extent, extent.deals

    def merge(self, results: list[int]) -> int:
        return sum(results)


class CountCanonical(Count):
    """Takes deals only as long as writing them out again gives the same bytes."""

    parser = CanonicalParser[int]

    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, int]:
        backend = resources.backend
        extent, decks = backend.read(text)
        found, expected = bytes(text[: extent.size]), (b"\n" + backend.spell_deals(decks))[:-1]
        if found != expected:
            extent, _ = backend.read(text[: first_difference(found, expected) + 1])
        return extent, extent.deals
