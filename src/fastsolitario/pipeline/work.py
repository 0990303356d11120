"""The work on one piece, which runs on any thread or on a cluster.

Threads share the job and the form, which never change; the meter; and the source of a split
input or of an archive, which they read only by offset.

Imports are much of a short run, so `texts.py` waits until an input proves not to be short.
"""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files.inputs import DiskFile, Input, Passing
from ..files.sources import Memory, Meter, Source
from .events import Busy, Opened, Result, Waiting, failure
from .jobs import Job
from .plan import Bundle, CatchUp, Share
from .short import judge_short
from .tasks import R

if TYPE_CHECKING:
    from .events import Event
    from .plan import Piece
    from .seams import InPart

    # A piece, and what `work` yields for it.
    WorkedPiece = tuple[Piece[R], Iterator[Event[R] | InPart[R]]]


def work(job: Job[R], meter: Meter, piece: Piece[R]) -> Generator[Event[R] | InPart[R], None, None]:
    """Yields what is found in a share, and for any other piece its events."""
    if isinstance(piece, Bundle):
        yield from read_files(piece.files, job, meter)
    elif isinstance(piece, CatchUp):
        yield Waiting()
    elif isinstance(piece, Share):
        yield from piece.split.shape.judge(piece.split.source, piece.part)
    else:
        from .texts import read_in_order

        yield from read_in_order(piece.file, piece.contents, job, job.resources.threads)


def read_files(files: Iterable[Input | Passing], job: Job[R], meter: Meter) -> Iterator[Event[R]]:
    """Yields the events of whole inputs, on this thread alone."""
    for file in files:
        if isinstance(file, Passing):
            yield Busy()
            continue
        try:
            stored = _read_if_short(file, job, meter)
            is_plain = stored and stored[:1].isdigit()  # and so not compressed, for one
            if stored and is_plain and (short := judge_short(stored, job)):
                scan, result = short
                yield Opened(file)
                yield Result(file, result, scan.extent.deals)
            else:
                yield from _read_file(file, stored, job, meter)
        except (InputError, OSError) as error:
            yield failure(file, error)


def _read_if_short(file: Input, job: Job[R], meter: Meter) -> bytes | None:
    if not (isinstance(file, DiskFile) and 0 < file.size <= job.resources.chunk_size):
        return None
    stored = job.resources.backend.read_file(os.fsencode(file.path), file.size)
    meter.done += len(stored or b"")
    return stored


def _read_file(file: Input, stored: bytes | None, job: Job[R], meter: Meter) -> Iterator[Event[R]]:
    """Reads an input of any shape, whose `stored` bytes may be at hand already."""
    from .seams import Divisible
    from .shapes import Archive, classify
    from .texts import read_in_order

    with nullcontext(Memory(stored)) if stored else file.open(meter) as contents:
        shape = classify(file, contents, job)
        if isinstance(shape, Archive) and isinstance(contents, Source):
            yield from read_files(shape.members(file, contents, job), job, meter)
        elif isinstance(shape, Divisible) and isinstance(contents, Source):
            yield from shape.read_alone(file, contents)
        else:
            yield from read_in_order(file, contents, job, lambda: 1)
