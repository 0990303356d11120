"""Puts the work on the pieces together in order, and reads whatever the scans do not account for.

Only the parser that runs here says what is wrong with a text, so no message can depend on how the
text was cut, nor on who scanned it. From the outside in:

    join_pieces   all the pieces of a run
    join_parts    the parts of one input
    stitch        the scans of one part, and the bytes between them
    join_text     hands all that to the parser
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, groupby
from typing import TYPE_CHECKING

from ..errors import InputError, InputWarning
from ..files.inputs import Input
from ..files.parts import Part
from ..files.sources import Source
from ..files.streams import Contents, Stream, unless_changed
from .events import BadDeal, Busy, Faulted, Opened, Result, Waiting, Warned, failure
from .forms import parser_for
from .jobs import Job
from .parser import Parser
from .pieces import Piece, Share, Split
from .scans import Scan
from .shapes import Divisible
from .tasks import R

if TYPE_CHECKING:
    from .events import Event

    Worked = tuple[Piece, Iterator[Event[R] | Scan[R]]]  # a piece, and what `work` yields
    # Bytes for the parser, scans that it has accepted, and None for a pause in a stream.
    Stitched = Iterator[bytes | Scan[R] | None]

VERIFY_LIMIT = 1 << 24


def join_pieces(worked: Iterator[Worked[R]], job: Job[R]) -> Iterator[Event[R]]:
    """Yields the events of a whole run. Only shares need joining: other pieces give events."""
    for split, group in groupby(worked, key=lambda one: _split_of(one[0])):
        if split is None:
            for _, found in group:
                for event in found:
                    assert not isinstance(event, Scan)
                    yield event
            continue
        scanned = _scans_of(group)
        yield from join_parts(split.file, split.source, split.shape, scanned, job)
        split.is_over = True
        for _ in scanned:  # no thread may still be reading it when it is closed
            pass
        split.held.close()


def _split_of(piece: Piece) -> Split | None:
    return piece.split if isinstance(piece, Share) else None


def _scans_of(shares: Iterator[Worked[R]]) -> Iterator[tuple[Part, Iterator[Scan[R]]]]:
    for share, found in shares:
        assert isinstance(share, Share)
        yield share.part, (scan for scan in found if isinstance(scan, Scan))


def join_parts(
    file: Input,
    source: Source,
    shape: Divisible,
    scanned: Iterator[tuple[Part, Iterator[Scan[R]]]],
    job: Job[R],
) -> Iterator[Event[R]]:
    """Yields the events of one input, given each of its parts with that part's scans."""
    parser = parser_for(job, file)
    # This draws from the same iterator as the loop below. A part that ends inside a frame takes
    # the parts that finish it, and the loop goes on after those.
    later = (part for part, _ in scanned)
    text = chain.from_iterable(
        stitch(parser, source, part, scans, later) for part, scans in scanned
    )
    has_checksum = shape.cuts.compression is not None
    warnings = shape.cuts.warnings(file.name)
    events = join_text(parser, text, has_checksum, is_finite=True, warnings=warnings)
    return as_events(file, source, events)


def stitch(
    parser: Parser[R],
    source: Source,
    part: Part,
    scans: Iterable[Scan[R]],
    later: Iterable[Part] = (),
) -> Stitched[R]:
    """Yields a part's text, with each scan that the parser accepts in place of what it scanned.

    The parser must be fed each item before the next is asked for. Whatever no scan accounts for is
    read again here: a scan that the parser refuses, and all after the last if that has no tail.
    """
    text = _Rereader(source, part, later, parser.file.name, parser.job.resources.chunk_size)
    done = 0  # the bytes of the part's text that the parser has been given, or has moved past
    for scan in scans:
        done += len(scan.head)
        if not scan.extent.deals:
            yield scan.head
        else:
            start = done
            if scan.head or parser.pending:
                # The parser takes a deal only once it sees that the deal has ended.
                yield scan.head + scan.opening
                done += len(scan.opening)
                if len(parser.pending) > done - start:
                    yield b""  # it may have put off looking at a fault
            stop = start + scan.extent.size
            if parser.is_over or parser.accept(scan, pending=done - start):
                yield scan
            else:
                yield from text.between(done, stop)
            done = stop
        if scan.tail is not None:
            parser.hold(scan.tail)
            return
    yield from text.between(done, None)


class _Rereader:
    """Reads stretches of a part's text again, each one after the one before."""

    def __init__(
        self, source: Source, part: Part, later: Iterable[Part], name: str, chunk_size: int
    ) -> None:
        self._text_from = partial(part.text, source, name, chunk_size, later=later)
        self._can_seek = part.can_seek
        self._chunk_size = chunk_size
        self._stream: Stream | None = None
        self._position = 0

    def between(self, start: int, stop: int | None) -> Iterator[bytes]:
        """Yields the text from one offset to another, or to its end."""
        if self._stream is None or (self._can_seek and start > self._position + self._chunk_size):
            self._stream = Stream(self._text_from(start))
            self._position = start
        for _ in self._until(self._stream, start):
            pass
        yield from self._until(self._stream, stop)

    def _until(self, stream: Stream, stop: int | None) -> Iterator[bytes]:
        while stop is None or self._position < stop:
            left = self._chunk_size if stop is None else stop - self._position
            chunk = stream.read(left)
            if not chunk:
                return
            self._position += len(chunk)
            yield chunk


def join_text(
    parser: Parser[R],
    text: Stitched[R],
    has_checksum: bool,
    is_finite: bool,
    warnings: list[InputWarning],
) -> Iterator[Event[R]]:
    """Yields what the parser makes of a text. Raises `InputError` for damage to a compressed one.

    Damage often shows first as a bad deal. So a fault that ends the input is held back, until the
    rest has been read for its checksum.

    warnings: those about the compression. The list is complete only once the text has ended.
    """
    options = parser.job.options
    fault = None
    problems = 0
    with closing(parser):
        for event in _parse(parser, text):
            if isinstance(event, Faulted) and not options.recovers:
                fault = event
                break
            yield event
            if isinstance(event, Warned | Faulted):
                problems += 1
                if problems == options.most_problems:
                    return
    if has_checksum:
        # A stream may never end, and what is bad from its first deal may be any junk.
        is_doubtful = fault is not None and not (is_finite and parser.done.deals)
        yield from _read_on(text, VERIFY_LIMIT if is_doubtful else None)
        if not is_doubtful:  # or whether the end was reached might depend on the size of a chunk
            yield from (Warned(parser.file, warning) for warning in warnings)
    if fault:
        for _ in parser.file.verify():
            yield Busy()
        yield fault


def _parse(parser: Parser[R], text: Stitched[R]) -> Iterator[Event[R]]:
    for item in text:
        if isinstance(item, Scan):
            yield Result(parser.file, item.result, item.extent.deals)
        elif item is None:
            yield from parser.feed(b"")
            yield Waiting()
        else:
            yield from parser.feed(item)
        if parser.is_over:
            return
    yield from parser.feed(b"", ended=True)


def _read_on(text: Stitched[R], limit: int | None) -> Iterator[Busy]:
    """Passes over the rest of a text, or over `limit` bytes of it."""
    passed = 0
    for item in text:
        passed += item.extent.size if isinstance(item, Scan) else len(item or b"")
        if limit is not None and passed > limit:
            return
        yield Busy()


def as_events(file: Input, contents: Contents, events: Iterator[Event[R]]) -> Iterator[Event[R]]:
    """Yields `Opened`, the input's events, and one more for any error that reading it raises."""
    yield Opened(file)
    try:
        for event in unless_changed(contents, events):
            # A change to the file is the likelier cause. But bad deals may come in thousands,
            # and for those the check at the end will do.
            if isinstance(event, Faulted) and not isinstance(event, BadDeal):
                contents.check()
            yield event
        contents.check()
    except (InputError, OSError) as error:
        yield failure(file, error)
