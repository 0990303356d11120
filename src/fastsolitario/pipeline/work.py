"""The work on one piece, which runs on any thread or on a cluster, and the events of one input.

Threads share the job and the form, which never change; the meter; and the source of a split
input or of an archive, which they read only by offset.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import assert_never

from ..backend.blocks import Text
from ..errors import InputError
from ..files.decoding import decode, only_chunk
from ..files.inputs import Input, Passing
from ..files.parts import Part
from ..files.sources import Memory, Meter, Source
from ..files.streams import Chunks, Contents, chunks_of, unless_changed
from ..system.threads import ordered_map
from ..text.notation import CTRL_Z, Ending, blanked
from .events import Busy, Event, Opened, Result, SetAside, Waiting, failure
from .forms import Finding, Judged, Passed
from .jobs import Job
from .numbering import Numbering
from .plan import Bundle, CatchUp, Piece, Share, Turn
from .seams import Follower, Found, Head, Tail, Worked, join, judge_part
from .shapes import Archive, Divisible, classify
from .tasks import R

STREAM_THREADS = 8  # one reader cannot feed more, and each holds its chunks in memory
LONGEST_ENDING = 256  # bytes after the last deal of an input that `judge_short` takes
ITEM_WEIGHT = 1024  # bytes of memory, besides its result
FAULT_WEIGHT = 320
VERIFY_LIMIT = 1 << 24  # bytes of a doubtful text that are read in search of its checksum

Done = tuple[Piece[R], Iterator[Event[R] | Found[R]]]  # a piece, and what `work` yields for it


def work(job: Job[R], meter: Meter, piece: Piece[R]) -> Generator[Event[R] | Found[R], None, None]:
    """Yields what is found in a share, and for any other piece its events."""
    match piece:
        case Bundle():
            yield from read_files(piece.files, job, meter)
        case Share():
            yield from judge_share(piece.split.source, piece.split.shape, piece.part)
        case Turn():
            events = _read_in_order(piece.file, piece.contents, job, job.resources.threads)
            yield from _guarded(piece.file, piece.contents, events)
        case CatchUp():
            yield Waiting()
        case _:
            assert_never(piece)


def weigh(job: Job[R], item: Event[R] | Found[R]) -> int:
    """Returns the bytes of memory that something takes while it waits for the caller."""
    match item:
        case Judged():
            faults = item.scan.faults
            size = job.task.weigh(item.result)
            return ITEM_WEIGHT + FAULT_WEIGHT * len(faults) + (2 * size if faults else size)
        case Result():
            return ITEM_WEIGHT + job.task.weigh(item.value)
        case SetAside():
            return ITEM_WEIGHT + sum(FAULT_WEIGHT + len(kept) for *_, kept in item.deals)
        case Head() | Tail():
            return ITEM_WEIGHT + len(item.text)
    return ITEM_WEIGHT


def judge_share(source: Source, shape: Divisible[R], part: Part) -> Iterator[Found[R]]:
    """Yields what is found in one part of an input that has been classified."""
    return judge_part(source, part, shape.form, shape.opening_size if part.is_first else 0)


def read_files(files: Iterable[Input | Passing], job: Job[R], meter: Meter) -> Iterator[Event[R]]:
    """Yields the events of whole inputs, on this thread alone."""
    for file in files:
        if isinstance(file, Passing):
            yield Busy()
            continue
        try:
            with file.open(meter) as contents:
                shape = classify(file, contents, job)
                if isinstance(shape, Archive) and isinstance(contents, Source):
                    yield from read_files(shape.members(file, contents, job), job, meter)
                elif isinstance(shape, Divisible) and isinstance(contents, Source):
                    yield from _read_in_one_part(file, contents, shape)
                else:
                    events = _read_in_order(file, contents, job, lambda: 1)
                    yield from _guarded(file, contents, events)
        except (InputError, OSError) as error:
            yield failure(file, error)


def _read_in_one_part(file: Input, source: Source, shape: Divisible[R]) -> Iterator[Event[R]]:
    """Even on one thread, this is quicker than reading in order: a part is copied less."""
    parts = shape.cuts.parts(source, lambda: source.size)
    worked = ((source, part, judge_share(source, shape, part)) for part in parts)
    return read_parts(file, source, shape, worked)


def read_parts(
    file: Input, source: Source, shape: Divisible[R], worked: Iterator[Worked[R]]
) -> Iterator[Event[R]]:
    """Yields the events of one input, given each of its parts with what was found in it."""
    job = shape.form.job
    follower = Follower(job)
    findings = join(follower, file.name, job.resources.chunk_size, worked)
    has_checksum = shape.cuts.compression is not None
    return _guarded(file, source, _checked(file, job, follower, findings, has_checksum, True))


def _read_in_order(
    file: Input, contents: Contents, job: Job[R], threads: Callable[[], int]
) -> Iterator[Event[R]]:
    """Reads an input from start to end. Other threads, if there are any, judge its chunks."""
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
            yield Result(file, short.result, short.scan.extent.deals)
            return
        del text

    def thread_count() -> int:
        most = min(threads(), STREAM_THREADS)
        return most if is_finite or has_checksum else most - 1  # a pipe's writer needs a CPU too

    follower = Follower(job, is_typed=contents.is_terminal)
    with closing(_judge_chunks(job, follower, chunks, thread_count)) as worked:
        findings = join(follower, file.name, size, worked)
        yield from _checked(file, job, follower, findings, has_checksum, is_finite)


def judge_short(text: bytes, job: Job[R]) -> Judged[R] | None:
    """Judges a whole input in one call, if it is short, and just legal deals and a 0.

    The general way would take as long as a thousand deals do, and hold the GIL meanwhile.
    """
    options = job.options
    if options.column is not None or options.canonical or len(text) > job.resources.chunk_size:
        return None
    if b"0" not in text[-LONGEST_ENDING:]:
        return None
    scan, result = job.run(Text(text, Ending.END))
    ending = text[scan.extent.size : scan.extent.size + LONGEST_ENDING + 1]
    if not scan.extent.deals or len(ending) > LONGEST_ENDING:
        return None
    if ending == b"\n0\n" or blanked(ending.removesuffix(CTRL_Z)).strip() == b"0":
        return Judged(scan, result)
    return None


def _judge_chunks(
    job: Job[R], follower: Follower[R], chunks: Chunks, threads: Callable[[], int]
) -> Generator[Worked[R] | None, None, None]:
    """Makes a part of each chunk. Threads judge the long ones, once the input's form is known."""

    def is_for_caller(chunk: bytes | None) -> bool:
        return (
            chunk is None or len(chunk) <= job.resources.chunk_size // 64 or follower.form is None
        )

    def judge(chunk: bytes | None) -> Generator[Found[R], None, None]:
        if chunk and follower.form and not is_for_caller(chunk):
            yield from judge_part(Memory(chunk), Part(0, len(chunk)), follower.form)

    with closing(ordered_map(judge, chunks, threads, is_for_caller, partial(weigh, job))) as worked:
        for chunk, found in worked:
            yield None if chunk is None else (Memory(chunk), Part(0, len(chunk)), found)


def _checked(
    file: Input,
    job: Job[R],
    follower: Follower[R],
    findings: Iterator[Finding[R] | Waiting],
    has_checksum: bool,
    is_finite: bool,
) -> Iterator[Event[R]]:
    """Yields the events for an input's findings. Raises `InputError` for the fault that ends it.

    Damage to a compressed file often shows first as a bad deal, or as a wrong one that is legal.
    So one that is left early is read on to its checksum, which then has the last word.
    """
    numbering = Numbering(file, job.options, follower)
    try:
        yield from numbering.events(findings)
    except InputError:
        if has_checksum:
            # A stream may never end, and what is bad from its first deal may be any junk.
            is_doubtful = not (is_finite and numbering.done.deals)
            yield from _read_on(follower, findings, VERIFY_LIMIT if is_doubtful else None)
        for _ in file.verify():
            yield Busy()
        raise
    if has_checksum and job.options.most_deals:
        yield from _read_on(follower, findings, None)


def _read_on(
    follower: Follower[R], findings: Iterator[Finding[R] | Waiting], limit: int | None
) -> Iterator[Busy]:
    """Passes over the rest of a text, or over `limit` bytes of it."""
    follower.only_passes = True
    passed = 0
    for finding in findings:
        if isinstance(finding, Judged | Passed):
            passed += finding.scan.extent.size
        if limit is not None and passed > limit:
            return
        yield Busy()


def _guarded(file: Input, contents: Contents, events: Iterator[Event[R]]) -> Iterator[Event[R]]:
    """Yields `Opened`, the input's events, and one more for any error that reading it raises."""
    yield Opened(file)
    try:
        yield from unless_changed(contents, events)
        contents.check()
    except (InputError, OSError) as error:
        yield failure(file, error)
