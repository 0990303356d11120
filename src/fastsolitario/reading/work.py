"""The work on one piece. It runs on any thread, or on a cluster.

Threads share the job and the grammar, which never change; the meter; and the source of a split
input or of an archive, which they read only by offset.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, assert_never

from ..errors import InputError, InputWarning
from ..files.decoding import decode, only_chunk
from ..files.inputs import Doubted, Input
from ..files.listing import Passing
from ..files.parts import Part
from ..files.sources import Memory, Meter, Source
from ..files.streams import Chunks, Contents, chunks_of
from ..system.threads import ordered_map
from .events import Busy, Result, Waiting, Warned, failure
from .forms import grammar_for, parser_for
from .grammars import DealGrammar
from .jobs import Job
from .join import as_events, join_parts, join_text, stitch
from .parser import Parser
from .pieces import Bundle, CatchUp, Piece, Share, Turn, Whole
from .scans import Scan, scan_part
from .shapes import Archive, Divisible, Shape, classify
from .tasks import R

if TYPE_CHECKING:
    from .events import Event

STREAM_THREADS = 8  # one reader cannot feed more, and each holds its chunks in memory


def work(job: Job[R], meter: Meter, piece: Piece) -> Generator[Event[R] | Scan[R], None, None]:
    """Yields scans for a share, and for any other piece its events."""
    match piece:
        case Bundle():
            yield from read_files(piece.files, job, meter)
        case Whole():
            yield from read_file(piece.file, piece.shape, job, meter)
        case Share():
            grammar = grammar_for(job, piece.split.shape.layout)
            yield from scan_part(piece.split.source, piece.part, grammar)
        case Turn():
            events = _read_in_order(piece.file, piece.contents, job, job.resources.threads)
            yield from as_events(piece.file, piece.contents, events)
        case CatchUp():
            yield Waiting()
        case _:
            assert_never(piece)


def read_files(files: Iterable[Input | Passing], job: Job[R], meter: Meter) -> Iterator[Event[R]]:
    """Yields the events of inputs that have not been classified, on this thread alone."""
    for file in files:
        if isinstance(file, Passing):
            yield Busy()
        elif isinstance(file, Doubted):
            yield Warned(file, file.warning)
        else:
            yield from read_file(file, None, job, meter)


def read_file(file: Input, shape: Shape | None, job: Job[R], meter: Meter) -> Iterator[Event[R]]:
    """Yields the events of one input, on this thread alone. Its shape may be known already."""
    try:
        with file.open(meter) as contents:
            shape = shape or classify(file, contents, job)
            if isinstance(shape, Archive) and isinstance(contents, Source):
                yield from read_files(shape.members(file, contents, job.options), job, meter)
            elif isinstance(shape, Divisible) and isinstance(contents, Source):
                yield from _read_in_parts(file, contents, shape, job)
            else:
                yield from as_events(file, contents, _read_in_order(file, contents, job, lambda: 1))
    except (InputError, OSError) as error:
        yield failure(file, error)


def _read_in_parts(
    file: Input, source: Source, shape: Divisible, job: Job[R]
) -> Iterator[Event[R]]:
    """Even on one thread, this is quicker than reading in order: a part is copied less."""
    grammar = grammar_for(job, shape.layout)
    parts = shape.cuts.parts(source, lambda: source.size)
    scanned = ((part, scan_part(source, part, grammar)) for part in parts)
    return join_parts(file, source, shape, scanned, job)


def _read_in_order(
    file: Input, contents: Contents, job: Job[R], threads: Callable[[], int]
) -> Iterator[Event[R]]:
    """Reads an input from start to end. Other threads, if there are any, scan its chunks."""
    size = job.resources.chunk_size
    chunks = chunks_of(contents, size)
    compression = None
    warnings: list[InputWarning] = []
    if not job.options.canonical:
        compression, chunks = decode(chunks, file.name, size, warnings)

    is_finite = contents.size > 0 or contents.has_checksum
    if is_finite and job.options.column is None and not job.options.canonical:
        text, chunks = only_chunk(chunks)
        whole = DealGrammar(job).scan_whole(text)
        if whole is not None and not warnings:
            result, deals = whole
            yield Result(file, result, deals)
            return
        del text

    has_checksum = contents.has_checksum or compression is not None

    def thread_count() -> int:
        most = min(threads(), STREAM_THREADS)
        return most if is_finite or has_checksum else most - 1  # a pipe's writer needs a CPU too

    parser = parser_for(job, file, contents.is_terminal)
    with closing(_scan_chunks(parser, chunks, thread_count)) as scanned:
        yield from join_text(parser, scanned, has_checksum, is_finite, warnings)


def _scan_chunks(
    parser: Parser[R], chunks: Chunks, threads: Callable[[], int]
) -> Generator[bytes | Scan[R] | None, None, None]:
    """Has threads scan the chunks ahead of the parser. Yields what `join_text` takes."""
    shortest = parser.job.resources.chunk_size // 64

    def is_for_parser(chunk: bytes | None) -> bool:
        """A table has no grammar until the parser has read its header."""
        return chunk is None or len(chunk) <= shortest or parser.grammar is None

    def scan(chunk: bytes | None) -> Generator[Scan[R], None, None]:
        if chunk and parser.grammar and not is_for_parser(chunk):
            yield from scan_part(Memory(chunk), Part(0, len(chunk)), parser.grammar)

    with closing(ordered_map(scan, chunks, threads, is_for_parser)) as scanned:
        for chunk, scans in scanned:
            if chunk:
                yield from stitch(parser, Memory(chunk), Part(0, len(chunk)), scans)
            else:
                yield chunk
