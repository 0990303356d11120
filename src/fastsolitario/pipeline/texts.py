"""Reads one open input's text, in parts or in order, and yields its events."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files.decoding import decode, only_chunk
from ..files.inputs import Input
from ..files.parts import Cuts, Part
from ..files.sources import Memory, Source
from ..files.streams import Chunks, Contents, chunks_of
from ..system.threads import ordered_map
from .events import Busy, Result, Waiting, with_ends
from .forms import Form, Judged, Skipped
from .jobs import Job
from .numbering import Numbering
from .seams import BlockReader, Divisible, join, judge_part
from .short import judge_short
from .tasks import R
from .weights import weigh

if TYPE_CHECKING:
    from .events import Event
    from .forms import Finding
    from .seams import InPart, JudgedPart

STREAM_THREADS = 8  # one reader cannot feed more, and each holds its chunks in memory
VERIFY_LIMIT = 1 << 24  # bytes of a doubtful text that are read in search of its checksum


class DivisibleText(Divisible[R]):
    """A text of this form that can be cut into parts. Its opening takes `opening_size` bytes."""

    def __init__(self, cuts: Cuts, form: Form[R], opening_size: int) -> None:
        self.cuts = cuts
        self.form = form
        self.opening_size = opening_size

    def judge(self, source: Source, part: Part) -> Iterator[InPart[R]]:
        skip = self.opening_size if part.is_first else 0
        return judge_part(source, part, self.form, self._block_size(), skip)

    def _block_size(self) -> int:
        """Returns how many bytes of text to read for each block.

        A plain file is so quick that each block's own cost shows, so its blocks are doubled,
        unless large results need the memory.
        """
        job = self.form.job
        if self.cuts.compression or job.has_large_results:
            return job.resources.chunk_size
        return 2 * job.resources.chunk_size

    def join(
        self, file: Input, source: Source, worked: Iterator[JudgedPart[R]]
    ) -> Iterator[Event[R]]:
        job = self.form.job
        blocks = BlockReader(job)
        findings = join(blocks, file.name, job.resources.chunk_size, worked)
        has_checksum = self.cuts.compression is not None
        return with_ends(file, source, _numbered(file, job, blocks, findings, has_checksum, True))

    def take_job(self, job: Job[R]) -> None:
        self.form.job = job


def read_in_order(
    file: Input, contents: Contents, job: Job[R], threads: Callable[[], int]
) -> Iterator[Event[R]]:
    """Reads an input from start to end. Other threads, if there are any, judge its chunks."""
    return with_ends(file, contents, _read_chunks(file, contents, job, threads))


def _read_chunks(
    file: Input, contents: Contents, job: Job[R], threads: Callable[[], int]
) -> Iterator[Event[R]]:
    size = job.resources.chunk_size
    chunks = chunks_of(contents, size)
    compression = None
    if not job.options.canonical:
        compression, chunks = decode(chunks, file.name, size)
    has_checksum = contents.has_checksum or compression is not None
    is_finite = contents.has_checksum or contents.size > 0
    if is_finite:
        text, chunks = only_chunk(chunks)
        if short := judge_short(text, job):
            scan, result = short
            yield Result(file, result, scan.extent.deals)
            return
        del text

    def thread_count() -> int:
        most = min(threads(), STREAM_THREADS)
        return most if is_finite or has_checksum else most - 1  # a pipe's writer needs a CPU too

    blocks = BlockReader(job, is_typed=contents.is_terminal)
    with closing(_judge_chunks(job, blocks, chunks, thread_count)) as worked:
        findings = join(blocks, file.name, size, worked)
        yield from _numbered(file, job, blocks, findings, has_checksum, is_finite)


def _judge_chunks(
    job: Job[R], blocks: BlockReader[R], chunks: Chunks, threads: Callable[[], int]
) -> Generator[JudgedPart[R] | None, None, None]:
    """Makes a part of each chunk. Threads judge the long ones, once the input's form is known."""

    def is_for_caller(chunk: bytes | None) -> bool:
        return chunk is None or len(chunk) <= job.resources.chunk_size // 64 or blocks.form is None

    def judge(chunk: bytes | None) -> Generator[InPart[R], None, None]:
        if chunk and blocks.form and not is_for_caller(chunk):
            yield from judge_part(Memory(chunk), Part(0, len(chunk)), blocks.form, len(chunk))

    worked = ordered_map(judge, chunks, threads, is_for_caller, partial(weigh, job.task))
    with closing(worked):
        for chunk, found in worked:
            yield None if chunk is None else (Memory(chunk), Part(0, len(chunk)), found)


def _numbered(
    file: Input,
    job: Job[R],
    blocks: BlockReader[R],
    findings: Iterator[Finding[R] | Waiting],
    has_checksum: bool,
    is_finite: bool,
) -> Iterator[Event[R]]:
    """Yields the events for an input's findings. Raises `InputError` for the fault that ends it.

    Damage to a compressed file often shows first as a bad deal, or as a wrong one that is legal.
    So one that is left early is read on to its checksum, which then has the last word.
    """
    numbering = Numbering(file, job.options, blocks)
    try:
        yield from numbering.events(findings)
    except InputError:
        if has_checksum:
            # A stream may never end, and what is bad from its first deal may be any junk.
            is_doubtful = not (is_finite and numbering.done.deals)
            yield from _read_on(blocks, findings, VERIFY_LIMIT if is_doubtful else None)
        for _ in file.verify():
            yield Busy()
        raise
    if has_checksum and job.options.most_deals:
        yield from _read_on(blocks, findings, None)


def _read_on(
    blocks: BlockReader[R], findings: Iterator[Finding[R] | Waiting], limit: int | None
) -> Iterator[Busy]:
    """Skips over the rest of a text, or over `limit` bytes of it."""
    blocks.only_skips = True
    passed = 0
    for finding in findings:
        if isinstance(finding, Judged | Skipped):
            passed += finding.scan.extent.size
        if limit is not None and passed > limit:
            return
        yield Busy()
