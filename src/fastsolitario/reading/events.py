"""What the pipeline reports, in the order of the inputs.

No error about an input escapes the work on it. It travels on as an event, and so keeps its place
among the results, whichever thread met it. Whoever reads events ends a `match` with
`assert_never`, so that mypy proves that every kind is handled.
"""

from typing import TYPE_CHECKING, Generic

from ..backend.results import NO_CELLS, Kept
from ..errors import InputError, InputWarning, forget_frames
from ..files.inputs import Input
from .tasks import R


class Opened:
    """An input has been opened. This comes before its results."""

    def __init__(self, file: Input) -> None:
        self.file = file


class Result(Generic[R]):
    """What the task computed from an input's next deals, and how many those were."""

    def __init__(self, file: Input, value: R, deals: int) -> None:
        self.file = file
        self.value = value
        self.deals = deals


class Warned:
    """The input may not be what was meant, but it is read on."""

    def __init__(self, file: Input, warning: InputWarning) -> None:
        self.file = file
        self.warning = warning


class Faulted:
    """The input is bad. This is its last event, unless the options say to recover."""

    def __init__(self, file: Input, error: InputError) -> None:
        self.file = file
        self.error = error


class BadDeal(Faulted):
    """A fault that lies in one deal, which keeps its number. Only a run that recovers has any.

    kept: the cells that are copied from its row, if it is in a table.
    """

    def __init__(self, file: Input, error: InputError, kept: Kept = NO_CELLS) -> None:
        super().__init__(file, error)
        self.kept = kept


class Unreadable:
    """The input could not be opened, or read on. This is its last event."""

    def __init__(self, file: Input, error: OSError) -> None:
        self.file = file
        self.error = error


class Busy:
    """Reading goes on with nothing to show. It is a chance to draw progress, or to stop."""


class Waiting:
    """The caller may now have to wait for input, so no finished result should be held back."""


if TYPE_CHECKING:
    Problem = Warned | Faulted | Unreadable
    FileEvent = Opened | Result[R] | Problem  # about one input
    Event = FileEvent[R] | Busy | Waiting


def failure(file: Input, error: InputError | OSError) -> Faulted | Unreadable:
    """Returns the event for an error that was raised while the input was being read."""
    forget_frames(error)
    if isinstance(error, InputError):
        return Faulted(file, error)
    return Unreadable(file, error)
