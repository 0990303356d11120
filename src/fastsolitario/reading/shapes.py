"""Tells how an open input is to be read. The answer travels with it, so none is asked twice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..files.decoding import unpacked_start
from ..files.inputs import Input
from ..files.listing import Passing
from ..files.parts import Cuts
from ..files.sources import Source
from ..files.streams import Contents
from ..text.signatures import COMPRESSIONS, TAR_START, format_of, is_tar
from .jobs import Job, Options
from .tasks import R

if TYPE_CHECKING:
    from .headers import Layout

TABLE_START = 1 << 16  # bytes in which the header must lie, for a table to be cut


class Archive:
    """A zip or a tar, which stands for the inputs in it."""

    def __init__(self, is_zip: bool) -> None:
        self.is_zip = is_zip

    def members(self, file: Input, source: Source, options: Options) -> Iterator[Input | Passing]:
        """Yields its inputs. They can be read for as long as the source stays open."""
        if self.is_zip:
            from ..files.zips import read_zip

            return read_zip(file, source, options.choice())
        from ..files.tars import read_tar

        return read_tar(file, source, options.choice(), options.verifies or options.recovers)


class Divisible:
    """A text that can be cut into parts. If it is a table, `layout` is what its header says."""

    def __init__(self, cuts: Cuts, layout: Layout | None = None) -> None:
        self.cuts = cuts
        self.layout = layout


class Sequential:
    """A text that can only be read from its start to its end, or is too short to cut."""


Shape = Archive | Divisible | Sequential


def classify(file: Input, contents: Contents, job: Job[R]) -> Shape:
    """Returns the shape of an input, by its first bytes. It does not move the contents."""
    if not isinstance(contents, Source):
        return Sequential()
    may_be_archive = job.options.archives and file.inner is None
    is_long = contents.size > job.resources.chunk_size
    if not (may_be_archive or is_long):
        return Sequential()

    kind = format_of(contents.start(TAR_START))
    wants_header = is_long and job.options.column is not None
    start = unpacked_start(contents, TABLE_START if wants_header else TAR_START)
    if may_be_archive and (kind == "zip" or is_tar(start)):
        return Archive(is_zip=kind == "zip")
    if not is_long:
        return Sequential()
    if job.options.canonical:  # nothing is decoded
        return Divisible(Cuts())
    if not start or format_of(start) or is_tar(start):  # damaged, UTF-16, or no text at all
        return Sequential()
    return _shape_of_text(contents, kind, start, job.options)


def _shape_of_text(source: Source, kind: str | None, start: bytes, options: Options) -> Shape:
    cuts: Cuts | None = Cuts()
    if kind in COMPRESSIONS:
        from ..files.frames import find_cuts

        cuts = find_cuts(source, kind)
    if cuts is None:
        return Sequential()
    if options.column is None:
        return Divisible(cuts)
    from .headers import find_layout

    layout = find_layout(start, options.column, options.keep)
    return Sequential() if layout is None else Divisible(cuts, layout)
