"""The work on one piece. It runs on any thread, or on a cluster, and shares nothing."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain

from ..aliases import Any
from ..errors import InputError, LeftOut
from ..files.decoding import decode, only_chunk
from ..files.inputs import Input
from ..files.parts import Part
from ..files.sources import Chunks, File, Memory, Meter, chunks_of
from ..system.threads import stream_map
from .join import BUSY, WAITING, join, stitch
from .parser import DealParser, Parser
from .plan import Bundle, Piece, Share, Split, find_members, find_split
from .scans import Scan, find_deal_cut, scan_part
from .tasks import Job

STREAM_THREADS = 8  # one reader cannot feed more, and each holds its chunks in memory

# A file, and one of its results or problems, or `BUSY` or `WAITING`.
Events = Generator[tuple[Input, Any], None, None]


def work(job: Job, meter: Meter, piece: Piece) -> Generator[Any, None, None]:
    """Events for whole files, and scans for a part of one."""
    if isinstance(piece, Bundle):
        yield from read_files(piece, job, meter)
    elif isinstance(piece, Share):
        yield from scan_share(piece.split, piece.part, job)
    elif piece.file and piece.opened:
        events = _read_through(piece.file, piece.opened, job, job.resources.threads)
        yield from _tagged(piece.file, piece.opened, events)
    else:
        yield Input(None, ""), WAITING


def scan_share(split: Split, part: Part, job: Job) -> Iterator[Scan]:
    grammar = split.layout.grammar(job) if split.layout else (find_deal_cut, job.scan)
    return scan_part(split.source, part, grammar, job)


def read_files(files: Iterable[Input], job: Job, meter: Meter) -> Events:
    for file in files:
        try:
            with file.open(meter) as opened:
                if members := find_members(file, opened, job):
                    yield from read_files(members, job, meter)
                elif split := find_split(file, opened, job):
                    parts = split.cuts.parts(split.source, lambda: opened.size)
                    scanned = ((part, scan_share(split, part, job)) for part in parts)
                    yield from join_parts(split, scanned, job)
                else:
                    yield from _tagged(file, opened, _read_through(file, opened, job, lambda: 1))
        except (InputError, OSError, LeftOut) as problem:
            yield file, problem


def join_parts(split: Split, scanned: Iterator[tuple[Part, Iterator[Scan]]], job: Job) -> Events:
    parser, later = _new_parser(job, split.file.name), (part for part, _ in scanned)
    text = chain.from_iterable(stitch(parser, split.source, *pair, later) for pair in scanned)
    events = join(split.file, parser, text, bool(split.cuts.compression), True)
    return _tagged(split.file, split.source, events)


def _new_parser(job: Job, name: str, is_terminal: bool = False) -> Parser:
    if job.options.column is None:
        return DealParser(job, name, is_terminal)
    from .tables import TableParser

    return TableParser(job, name)


def _read_through(file: Input, opened: File, job: Job, threads: Callable[[], int]) -> Iterator[Any]:
    """Reads a file from start to end. Other threads, if there are any, scan its chunks."""
    size, is_finite = job.resources.chunk_size, bool(opened.size or opened.has_checksum)
    chunks, compression = chunks_of(opened, size), None
    if not job.options.canonical:
        compression, chunks = decode(chunks, file.name, size)
    if is_finite:
        whole, chunks = only_chunk(chunks)
        if (result := job.scan_whole(whole)) is not None:
            yield result
            return
    parser = _new_parser(job, file.name, opened.is_terminal)
    has_checksum = opened.has_checksum or bool(compression)
    is_piped = not (opened.size or has_checksum)  # then its writer needs a CPU as well
    text = _scan_chunks(parser, chunks, lambda: min(threads(), STREAM_THREADS) - is_piped)
    with closing(text):
        yield from join(file, parser, text, has_checksum, is_finite)


def _scan_chunks(
    parser: Parser, chunks: Chunks, threads: Callable[[], int]
) -> Generator[bytes | Scan | None, None, None]:
    job = parser.job

    def is_for_parser(chunk: bytes | None) -> bool:
        return not (chunk and parser.grammar) or len(chunk) <= job.resources.chunk_size // 64

    def scan(chunk: bytes | None) -> Generator[Scan, None, None]:
        if chunk and parser.grammar and not is_for_parser(chunk):
            yield from scan_part(Memory(chunk), Part(0, len(chunk)), parser.grammar, job)

    with closing(stream_map(scan, chunks, threads, is_for_parser)) as scanned:
        for chunk, scans in scanned:
            if chunk:
                yield from stitch(parser, Memory(chunk), Part(0, len(chunk)), scans)
            else:
                yield chunk


def _tagged(file: Input, opened: File, events: Iterator[Any]) -> Events:
    yield file, BUSY
    try:
        for event in events:
            if isinstance(event, InputError):  # a change to the file is the likelier cause
                opened.check()
            yield file, event
        opened.check()
    except (InputError, OSError) as error:
        yield file, error
