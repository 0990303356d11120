"""The settings of one run: what to compute, how to read the inputs, and with what means."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from ..backend.blocks import Block
from ..backend.resources import Resources
from ..backend.results import Scan
from .tasks import R, Task


class Options(NamedTuple):
    """How inputs are read.

    column: the one that holds the deals, if the inputs are tables.
    globs: the patterns for the inputs of a folder or an archive.
    concatenated: whether more deals may follow a 0.
    keep: other columns, which go with the outcomes.
    raw: whether kept cells are copied with no guard against formulas, and no escapes.
    typed: whether the kept columns of Parquet stay Arrow's, and are not spelt as CSV.
    folders, archives: whether these stand for the inputs in them.
    answers: whether each input gets a file of its own, which a link to another input needs too.
    canonical: whether only the canonical form will do. Nothing is then decoded.
    lone: whether a whole input may be one deal without its suit count.
    strict: whether a warning about an input is damage.
    goes_on: whether a bad deal is set aside, and does not end its input.
    most_problems: the warnings and faults after which an input is left, or 0 for any number.
    most_deals: the deals after which only an input's checksum is read, or 0 for any number.
    """

    column: str | None = None
    globs: Sequence[str] = ()
    concatenated: bool = False
    keep: Sequence[str] = ()
    raw: bool = False
    typed: bool = False
    folders: bool = True
    archives: bool = True
    answers: bool = False
    canonical: bool = False
    lone: bool = False
    strict: bool = False
    goes_on: bool = False
    most_problems: int = 0
    most_deals: int = 0


ONE_FILE = Options(folders=False, archives=False)


class Job(Generic[R]):
    """All that the work on an input needs to know. It never changes, and it pickles."""

    def __init__(self, task: Task[R], options: Options, resources: Resources) -> None:
        self.task = task
        self.options = options
        self.resources = resources

    @property
    def has_large_results(self) -> bool:
        """Whether its results hold copies of deals or cells, and not just a few bytes a deal."""
        return self.task.copies_deals or bool(self.options.keep)

    def run(self, block: Block) -> tuple[Scan, R]:
        """Returns how far the backend read in the block, and the task's result for those deals."""
        return self.task.run(self.resources.backend, block)
