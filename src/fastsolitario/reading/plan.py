"""Turns inputs into pieces, cheaply and lazily. A piece is what one thread can do alone."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack

from ..aliases import Any
from ..errors import InputError, MissingExtra
from ..files.decoding import unpacked_start
from ..files.inputs import UNKNOWN, Input
from ..files.parts import Cuts, Part, find_cuts
from ..files.signatures import COMPRESSIONS, TAR_START, format_of, is_tar
from ..files.sources import File, Memory, Meter, Source, Stream
from .tasks import Job

FILE_COST = 1 << 14  # the bytes that take as long to judge as a file takes to open and finish
PACKING = 4  # the usual bytes of text in a compressed byte


class Bundle(list[Input]):
    """Whole files, which one thread reads one after another."""


class Turn:
    """A file for the caller itself to read, such as a pipe. With none, it only catches up."""

    def __init__(self, file: Input | None = None, opened: File | None = None) -> None:
        self.file, self.opened = file, opened


class Split:
    """A file that is read in parts. The join sets `is_over` if it wants no more, and closes it."""

    def __init__(self, file: Input, source: Source, cuts: Cuts, layout: Any = None) -> None:
        self.file, self.source, self.cuts = file, source, cuts
        self.layout = layout  # of a table
        self.is_over, self.close = False, ExitStack().close


class Share:
    """One part of a split file."""

    def __init__(self, split: Split, part: Part) -> None:
        self.split, self.part = split, part


Piece = Bundle | Turn | Share


class Sizes:
    """How large the pieces are: large while there is plenty left, so that they are few."""

    def __init__(self, left: int, threads: int, least: int, most: int) -> None:
        self.left, self.threads, self.least, self.most = left, threads, least, most

    def wanted(self, divisor: int = 1) -> int:
        share = self.left // (2 * self.threads)
        return max(min(share, self.most // divisor), self.least // divisor, 1)


def plan(examined: Iterable[Input | Turn | Split], sizes: Sizes) -> Generator[Piece, None, None]:
    """Bundles the small files, and cuts the split ones."""
    files, room = Bundle(), 0
    for found in examined:
        if isinstance(found, Input):
            room = room if files else sizes.wanted(PACKING)
            files.append(found)
            sizes.left -= found.size
            # A piece's own bytes are in memory until the join is done with it.
            cost = found.size * (8 if type(found.given) is Memory else 1) + FILE_COST
            if found.size != UNKNOWN and (room := room - cost) > 0:
                continue
        if files:
            yield files
            files = Bundle()
        if isinstance(found, Turn):
            yield found
        elif isinstance(found, Split):
            yield from _cut(found, sizes)
    if files:
        yield files


def _cut(split: Split, sizes: Sizes) -> Iterator[Share]:
    divisor = PACKING if split.cuts.compression else 1
    for part in split.cuts.parts(split.source, lambda: sizes.wanted(divisor)):
        if split.is_over:
            return
        sizes.left -= part.stop - part.start
        yield Share(split, part)


def examine(
    files: Iterable[Input], job: Job, meter: Meter, large: int, total: int
) -> Generator[Input | Turn | Split, None, None]:
    """Opens those that are larger than `large`, or nearly all the work, or of unknown size."""
    lone = max(0.9 * total, job.resources.chunk_size)
    for file in files:
        is_lone = file.size > lone
        if not is_lone and (0 <= file.size <= large or _is_packed_member(file)):
            yield file
            continue
        if file.size == UNKNOWN:
            yield Turn()  # to open it may mean to wait
        try:
            with ExitStack() as stack:
                opened = stack.enter_context(file.open(meter))
                if members := find_members(file, opened, job):
                    try:
                        yield from examine(members, job, meter, large, total)
                    except (InputError, OSError) as error:
                        yield file.failing(error)
                    yield Turn()  # it stays open until its members are read
                elif split := find_split(file, opened, job):
                    split.close = stack.pop_all().close
                    yield split
                elif is_lone or file.size == UNKNOWN:
                    yield Turn(file, opened)
                else:
                    yield file
        except (InputError, OSError, MissingExtra) as error:  # each waits for the file's turn
            yield file.failing(error)


def _is_packed_member(file: Input) -> bool:
    """A zip's member can be opened only once, and never cut."""
    return file.size != UNKNOWN and isinstance(file.given, Stream)


def find_members(file: Input, opened: File, job: Job) -> Iterator[Input] | None:
    """The inputs in it, if it is an archive that stands for them."""
    if not (job.options.archives and file.inner is None and isinstance(opened, Source)):
        return None
    start = opened.start(TAR_START)
    kind = format_of(start)
    if kind in COMPRESSIONS:
        start = unpacked_start(opened, TAR_START)
    if kind != "zip" and not is_tar(start):
        return None
    from ..files.archives import read_tar, read_zip

    if kind == "zip":
        return read_zip(file, opened, job.options.choice())
    return read_tar(file, opened, job.options.choice(), job.options.verifies)


def find_split(file: Input, opened: File, job: Job) -> Split | None:
    """None if the file can only be read from its start to its end, or is too short to cut."""
    if opened.size <= job.resources.chunk_size or not isinstance(opened, Source):
        return None
    if job.options.canonical:
        return Split(file, opened, Cuts())
    kind = format_of(opened.start(TAR_START))
    cuts = find_cuts(opened, kind) if kind in COMPRESSIONS else Cuts()
    if not cuts:
        return None
    start = unpacked_start(opened, TAR_START if job.options.column is None else 1 << 16)
    if not start or format_of(start) or is_tar(start):
        return None
    if job.options.column is None:
        return Split(file, opened, cuts)
    from .tables import find_layout

    layout = find_layout(start, job.options)
    return layout and Split(file, opened, cuts, layout)
