"""What the reader is to do with the text, and with what means."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import cached_property

from .backend import load, requested
from .machine import usable_cpus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .backend.interface import Backend, Columns, Extent, Text

MOST_THREADS = 256


class Job:
    """Judges deals. Its columns are `won`, then with `details`: suits, placed, passes.

    A job pickles without its backend, so each machine of a cluster chooses its own.
    """

    def __init__(
        self, backend: str | None = None, threads: int | None = None, details: bool = False
    ) -> None:
        if threads is not None and operator.index(threads) < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self.backend_name = requested(backend)
        self.chunk_size = self.backend.chunk_size
        self.details = details
        self._threads = threads and int(threads)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "backend"}

    @cached_property
    def backend(self) -> Backend:
        return load(self.backend_name)

    @cached_property
    def threads(self) -> int:
        return min(self._threads or usable_cpus(), MOST_THREADS)

    def scan(self, text: Text) -> tuple[Extent, Columns]:
        extent, outcomes = self.backend.judge(text)
        return extent, self.trim(outcomes)

    def scan_ahead(self, text: Text) -> tuple[Extent, Columns]:
        """The scan of a block whose deal numbers are not yet known."""
        return self.scan(text)

    def may_skip_to(self, deals: int) -> bool:
        """Whether a scan ahead will do, when it ends after this many deals."""
        return True

    def trim(self, outcomes: Columns) -> Columns:
        return outcomes if self.details else outcomes[:1]

    def merge(self, scans: list[Columns]) -> Columns:
        """What is passed on from neighbouring scans."""
        return join(scans)

    def collect(self, batches: Iterable[Columns]) -> Columns:
        """All the batches as one, with every column present even if there are none."""
        return join([self.scan(b"")[1], *batches])


class Read(Job):
    """Lists deals without playing them. Its columns are cards and suits."""

    def scan(self, text: Text) -> tuple[Extent, Columns]:
        return self.backend.read(text)


class Find(Read):
    """Lists the deals around one. Of those before, it gives only a column to count them by."""

    def __init__(self, backend: str | None, threads: int | None, deal: int) -> None:
        super().__init__(backend, threads)
        self.deal = deal

    def scan_ahead(self, text: Text) -> tuple[Extent, Columns]:
        return Job.scan(self, text)  # playing deals is quicker than copying out their cards

    def may_skip_to(self, deals: int) -> bool:
        return deals < self.deal


def join(batches: list[Columns]) -> Columns:
    return tuple(b"".join(column) for column in zip(*batches, strict=True))
