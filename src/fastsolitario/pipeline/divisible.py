"""An input that threads can judge in parts: a long text, or a Parquet file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Generic

from ..files.inputs import Input
from ..files.parts import Cuts, Part
from ..files.sources import Source
from .jobs import Job
from .tasks import R

if TYPE_CHECKING:
    from .events import Event
    from .seams import Found, Worked


class Divisible(Generic[R]):
    """How one input is cut, how each part is judged, and how the parts are joined. It pickles."""

    cuts: Cuts

    def judge(self, source: Source, part: Part) -> Iterator[Found[R]]:
        """Yields what is found in one part. It runs on any thread, or on a cluster."""
        raise NotImplementedError

    def join(self, file: Input, source: Source, worked: Iterator[Worked[R]]) -> Iterator[Event[R]]:
        """Yields the input's events, given each of its parts with what was found in it."""
        raise NotImplementedError

    def take_job(self, job: Job[R]) -> None:
        """Replaces the job that it came with from a worker, which has that worker's resources."""
        raise NotImplementedError

    def read_alone(self, file: Input, source: Source) -> Iterator[Event[R]]:
        """Yields the input's events, on this thread. It copies less than reading in order does."""
        parts = self.cuts.parts(source, lambda: source.size)
        return self.join(file, source, ((source, part, self.judge(source, part)) for part in parts))
