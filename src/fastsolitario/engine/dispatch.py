"""Picks the way to read one source on this machine, and imports only that."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import InputProblem
from ..hints import T
from ..sources.files import Source
from .resources import Resources
from .tasks import Task


def read(
    source: Source, column: str | None, task: Task[T], resources: Resources
) -> Iterator[T | InputProblem]:
    """The task's results for every deal, with the problems among them, in order."""
    if column is None and 0 < source.size <= resources.chunk_size:
        result = task.scan_whole(resources, source.read_at(0, source.size))
        if result is not None and not any(source.stream(1)):
            yield result
            return
    from . import local

    if column is None:
        yield from local.read(source, task, resources)
    else:
        yield from local.read_table(source, column, task, resources)
