"""The settings of one run: what to compute, how to read the inputs, and with what means."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Generic

from ..backend.resources import Resources
from ..backend.results import Decks
from ..files.choosing import Choice, as_patterns
from ..files.inputs import Input
from ..files.listing import Listing
from .tasks import R, Task


class Options:
    """How inputs are read.

    column: the one that holds the deals, if the inputs are tables.
    glob: the pattern, or patterns, for the inputs of a folder or an archive.
    concatenated: whether more deals may follow a 0.
    keep: other columns, which go with the outcomes.
    raw: whether kept cells are copied with no guard against formulas, and no escapes.
    folders, archives: whether these stand for the inputs in them.
    canonical: whether only the canonical form will do. Nothing is then decoded.
    lone: whether a whole input may be one deal without its suit count.
    verifies: whether a compressed tar is to be checked whole before any member is read.
    recovers: whether to carry on in an input after a fault.
    most_problems: the warnings and faults after which an input is left, or 0 for any number.
    """

    def __init__(
        self,
        column: str | None = None,
        glob: str | Sequence[str] | None = None,
        concatenated: bool = False,
        *,
        keep: Sequence[str] = (),
        raw: bool = False,
        folders: bool = True,
        archives: bool = True,
        canonical: bool = False,
        lone: bool = False,
        verifies: bool = False,
        recovers: bool = False,
        most_problems: int = 0,
    ) -> None:
        self.column = column
        self.globs = as_patterns(glob)
        self.concatenated = concatenated
        self.keep = keep
        self.raw = raw
        self.folders = folders
        self.archives = archives
        self.canonical = canonical
        self.lone = lone
        self.verifies = verifies
        self.recovers = recovers
        self.most_problems = most_problems

    def choice(self) -> Choice:
        """Returns what chooses the inputs of one folder or archive."""
        return Choice(self.globs, self.column is not None, self._looks_like_input)

    def _looks_like_input(self, file: Input) -> bool:
        from .sniffing import looks_like_input

        return looks_like_input(file, self.column)

    def listing(self, inputs: Iterable[Input]) -> Listing:
        """Returns the inputs, with each folder replaced by its files if the options say so."""
        return Listing(inputs, self.choice if self.folders else None, keeps_aliases=self.verifies)


ONE_FILE = Options(folders=False, archives=False)


class Job(Generic[R]):
    """All that the work on a piece needs to know. It never changes, and it pickles."""

    def __init__(self, task: Task[R], options: Options, resources: Resources) -> None:
        self.task = task
        self.options = options
        self.resources = resources

    def take(self, decks: Decks) -> R:
        """Returns the task's result for legal deals that are already read."""
        return self.task.take(self.resources.backend, decks)
