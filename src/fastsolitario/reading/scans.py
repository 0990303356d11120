"""Scans a part of a text without knowing what came before it.

A suit count is the only number followed by another number, so the end of a deal can be recognised
anywhere. In a table, a line end will do. A part is scanned from the first such cut:

    ... 7 E 1 O | 4 12 B ... 3 C  4 5 O ... 1 E | 4 10 C 2 ...
    '-- head --' '---------- scanned ----------' '-- tail --'

That is a guess: the cut may lie in a title, in quotes, or past a fault. The parser reads the head
after the last part's tail, and takes the scan only if it then stands exactly at the cut.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any, NamedTuple

from ..aliases import Bytes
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


class Grammar(NamedTuple):
    """How to find the separator at a cut, and to scan from there. Both run on any thread."""

    find_cut: Callable[[Bytes], tuple[int, int] | None]
    scan: Callable[[Bytes], tuple[Extent, Any]]


class Scan(NamedTuple):
    """What some deals gave. A part's first scan has its head, and its last its tail."""

    head: bytes
    separator: bytes  # ends the head, and starts what was scanned
    extent: Extent
    result: Any
    tail: bytes | None


def find_deal_cut(text: Bytes) -> tuple[int, int] | None:
    for cut in re.compile(_CUT).finditer(text, 0, LONGEST_DEAL):
        if cut[2]:
            return cut.span(1)
    return None


def scan_part(
    source: Source, part: Part, grammar: Grammar, job: Job[Any]
) -> Generator[Scan, None, None]:
    """The scans stop short of a tail at anything unusual. The join says what that is."""
    size = job.resources.chunk_size
    with suppress(InputError, OSError):
        extend = part.reader(source, size)
        if (text := extend(b"")) is None:
            yield Scan(b"", b"", Extent(), None, b"")
        if text is None or not (cut := grammar.find_cut(text)):
            return
        head, separator = bytes(text[: cut[1]]), bytes(text[cut[0] : cut[1]])
        text, scanned, results = memoryview(text)[cut[0] :], Extent(), []
        while True:
            extent, result = grammar.scan(text)
            scanned += extent
            results.append(result)
            rest = bytes(text[extent.size : extent.size + LONGEST_DEAL])
            is_stuck = len(rest) == LONGEST_DEAL
            if is_stuck or len(results) == SCAN_CHUNKS:
                yield Scan(head, separator, scanned, job.task.merge(results), None)
                head, separator, scanned, results = b"", b"", Extent(), []
            if is_stuck:
                return
            if (text := extend(rest)) is None:
                yield Scan(head, separator, scanned, job.task.merge(results), rest)
                return
