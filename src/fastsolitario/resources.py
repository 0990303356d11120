"""The means with which work is done: a backend, and threads."""

import operator

from .backend import forced, load, name_of
from .system.machine import room_for_threads, usable_cpus

MOST_THREADS = 256


class Resources:
    """Settings, checked at once and never changed. Each None stands for the best there is."""

    __slots__ = ("_threads", "backend", "backend_name", "chunk_size")

    def __init__(
        self, backend: str | None = None, threads: int | None = None, chunk_size: int | None = None
    ) -> None:
        if threads is not None and operator.index(threads) < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self._threads = threads and int(threads)
        self.backend_name = backend or forced()
        self.backend = load(self.backend_name)
        self.chunk_size = chunk_size or self.backend.chunk_size

    @property
    def is_compiled(self) -> bool:
        return name_of(self.backend) != "python"

    def threads(self) -> int:
        """How many to use. The default is read from system files, which takes a while."""
        return min(self._threads or usable_cpus(), room_for_threads() or MOST_THREADS, MOST_THREADS)

    def __reduce__(self) -> tuple[type["Resources"], tuple[object, ...]]:
        """For one thread of a cluster's worker, which picks its backend unless one is named."""
        return Resources, (self.backend_name, 1, self.chunk_size)
