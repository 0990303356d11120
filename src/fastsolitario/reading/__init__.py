"""The one reader: source -> decoded text -> blocks, scanned side by side -> parser -> events."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import cache

from ..errors import InputError, InputWarning
from ..jobs import Job
from ..parallel import thread_map
from .blocks import Block, Scan, offer, scan_block
from .decoding import Decoded
from .parser import Parser
from .sources import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..backend.interface import Columns
    from .parser import Event

RANGE_CHUNKS = 8  # chunks that a thread reads from a file in one task
STREAM_THREADS = 8  # one reader cannot feed more, and each holds its blocks in memory
VERIFY_LIMIT = 1 << 24


def read(
    source: Source, job: Job, parser_class: type[Parser] = Parser
) -> Generator[Event, None, None]:
    """The job's columns for every deal, and any warnings, in order. Raises `InputError`."""
    text = Decoded(source, job.chunk_size, parser_class.decodes)
    by_range = text.is_plain and source.size > job.chunk_size
    blocks = _ranges(source, job) if by_range else map(Block.holding, text.chunks)
    threads = job.threads if by_range else min(job.threads, STREAM_THREADS)
    if text.is_plain and not source.size:
        threads = max(threads - 1, 1)  # whatever writes to a pipe needs a CPU as well
    _keep_heap()

    def is_small(block: Block) -> bool:
        return block.stop - block.start <= job.chunk_size // 64

    def scan(block: Block) -> tuple[Block, Scan | None]:
        return block, None if is_small(block) else scan_block(job, block)

    with closing(thread_map(scan, blocks, threads, inline=is_small)) as scans:
        parser = parser_class(job, source.name, offer(scans, job.chunk_size), source.is_terminal)
        try:
            yield from parser.events()
        except InputError as error:
            # Damage to an archive often shows first as a bad deal, so look for the true cause:
            # all through a file that began well, but not without end in a stream or in junk.
            if error.line:
                text.verify(None if source.size and parser.deals else VERIFY_LIMIT)
            raise
    text.verify()


def results(events: Iterable[Event], warn: Callable[[InputWarning], None]) -> Iterator[Columns]:
    """The columns among the events. Warnings go to `warn`, and errors are raised."""
    for event in events:
        if isinstance(event, InputWarning):
            warn(event)
        elif isinstance(event, InputError):
            raise event
        elif event[0]:
            yield event


def _ranges(source: Source, job: Job) -> Iterator[Block]:
    for start, stop in source.ranges(RANGE_CHUNKS * job.chunk_size):
        yield Block(source.read_at, start, stop)
    yield from map(Block.holding, source.stream(job.chunk_size))


@cache
def _keep_heap() -> None:
    """Once it has freed a large block, glibc keeps its heap between chunks: fewer page faults."""
    bytes(1 << 22)
