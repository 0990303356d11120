"""The means with which work is done: a backend, and threads."""

import operator

from ..system.machine import room_for_threads, usable_cpus
from . import forced, load, name_of

MOST_THREADS = 256


class Resources:
    """A backend, a number of threads and a chunk's size, checked at once and never changed.

    For each argument, None stands for the best there is.
    """

    __slots__ = ("_threads", "backend", "backend_name", "chunk_size")

    def __init__(
        self, backend: str | None = None, threads: int | None = None, chunk_size: int | None = None
    ) -> None:
        if threads is not None and operator.index(threads) < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self._threads = None if threads is None else int(threads)
        self.backend_name = backend or forced()
        self.backend = load(self.backend_name)
        self.chunk_size = chunk_size or self.backend.chunk_size

    @property
    def is_compiled(self) -> bool:
        return name_of(self.backend) != "python"

    def threads(self) -> int:
        """Returns how many threads to use. It reads system files, which takes a while."""
        wanted = self._threads or usable_cpus()
        room = room_for_threads() or MOST_THREADS
        return min(wanted, room, MOST_THREADS)

    def __reduce__(self) -> tuple[type["Resources"], tuple[object, ...]]:
        """Pickles for a cluster's worker: one thread, and its own backend unless one is named."""
        return Resources, (self.backend_name, 1, self.chunk_size)
