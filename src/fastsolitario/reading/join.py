"""Puts one file's scans together in order, and reads whatever they do not account for.

Only the parser that runs here says what is wrong with a text, so no message can depend on how the
text was cut, nor on who scanned it.
"""

from collections.abc import Generator, Iterable, Iterator

from ..aliases import Any
from ..errors import InputError, InputProblem
from ..files.inputs import Input
from ..files.parts import Part
from ..files.sources import Source
from .parser import Parser
from .scans import Scan

VERIFY_LIMIT = 1 << 24

# The events that are neither a result nor a problem.
BUSY = None  # a file has been opened, or is still being read
WAITING = ...  # the caller may now have to wait for input, so nothing should be held back

Text = Iterator[bytes | Scan | None]  # what is to be parsed, what has been, and pauses


def join(
    file: Input, parser: Parser, text: Text, has_checksum: bool, is_finite: bool
) -> Generator[Any, None, None]:
    """The events of one file. It raises `InputError` for damage to a compressed one."""
    options, fault, problems = parser.job.options, None, 0
    for event in _parse(parser, text):
        if isinstance(event, InputProblem):
            if isinstance(event, InputError) and not options.recovers:
                fault, parser.is_over = event, True
                break
            if (problems := problems + 1) == options.most_problems:
                yield event
                return
        yield event
    # Damage often shows first as a bad deal, so look for the true cause: all through a file that
    # began well, but not without end in a stream or in junk.
    is_limited, read = fault and not (is_finite and parser.done.deals), 0
    for rest in text if has_checksum else ():
        read += rest.extent.size if isinstance(rest, Scan) else len(rest or b"")
        if is_limited and read > VERIFY_LIMIT:
            break
        yield BUSY
    if fault:
        yield from (BUSY for _ in file.verify())
        yield fault


def _parse(parser: Parser, text: Text) -> Iterator[Any]:
    for item in text:
        if isinstance(item, Scan):
            if item.extent.deals:
                yield item.result
            continue
        if item is None:
            yield from parser.feed(b"")
            yield WAITING
        elif item:
            yield from parser.feed(item)
        if parser.is_over:
            return
    yield from parser.feed(b"", ended=True)


def stitch(
    parser: Parser, source: Source, part: Part, scans: Iterable[Scan], later: Iterable[Part] = ()
) -> Text:
    """A part's text, with each scan that the parser accepts in place of what it scanned."""
    done = 0
    for scan in scans:
        if scan.head:
            yield scan.head
            done += len(scan.head)
        if scan.extent.size or scan.separator or scan.tail:
            if not (parser.is_over or parser.accept(scan)):
                break
            yield scan
        if scan.tail is not None:
            return
        done += scan.extent.size - len(scan.separator)
    if not part.cuts.compression:
        part, done = Part(part.start + done, part.stop), 0
    size = parser.job.resources.chunk_size
    for chunk in filter(None, part.text(source, parser.name, size, later)):
        yield chunk[done:]
        done = max(done - len(chunk), 0)
