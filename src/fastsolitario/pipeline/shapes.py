"""Tells by its start how an open input is to be read: as an archive, in parts, or in order."""

from __future__ import annotations

from collections.abc import Iterator

from ..files.decoding import unpacked_start
from ..files.inputs import Input, Passing
from ..files.parts import Cuts
from ..files.sources import Source
from ..files.streams import Contents
from ..text.places import Ending
from ..text.signatures import COMPRESSIONS, LONGEST_MARK, TAR_START, format_of, is_parquet, is_tar
from .jobs import Job
from .opening import read_opening
from .seams import Divisible
from .tasks import R
from .texts import DivisibleText

LONGEST_OPENING = 1 << 16  # bytes in which the first deal or row must start, for a text to be cut


class Archive:
    """A zip or a tar, which stands for the inputs in it."""

    def __init__(self, is_zip: bool) -> None:
        self.is_zip = is_zip

    def members(self, file: Input, source: Source, job: Job[R]) -> Iterator[Input | Passing]:
        """Yields its inputs. They can be read for as long as the source stays open."""
        from .sniffing import choice_for

        choice = choice_for(job.options, job.task.rules, job.resources)
        if self.is_zip:
            from ..files.zips import read_zip

            return read_zip(file, source, choice)
        from ..files.tars import read_tar

        return read_tar(file, source, choice, job.options.answers or job.options.goes_on)


def classify(file: Input, contents: Contents, job: Job[R]) -> Archive | Divisible[R] | None:
    """Returns None for a text that is short, or can only be read in order. It moves nothing.

    Raises `InputError` for a Parquet file that is damaged, or lacks a named column.
    """
    if not isinstance(contents, Source):
        return None
    column = job.options.column
    if column is not None and not file.is_member and is_parquet(contents.start(LONGEST_MARK)):
        from .row_groups import RowGroups

        return RowGroups(file.name, contents, column, job)
    may_be_archive = job.options.archives and file.inner is None
    is_long = contents.size > job.resources.chunk_size
    if not (may_be_archive or is_long):
        return None

    kind = format_of(contents.start(TAR_START))
    start = unpacked_start(contents, LONGEST_OPENING if is_long else TAR_START)
    if may_be_archive and (kind == "zip" or is_tar(start)):
        return Archive(is_zip=kind == "zip")
    if not is_long or format_of(start) or (kind and job.options.canonical):
        return None  # it is UTF-16, for one, or no text at all
    opening = read_opening(start, Ending.OPEN, job)
    if opening is None or opening.form is None or opening.ends_input:
        return None
    cuts: Cuts | None = Cuts()
    if kind in COMPRESSIONS:
        from ..files.frames import find_cuts

        cuts = find_cuts(contents, kind)
    return None if cuts is None else DivisibleText(cuts, opening.form, opening.size)
