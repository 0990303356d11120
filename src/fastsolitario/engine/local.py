"""The executor for this machine: cuts a source into blocks, and scans them on threads."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing

from ..errors import InputError, InputProblem
from ..hints import T
from ..parsing.blocks import Block, Scan
from ..sources.decoding import Decoded
from ..sources.files import Source
from ..system.threads import thread_map
from .resources import Resources
from .stitching import stitch
from .tasks import Task

RANGE_CHUNKS = 8  # chunks that a thread reads from a file in one task
STREAM_THREADS = 8  # one reader cannot feed more, and each holds its blocks in memory
VERIFY_LIMIT = 1 << 24


def read(
    source: Source, task: Task[T], resources: Resources
) -> Generator[T | InputProblem, None, None]:
    """The task's results for every deal, and the problems that its parser yields, in order."""
    size = resources.chunk_size
    parser = task.new_parser(resources, source.name, source.is_terminal)
    text = Decoded(source, size, parser.decodes)
    by_range = text.is_plain and source.size > size
    blocks = _ranges(source, size) if by_range else map(Block.holding, text.chunks)

    def threads() -> int:
        if by_range:
            return resources.threads()
        is_piped = text.is_plain and not source.size  # then its writer needs a CPU as well
        return max(min(resources.threads(), STREAM_THREADS) - is_piped, 1)

    def is_small(block: Block) -> bool:
        return block.stop - block.start <= size // 64

    def scan(block: Block) -> tuple[Block, Scan[T] | None]:
        return block, None if is_small(block) else task.scan_block(resources, block)

    with closing(thread_map(scan, blocks, threads, is_small)) as scanned:
        try:
            yield from stitch(parser, scanned, size)
        except InputError as error:
            # Damage to an archive often shows first as a bad deal, so look for the true cause:
            # all through a file that began well, but not without end in a stream or in junk.
            if error.line:
                is_finite = source.size or source.has_checksum
                text.verify(None if is_finite and parser.done.deals else VERIFY_LIMIT)
                source.verify_container()
            raise
    text.verify()


def read_table(
    source: Source, column: str, task: Task[T], resources: Resources
) -> Iterator[T | InputProblem]:
    """The same for the deals in a column. Only the start of a table tells where its rows are."""
    from ..parsing.tables import Table

    text = Decoded(source, resources.chunk_size)
    for event in Table(text.chunks, source.name, column, resources.backend, task.rules):
        yield event if isinstance(event, InputError) else task.take(resources, event)


def _ranges(source: Source, size: int) -> Iterator[Block]:
    for start, stop in source.ranges(RANGE_CHUNKS * size):
        yield Block(source.read_at, start, stop)
    yield from map(Block.holding, source.stream(size))
