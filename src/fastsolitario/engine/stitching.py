"""The one loop over a text's blocks, whoever scanned them: threads, or a cluster's workers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..errors import InputProblem
from ..hints import T
from ..parsing.blocks import Block, Scan
from ..parsing.parser import Parser


def stitch(
    parser: Parser[T], blocks: Iterable[tuple[Block, Scan[T] | None]], chunk_size: int
) -> Iterator[T | InputProblem]:
    """The parser's events, in order. It reads whatever no scan accounts for."""
    for block, scan in blocks:
        resume = block.start
        if scan:
            yield from parser.feed(scan.head)
            resume += len(scan.head)
            if parser.accept(scan):
                yield scan.result
                resume += scan.extent.size - len(scan.separator) + len(scan.tail)
        if not scan or resume < block.stop:
            yield from parser.feed(b"")  # the last tail may hold a fault, or the final 0
        unread = block.chunks(resume, chunk_size)
        while parser.step and (chunk := next(unread, None)):
            yield from parser.feed(chunk)
        if not parser.step:
            return
    yield from parser.feed(b"", ended=True)
