"""What is to be computed from the deals, and how their text is to be read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..aliases import TYPE_CHECKING, Any, Bytes
from ..backend.results import Decks, Extent, Histogram, Outcomes
from ..files.choosing import Choice
from ..files.inputs import Input, Listing
from ..game.notation import measure
from ..game.rules import USUAL, Rules
from ..resources import Resources

if TYPE_CHECKING:
    from ..backend.interface import Backend

USUAL_ENDINGS = (b"\n0\n", b"\n0", b"\r\n0\r\n", b" \n0\n", b" 0", b" 0\n")
_NEXT_INPUT = rb"[ \r]{0,2}\n0(?=[ \r]{0,2}\n[1-4]\s)"


class Task:
    """Turns deals into results, on any thread. It holds no backend, so it pickles."""

    reads_files = False  # whether `scan` also takes a text that is still `Unread`

    def __init__(self, rules: Rules = USUAL) -> None:
        self.rules = rules

    def scan(self, backend: Backend, text: Bytes) -> tuple[Extent, Any]:
        """The result for the whole, legal deals that the text starts with."""
        extent, decks = backend.read(text, self.rules)
        return extent, self.take(backend, decks)

    def take(self, backend: Backend, decks: Decks) -> Any:
        """The result for legal deals that are already read."""
        raise NotImplementedError

    def merge(self, results: list[Any]) -> Any:
        """One result in place of several that follow one another, or of none."""
        raise NotImplementedError


class Judge(Task):
    reads_files = True

    def __init__(self, details: bool = False, rules: Rules = USUAL) -> None:
        self.details, self.rules = details, rules

    def scan(self, backend: Backend, text: Bytes) -> tuple[Extent, Outcomes]:
        return backend.judge(text, self.details, self.rules)

    def take(self, backend: Backend, decks: Decks) -> Outcomes:
        return backend.play(decks, self.details, self.rules)

    def merge(self, results: list[Outcomes]) -> Outcomes:
        return Outcomes.concatenate(results)


class ListDecks(Task):
    def take(self, backend: Backend, decks: Decks) -> Decks:
        return decks

    def merge(self, results: list[Decks]) -> Decks:
        return Decks.concatenate(results, self.rules.ranks)


class Pick(ListDecks):
    """The deals that have one verdict."""

    def __init__(self, won: bool, rules: Rules = USUAL) -> None:
        self.won, self.rules = won, rules

    def take(self, backend: Backend, decks: Decks) -> Decks:
        return backend.select(decks, backend.play(decks, False, self.rules).won, self.won)


class Tally(Task):
    reads_files = True

    def scan(self, backend: Backend, text: Bytes) -> tuple[Extent, Histogram]:
        extent, outcomes = backend.judge(text, True, self.rules)
        return extent, backend.tally(outcomes)

    def take(self, backend: Backend, decks: Decks) -> Histogram:
        return backend.tally(backend.play(decks, True, self.rules))

    def merge(self, results: list[Histogram]) -> Histogram:
        return Histogram.total(results)


class Count(Task):
    def take(self, backend: Backend, decks: Decks) -> int:
        return len(decks)

    def merge(self, results: list[int]) -> int:
        return sum(results)


class Options:
    """How inputs are read.

    column: the one that holds the deals, if the inputs are tables.
    keep: other columns, which go with the outcomes.
    glob: the pattern for the inputs of a folder or an archive.
    concatenated: whether another input may follow a 0.
    folders, archives: whether these stand for the inputs in them.
    canonical: whether only the canonical form will do. Nothing is then decoded.
    lone: whether a whole input may be one deal without its suit count.
    verifies: whether a compressed tar is to be checked whole before any member is read.
    recovers: whether to carry on in a file after a fault.
    most_problems: the warnings and faults after which a file is left, or 0 for any number.
    """

    def __init__(
        self,
        column: str | None = None,
        glob: str | None = None,
        concatenated: bool = False,
        *,
        keep: Sequence[str] = (),
        folders: bool = True,
        archives: bool = True,
        canonical: bool = False,
        lone: bool = False,
        verifies: bool = False,
        recovers: bool = False,
        most_problems: int = 0,
    ) -> None:
        self.column, self.keep, self.glob, self.concatenated = column, keep, glob, concatenated
        self.folders, self.archives = folders, archives
        self.canonical, self.lone, self.verifies = canonical, lone, verifies
        self.recovers, self.most_problems = recovers, most_problems

    def choice(self) -> Choice:
        return Choice(self.glob, are_tables=self.column is not None)

    def listing(self, inputs: Iterable[Input]) -> Listing:
        return Listing(inputs, self.choice if self.folders else None)


ONE_FILE = Options(folders=False, archives=False)


class Job:
    """All that the work on a piece needs to know. It never changes, and it pickles."""

    def __init__(self, task: Task, options: Options, resources: Resources) -> None:
        self.task, self.options, self.resources = task, options, resources
        self.is_plain = options.column is None and not options.canonical
        self.reads_files = task.reads_files and self.is_plain and not options.concatenated

    def scan(self, text: Bytes) -> tuple[Extent, Any]:
        if self.options.canonical:
            from .canonical import read_canonical

            extent, decks = read_canonical(self.resources.backend, text, self.task.rules)
            return extent, self.take(decks)
        if self.options.concatenated:
            return self._scan_inputs(memoryview(text))
        return self.task.scan(self.resources.backend, text)

    def _scan_inputs(self, text: memoryview) -> tuple[Extent, Any]:
        """Goes past each plain 0 that a deal follows, or the caller would have to read on."""
        done, result = self.task.scan(self.resources.backend, text)
        results = [result]
        while zero := re.compile(_NEXT_INPUT).match(text, done.size):
            extent, result = self.task.scan(self.resources.backend, text[zero.end() :])
            if not extent.deals:
                break
            done += Extent(0, len(zero[0]), *measure(bytes(zero[0]))) + extent
            results.append(result)
        return done, self.task.merge(results)

    def scan_whole(self, text: bytes) -> Any:
        """The result for a short input that is just deals and a 0; otherwise None.

        A parser would take as long as a thousand deals do, and hold the GIL meanwhile.
        """
        if (
            self.is_plain
            and len(text) <= self.resources.chunk_size
            and text.endswith(USUAL_ENDINGS)
        ):
            extent, result = self.scan(text)
            if text[extent.size :] in USUAL_ENDINGS and extent.deals and not extent.comments:
                return result
        return None

    def take(self, decks: Decks) -> Any:
        return self.task.take(self.resources.backend, decks)
