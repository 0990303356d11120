"""Lists the faults of an input, carrying on after each."""

import operator
from collections.abc import Generator
from contextlib import closing
from itertools import islice

from ..backend.results import Extent
from ..engine.reader import Reader
from ..engine.resources import Resources
from ..engine.tasks import Task
from ..errors import InputError, InputProblem
from ..game.notation import first_difference
from ..game.rules import USUAL, Rules, settle
from ..hints import Bytes, Readable
from ..parsing.canonical import CanonicalParser
from ..parsing.parser import Parser
from ..parsing.recovery import RecoveringParser
from ..parsing.tokens import GLANCE
from ..sources.inputs import Input


def validate(
    source: Readable,
    *,
    canonical: bool = False,
    max_errors: int | None = None,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> list[InputError]:
    """Returns the faults of an input: none, if it is valid. What `judge_file` warns of is one.

    source: what `judge_file` takes. A folder or an archive stands for its inputs.
    canonical: whether to accept only the canonical form.
    max_errors: how many to list for each file. The default, or 0, lists them all.
    rules, threads, backend: as for `judge_file`.

    Raises `OSError` if the input cannot be read.

    >>> [(fault.line, fault.column) for fault in validate("bad/eight.in")]
    [(4, 14)]
    """
    if max_errors is not None and operator.index(max_errors) < 0:
        raise ValueError(f"max_errors must not be negative, but is {max_errors}")
    reader, faults = Reader(Resources(backend, threads)), []
    try:
        for file in Input(source).members():
            with closing(find_faults(reader, file, canonical, settle(rules))) as events:
                found = (event for event in events if isinstance(event, InputError))
                faults += list(islice(found, max_errors or None))
    except InputError as error:  # in an archive itself
        faults.append(error)
    return faults


def find_faults(
    reader: Reader, given: Input, canonical: bool = False, rules: Rules = USUAL
) -> Generator[int | InputError, None, None]:
    """Each fault, among counts of the good deals between them. A warning is a fault here."""
    try:
        for event in reader.events(given, (CountCanonical if canonical else Count)(rules)):
            yield InputError(*event.args) if isinstance(event, InputProblem) else event
    except InputError as error:  # damage to an archive, after which nothing can be read
        yield error


class Count(Task[int]):
    def policy(self) -> type[Parser[int]]:
        return RecoveringParser

    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, int]:
        extent = resources.backend.read(text, self.rules)[0]
        return extent, extent.deals

    def merge(self, results: list[int]) -> int:
        return sum(results)


class CountCanonical(Count):
    """Takes deals only as long as writing them out again gives the same bytes."""

    def policy(self) -> type[Parser[int]]:
        return CanonicalParser

    def scan_whole(self, resources: Resources, text: Bytes) -> None:
        """Only the parser knows how the canonical form starts and ends."""

    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, int]:
        backend, done, size = resources.backend, Extent(), GLANCE
        while True:  # in growing pieces, so that a fault does not cost a whole chunk
            piece = text[done.size : done.size + size]
            extent, decks = backend.read(piece, self.rules)
            found, spelled = piece[: extent.size], backend.spell_deals(decks)
            # A deal's text starts with the line end that its spelling ends with.
            if found and not (found[:1] == b"\n" and spelled.startswith(found[1:])):
                agreed = first_difference(bytes(found), b"\n" + spelled)
                done += backend.read(bytes(found[:agreed]) + b" ", self.rules)[0]
                return done, done.deals
            done += extent
            if not extent.deals:
                return done, done.deals
            size *= 8
