"""What is to be computed from the deals, and how their text is to be read."""

from __future__ import annotations

from ..aliases import TYPE_CHECKING, Any, Bytes
from ..backend.results import Decks, Extent, Histogram, Outcomes
from ..game.rules import USUAL, Rules
from ..resources import Resources

if TYPE_CHECKING:
    from ..backend.interface import Backend

USUAL_ENDINGS = (b"\n0\n", b"\n0", b"\r\n0\r\n", b" \n0\n", b" 0", b" 0\n")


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
        *,
        folders: bool = True,
        archives: bool = True,
        canonical: bool = False,
        lone: bool = False,
        verifies: bool = False,
        recovers: bool = False,
        most_problems: int = 0,
    ) -> None:
        self.column, self.folders, self.archives = column, folders, archives
        self.canonical, self.lone, self.verifies = canonical, lone, verifies
        self.recovers, self.most_problems = recovers, most_problems


class Job:
    """All that the work on a piece needs to know. It never changes, and it pickles."""

    def __init__(self, task: Task, options: Options, resources: Resources) -> None:
        self.task, self.options, self.resources = task, options, resources
        self.is_plain = options.column is None and not options.canonical
        self.reads_files = task.reads_files and self.is_plain

    def scan(self, text: Bytes) -> tuple[Extent, Any]:
        if self.options.canonical:
            from .canonical import read_canonical

            extent, decks = read_canonical(self.resources.backend, text, self.task.rules)
            return extent, self.take(decks)
        return self.task.scan(self.resources.backend, text)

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
