"""Judges the parts of one input side by side, and joins them in order.

A thread judges its part from the first cut in it, as far as the text tells. What lies before and
after goes to the caller, who judges each such *seam* as one more block:

    ... 7 E 1 O |4 12 B ... 3 C |4 8 O ... 2 C :  4 10 C 2 : ... 5 E |4 3 B ...
    '-- head ---'---------- judged ------------'--- tail --'-- head --'-- judged ...
                                               '-------- seam --------'

If a seam does not end between two deals, the cut after it was wrong, as in a quoted cell. The
caller then drops that thread's work, and reads on through the part itself.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from typing import Generic

from ..backend.results import Scan
from ..errors import InputError
from ..files.inputs import Input
from ..files.parts import Cuts, Part
from ..files.sources import Source
from ..text.notation import Bytes
from ..text.places import Ending, Extent
from .events import Event, Waiting
from .forms import Finding, Form, Skipped
from .jobs import Job
from .opening import read_opening
from .tasks import R


class Head:
    """A part's text before its first cut."""

    def __init__(self, text: bytes) -> None:
        self.text = text


class Tail:
    """A part's text after all that could be judged without the next part.

    unread: the offset in the part's text from which it could not be read, or None if it could.
    """

    def __init__(self, text: bytes, starts_line: bool, unread: int | None = None) -> None:
        self.text = text
        self.starts_line = starts_line
        self.unread = unread


InPart = Head | Finding[R] | Tail  # in one part
JudgedPart = tuple[Source, Part, Iterable[InPart[R]]]


class Divisible(Generic[R]):
    """An input that threads can judge in parts: a long text, or a Parquet file. It pickles."""

    cuts: Cuts

    def judge(self, source: Source, part: Part) -> Iterator[InPart[R]]:
        """Yields what is found in one part. It runs on any thread, or on a cluster."""
        raise NotImplementedError

    def join(
        self, file: Input, source: Source, worked: Iterator[JudgedPart[R]]
    ) -> Iterator[Event[R]]:
        """Yields the input's events, given each of its parts with what was found in it."""
        raise NotImplementedError

    def take_job(self, job: Job[R]) -> None:
        """Replaces the job that it came with from a worker, which has that worker's resources."""
        raise NotImplementedError

    def read_alone(self, file: Input, source: Source) -> Iterator[Event[R]]:
        """Yields the input's events, on this thread. It copies less than reading in order does."""
        parts = self.cuts.parts(source, lambda: source.size)
        return self.join(file, source, ((source, part, self.judge(source, part)) for part in parts))


class BlockReader(Generic[R]):
    """Judges a text block by block, and holds the `rest` that each leaves for the next.

    form: that of the input, once its opening has been read.
    is_over: whether the input has ended, whole or not.
    only_skips: whether any further text is read just for its checksum.
    """

    def __init__(self, job: Job[R], form: Form[R] | None = None, is_typed: bool = False) -> None:
        self.form = form
        self.rest = b""
        self.starts_line = True
        self.is_over = False
        self.only_skips = False
        self._job = job
        self._is_typed = is_typed

    def add(self, more: bytes, ending: Ending) -> Iterator[Finding[R]]:
        """Judges the rest and some more text as one block."""
        return self.judge(self.rest + more, ending)

    def judge(self, block: Bytes, ending: Ending) -> Iterator[Finding[R]]:
        """Judges a block that starts with the rest."""
        text = memoryview(block)
        self.rest = b""
        if self.only_skips:
            yield Skipped(Scan(Extent(size=len(text))))
            return
        if self.form is None:
            opening = read_opening(bytes(block), ending, self._job, self._is_typed)
            if opening is None:
                self.rest = bytes(block)
                return
            self.form = opening.form
            yield from opening.findings
            if self.form is None or opening.ends_input:
                self.is_over = not self.only_skips
                return
            text = text[opening.size :]
        cut = yield from self.form.judge(text, ending, self.starts_line)
        if cut is None:
            self.is_over = not self.only_skips
        else:
            self.rest = bytes(text[cut.offset :])
            self.starts_line = cut.starts_line


def judge_part(
    source: Source, part: Part, form: Form[R], size: int, skip: int = 0
) -> Generator[InPart[R], None, None]:
    """Yields a part's head, what is found in it, and its tail. It runs on any thread.

    It stops early at a fault, or if it finds no cut. The caller reads whatever that leaves.
    size: roughly how many bytes to read for each block.
    skip: how many bytes the first cut must come after, since they hold the input's opening.
    """
    reader = part.reader(source, size)
    blocks = BlockReader(form.job, form)
    try:
        block = reader.extend(b"")
    except (InputError, OSError):  # the caller meets it again, if it is no wrong guess at a frame
        return
    if block is None:
        yield Tail(b"", False)
        return
    cut = form.find_cut(block[skip:])
    if cut is None:
        return
    yield Head(bytes(block[: skip + cut.offset]))
    block = block[skip + cut.offset :]
    blocks.starts_line = cut.starts_line
    while block is not None:
        yield from blocks.judge(block, Ending.OPEN)
        if blocks.is_over:
            return
        del block  # before the next takes its place in memory
        try:
            block = reader.extend(blocks.rest)
        except (InputError, OSError):
            yield Tail(blocks.rest, blocks.starts_line, unread=reader.done)
            return
    yield Tail(blocks.rest, blocks.starts_line)


def join(
    blocks: BlockReader[R], name: str, chunk_size: int, worked: Iterator[JudgedPart[R] | None]
) -> Iterator[Finding[R] | Waiting]:
    """Yields all that is found in one input, in order. A None among its parts is a pause.

    Raises `InputError` for damage to its compression.
    """
    # This draws from the same iterator as the loop below. A part that ends inside a frame takes
    # the parts that finish it, and the loop goes on after those.
    later = (one[1] for one in worked if one)
    for one in worked:
        if one is None:
            yield Waiting()
            continue
        source, part, found = one
        unread = yield from _join_part(blocks, found)
        if unread is not None:
            for chunk in part.text(source, name, chunk_size, unread, later):
                yield from blocks.add(chunk, Ending.OPEN)
        if blocks.is_over:  # a terminal is not read after its 0
            return
    yield from blocks.add(b"", Ending.END)


def _join_part(
    blocks: BlockReader[R], found: Iterable[InPart[R]]
) -> Generator[Finding[R], None, int | None]:
    """Yields the seam before a part, and then the thread's work on it.

    Returns the offset in the part's text from which the caller must read on, or None if the thread
    got through it.
    """
    head = None
    for item in found:
        if isinstance(item, Head):
            head = item.text
            yield from blocks.add(head, Ending.CUT)
            if blocks.rest:  # the cut was wrong, so all that was found after it is too
                return len(head)
        elif isinstance(item, Tail):
            if head is not None:
                blocks.rest = item.text
                blocks.starts_line = item.starts_line
            return item.unread
        else:
            yield item
    if head is None:  # the thread found no cut, or could not read the part
        return 0
    return len(head)  # it met the input's end, so only a checksum may be left to read
