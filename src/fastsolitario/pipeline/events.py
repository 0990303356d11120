"""What the pipeline reports, in the order of the inputs.

No error about an input escapes the work on it. It travels on as an event, and so keeps its place
among the results, whichever thread met it.
"""

from collections.abc import Iterator, Sequence
from typing import Generic

from ..errors import InputError, InputWarning, forget_frames
from ..files.inputs import Input
from ..files.streams import Contents, unless_changed
from .tasks import R

# A bad deal's number, line and column, the reason, and any kept cells as CSV with a comma first.
# One from Parquet has no line and no column.
BadDeal = tuple[int, int | None, int | None, str, bytes]


class Opened:
    """An input has been opened. This comes before its results.

    kept_types: Arrow's type for each kept column, if the input is Parquet.
    """

    def __init__(self, file: Input, kept_types: Sequence[object] | None = None) -> None:
        self.file = file
        self.kept_types = kept_types


class Result(Generic[R]):
    """What the task computed from an input's next deals, and how many of those had a verdict."""

    def __init__(self, file: Input, value: R, deals: int) -> None:
        self.file = file
        self.value = value
        self.deals = deals


class SetAside:
    """Some bad deals among those of the `Result` that comes next."""

    def __init__(self, file: Input, deals: list[BadDeal]) -> None:
        self.file = file
        self.deals = deals

    def errors(self) -> list[InputError]:
        name = self.file.name
        return [
            InputError(reason, name, line, column, deal)
            for deal, line, column, reason, _ in self.deals
        ]


class Warned:
    """The input has something that costs nothing, such as a title, and is read on."""

    def __init__(self, file: Input, warning: InputWarning) -> None:
        self.file = file
        self.warning = warning


class Faulted:
    """The input is damaged, or has a bad deal that is not to be set aside. It is its last event."""

    def __init__(self, file: Input, error: InputError) -> None:
        self.file = file
        self.error = error


class Unreadable:
    """The input could not be opened, or read on. This is its last event."""

    def __init__(self, file: Input, error: OSError) -> None:
        self.file = file
        self.error = error


class Busy:
    """Reading goes on with nothing to show. It is a chance to draw progress, or to stop."""


class Waiting:
    """The caller may now have to wait for input, so no finished result should be held back."""


Problem = Warned | Faulted | Unreadable
FileEvent = Opened | Result[R] | SetAside | Problem  # about one input
Event = FileEvent[R] | Busy | Waiting


def failure(file: Input, error: InputError | OSError) -> Faulted | Unreadable:
    """Returns the event for an error that was raised while the input was being read."""
    forget_frames(error)
    if isinstance(error, InputError):
        return Faulted(file, error)
    return Unreadable(file, error)


def with_ends(
    file: Input,
    contents: Contents,
    events: Iterator[Event[R]],
    kept_types: Sequence[object] | None = None,
) -> Iterator[Event[R]]:
    """Yields `Opened`, the input's events, and one more for any error that reading it raises."""
    yield Opened(file, kept_types)
    try:
        yield from unless_changed(contents, events)
        contents.check()
    except (InputError, OSError) as error:
        yield failure(file, error)
