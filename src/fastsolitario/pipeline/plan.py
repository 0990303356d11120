"""Turns inputs into pieces, cheaply and lazily. A *piece* is what one thread can do alone."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Generic

from ..errors import InputError, MissingExtra
from ..files.inputs import Input, Passing, Refused
from ..files.sources import Meter, Source
from ..files.streams import Contents
from .jobs import Job
from .tasks import R

if TYPE_CHECKING:
    from ..files.parts import Part
    from .seams import Divisible
    from .shapes import Archive

FILE_COST = 1 << 14  # the bytes that take as long to judge as a file takes to open and finish
MEMORY_COST = 8  # how many times a byte counts if it stays in memory until its piece is joined
PACKING = 4  # the usual bytes of text in a compressed byte
MOST_OF_THE_WORK = 0.9


class Bundle:
    """Whole inputs, which one thread opens and reads, one after another."""

    def __init__(self, files: list[Input]) -> None:
        self.files = files


class Split(Generic[R]):
    """An open input that is read in parts. It is no piece itself: each `Share` of it is one.

    The caller sets `is_over` if it wants no more parts, and closes `held`, which keeps it open.
    """

    def __init__(self, file: Input, source: Source, shape: Divisible[R], held: ExitStack) -> None:
        self.file = file
        self.source = source
        self.shape = shape
        self.held = held
        self.is_over = False


class Share(Generic[R]):
    """One part of a split input. A thread judges it, and the caller joins it to the others."""

    def __init__(self, split: Split[R], part: Part) -> None:
        self.split = split
        self.part = part


class Turn:
    """An open input that the caller itself reads, such as a pipe. Threads judge its chunks."""

    def __init__(self, file: Input, contents: Contents) -> None:
        self.file = file
        self.contents = contents


class CatchUp:
    """Makes the caller deliver every finished result, before it waits or closes an archive."""


Piece = Bundle | Share[R] | Turn | CatchUp
# A small input, an input to cut into shares, or a piece that is ready.
Examined = Input | Split[R] | Bundle | Turn | CatchUp


class Sizes:
    """Says how large the pieces are to be: large while plenty is left, so that they are few.

    left: the stored bytes that are in no piece yet.
    least, most: the bounds on a piece of plain text.
    """

    def __init__(self, left: int, threads: int, least: int, most: int) -> None:
        self.left = left
        self.threads = threads
        self.least = least
        self.most = most

    def of_text(self) -> int:
        """Returns the size for the next piece of plain text."""
        return self._within(self.least, self.most)

    def of_packed(self) -> int:
        """Returns the size for the next piece that may be compressed."""
        return self._within(self.least // PACKING, self.most // PACKING)

    def _within(self, least: int, most: int) -> int:
        return max(min(self.left // (2 * self.threads), most), least, 1)


def plan(examined: Iterable[Examined[R]], sizes: Sizes) -> Generator[Piece[R], None, None]:
    """Bundles the small inputs, and cuts the split ones into shares."""
    files: list[Input] = []
    room = 0
    for item in examined:
        if isinstance(item, Input):
            if not files:
                room = sizes.of_packed()
            files.append(item)
            sizes.left -= item.size
            room -= FILE_COST + (MEMORY_COST * item.size if item.is_in_memory else item.size)
            if room > 0:
                continue
        if files:
            yield Bundle(files)
            files = []
        if isinstance(item, Split):
            yield from _cut(item, sizes)
        elif not isinstance(item, Input):
            if isinstance(item, Bundle):
                sizes.left -= sum(file.size for file in item.files)
            yield item
    if files:
        yield Bundle(files)


def _cut(split: Split[R], sizes: Sizes) -> Iterator[Share[R]]:
    cuts = split.shape.cuts
    for part in cuts.parts(split.source, sizes.of_packed if cuts.compression else sizes.of_text):
        if split.is_over:
            return
        sizes.left -= part.stop - part.start
        yield Share(split, part)


class Examiner(Generic[R]):
    """Opens and classifies, on the caller's thread, the inputs that cannot be bundled unseen.

    Those are the ones that only the caller may read, and the large ones: larger than the smallest
    piece, or nearly all the work.
    """

    def __init__(self, job: Job[R], meter: Meter, sizes: Sizes) -> None:
        self._job = job
        self._meter = meter
        # An input of over this size has every thread to itself.
        self._sole_size = max(MOST_OF_THE_WORK * sizes.left, job.resources.chunk_size)
        self._small_size = min(sizes.least, self._sole_size)

    def examine(self, files: Iterable[Input | Passing]) -> Generator[Examined[R], None, None]:
        """Yields each small input as it is, and for each other one what is to be done with it."""
        for file in files:
            if isinstance(file, Passing):  # the caller needs no such chance to stop
                continue
            if not (file.needs_caller or file.size > self._small_size):
                yield file
                continue
            if file.needs_caller:
                yield CatchUp()  # to open it may mean to wait
            try:
                yield from self._open(file)
            except (InputError, OSError, MissingExtra) as error:
                yield Refused(error, file.name, file.inner)

    def _open(self, file: Input) -> Iterator[Examined[R]]:
        from .seams import Divisible
        from .shapes import Archive, classify

        with ExitStack() as held:
            contents = held.enter_context(file.open(self._meter))
            shape = classify(file, contents, self._job)
            if isinstance(shape, Archive) and isinstance(contents, Source):
                yield from self._examine_members(file, contents, shape)
            elif isinstance(shape, Divisible) and isinstance(contents, Source):
                yield Split(file, contents, shape, held.pop_all())
            elif file.needs_caller or file.size > self._sole_size:
                yield Turn(file, contents)
            else:
                yield Bundle([file])  # a thread opens it anew, so that few files are open at once

    def _examine_members(
        self, file: Input, source: Source, archive: Archive
    ) -> Iterator[Examined[R]]:
        try:
            yield from self.examine(archive.members(file, source, self._job))
        except (InputError, OSError) as error:
            yield Refused(error, file.name, file.inner)
        yield CatchUp()  # the archive must stay open until its members are read
