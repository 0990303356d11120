"""The means with which work is done: a backend, and threads."""

import operator

from ..backend import load, requested
from ..hints import Final
from ..system.machine import usable_cpus

MOST_THREADS = 256


class Resources:
    """Settings, checked at once and never changed. Each None stands for the best there is."""

    __slots__ = ("_threads", "backend", "backend_name", "chunk_size")

    def __init__(
        self, backend: str | None = None, threads: int | None = None, chunk_size: int | None = None
    ) -> None:
        if threads is not None and operator.index(threads) < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self._threads: Final = threads and int(threads)
        self.backend_name: Final = requested(backend)
        self.backend: Final = load(self.backend_name)
        self.chunk_size: Final = chunk_size or self.backend.chunk_size

    @property
    def threads(self) -> int:
        """The default is read from system files, so small jobs do well not to ask."""
        return min(self._threads or usable_cpus(), MOST_THREADS)
