"""Scans a part of a text without knowing what came before it.

A suit count is the only number followed by another number, so the end of a deal can be recognised
anywhere. In a table, a line end will do. A part is scanned from the first such cut:

    ... 7 E 1 O | 4 12 B ... 3 C  4 5 O ... 1 E | 4 10 C 2 ...
    '-- head --' '---------- scanned ----------' '-- tail --'

That is a guess: the cut may lie in a title, in quotes, or past a fault. The parser reads the head
after the last part's tail, and takes the scan only if it then stands exactly at the cut.
"""

import re
from collections.abc import Callable, Generator
from contextlib import suppress

from ..aliases import Any, Bytes
from ..backend.results import Extent
from ..errors import InputError
from ..files.parts import Part
from ..files.sources import Source
from ..game.notation import LONGEST_DEAL
from .tasks import Job

SCAN_CHUNKS = 16  # in one scan. A part may have any number, since its frames may be any size.

# A suit, its separator and any comments; then perhaps a count and a value. That they are optional
# keeps the search linear: it never starts again inside the comments.
_CUT = rb"[OCEBoceb]([\x80-\xff]++|\W)(?:[^\w#]|#[^\r\n]*+)*+(\d++\W++\d)?"

# How to find the separator at a cut, and how to scan from there. Both run on any thread.
Grammar = tuple[Callable[[Bytes], tuple[int, int] | None], Callable[[Bytes], tuple[Extent, Any]]]


class Scan:
    """What some deals gave. Only a part's first scan has a head, and only its last a tail."""

    def __init__(
        self, head: bytes, separator: bytes, extent: Extent, result: Any, tail: bytes | None
    ) -> None:
        self.head, self.extent, self.result, self.tail = head, extent, result, tail
        self.separator = separator  # ends the head, and starts what was scanned


def find_deal_cut(text: Bytes) -> tuple[int, int] | None:
    for cut in re.compile(_CUT).finditer(text, 0, LONGEST_DEAL):
        if cut[2]:
            return cut.span(1)
    return None


def scan_part(
    source: Source, part: Part, grammar: Grammar, job: Job
) -> Generator[Scan, None, None]:
    """The scans stop short of a tail at anything unusual. The join says what that is."""
    size, (find_cut, scan) = job.resources.chunk_size, grammar
    most = SCAN_CHUNKS * size
    with suppress(InputError, OSError):
        extend = part.reader(source, size, most if job.reads_files else 0)
        if (text := extend(b"")) is None:
            yield Scan(b"", b"", Extent(), None, b"")
        if text is None or not (cut := find_cut(text)):
            return
        head, separator = bytes(text[: cut[1]]), bytes(text[cut[0] : cut[1]])
        text, scanned, results, held = memoryview(text)[cut[0] :], Extent(), [], 0
        if job.reads_files and len(text) < LONGEST_DEAL:  # it was read only to find the cut
            text = extend(bytes(text)) or text
        while True:
            extent, result = scan(text)
            scanned += extent
            results.append(result)
            rest = bytes(text[extent.size : extent.size + LONGEST_DEAL])
            text, is_stuck = None, len(rest) == LONGEST_DEAL
            held += getattr(result, "nbytes", 0)
            if is_stuck or scanned.size >= most or 4 * held >= size:
                yield Scan(head, separator, scanned, job.task.merge(results), None)
                head, separator, scanned, results, held = b"", b"", Extent(), [], 0
            if is_stuck:
                return
            if (text := extend(rest)) is None:
                yield Scan(head, separator, scanned, job.task.merge(results), rest)
                return
