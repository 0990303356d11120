"""Judges a Parquet file. Its parts are row groups, so they have no seams, and it has no lines."""

# pyarrow has no type annotations.
# mypy: allow-any-unimported

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from ..backend.blocks import Cells
from ..backend.results import BAD, Decks, Outcomes, Scan
from ..errors import InputError
from ..files.inputs import Input
from ..files.parquet import Footer, Groups
from ..files.parts import Part
from ..files.sources import Source
from ..intake.arrow_columns import from_column, has_empty_cell
from ..intake.batches import MISSING, Batch
from ..text.gaps import Damage
from ..text.headers import ColumnNames
from ..text.places import Extent
from .events import with_ends
from .forms import DAMAGE, BadRows, Judged, Note
from .jobs import Job
from .numbering import Numbering
from .seams import Divisible
from .tasks import R

if TYPE_CHECKING:
    from pyarrow import RecordBatch, Schema

    from .events import Event
    from .forms import Finding
    from .seams import InPart, JudgedPart


class RowGroups(Divisible[R]):
    """A Parquet file with deals in `column`. Raises `InputError` if it is not that, or not whole.

    name: what an error calls the file.
    """

    cuts: Footer

    def __init__(self, name: str, source: Source, column: str, job: Job[R]) -> None:
        self._job = job
        try:
            self.cuts = Footer(source)
            schema = self.cuts.schema
            columns = ColumnNames(schema.names)
            self._column = columns.names[columns.place_of(column)]
            self._kept = [columns.names[columns.place_of(kept)] for kept in job.options.keep]
            _check_types(schema, self._column, () if job.options.typed else self._kept)
        except Damage as damage:
            source.check()
            raise InputError(damage.reason, name) from None

    def take_job(self, job: Job[R]) -> None:
        self._job = job

    def judge(self, source: Source, part: Part) -> Iterator[Finding[R]]:
        import pyarrow

        assert isinstance(part, Groups)
        columns = list(dict.fromkeys([self._column, *self._kept]))
        try:
            for rows in self.cuts.batches(source, part, columns):
                deals = pyarrow.chunked_array([rows[self._column]])
                kept = rows.select(self._kept)
                for batch in from_column(deals, len(deals)):
                    yield from self._judge_batch(batch, kept.slice(0, len(batch)))
                    kept = kept.slice(len(batch))
        except Damage as damage:
            yield Note(DAMAGE, damage.reason, Extent())

    def _judge_batch(self, batch: Batch, kept: RecordBatch) -> Iterator[Finding[R]]:
        job = self._job
        block = batch.pack(job.resources.backend, job.task.rules)
        scan, result = job.run(block)
        reasons = self._reasons(batch) if scan.faults or _has_empty_row(block) else {}
        deals = len(batch)
        if reasons and not job.options.goes_on:  # only the deals before the first bad one count
            deals = min(reasons)
            _, result = job.run(block.part(0, deals))
            kept = kept.slice(0, deals)
        if self._kept and isinstance(result, Outcomes):
            from .kept_columns import as_kept

            result.kept = as_kept(kept, job.options)
        if reasons and job.options.goes_on:
            yield BadRows(list(reasons), list(reasons.values()), self._cells(kept, list(reasons)))
        yield Judged(Scan(Extent(deals)), result)
        if deals < len(batch):
            yield BadRows([0], [reasons[deals]], [b""])

    def _reasons(self, batch: Batch) -> dict[int, str]:
        """Returns why each bad row is bad, by its index, and in order."""
        outcomes, reasons = batch.judge(self._job.resources.backend, self._job.task.rules)
        in_order = {}
        index = -1
        while (index := outcomes.won.find(BAD, index + 1)) >= 0:
            in_order[index] = reasons.get(index, MISSING)
        return in_order

    def _cells(self, kept: RecordBatch, indices: list[int]) -> list[bytes]:
        """Returns the kept cells of some rows, for the file of rejects."""
        if not self._kept:
            return [b""] * len(indices)
        from .kept_columns import cells_of_rows

        return cells_of_rows(kept, indices, guards=not self._job.options.raw)

    def join(
        self, file: Input, source: Source, worked: Iterator[JudgedPart[R]]
    ) -> Iterator[Event[R]]:
        findings = chain.from_iterable(self._found_in(*one) for one in worked)
        numbering: Numbering[R] = Numbering(file, self._job.options, None)
        types = [self.cuts.schema.field(name).type for name in self._kept]
        return with_ends(file, source, numbering.events(findings), types)

    def _found_in(
        self, source: Source, part: Part, found: Iterable[InPart[R]]
    ) -> Iterator[Finding[R]]:
        """A worker that fails to read gives nothing. To read the part again shows why."""
        is_empty = True
        for item in found:
            assert isinstance(item, Judged | BadRows | Note)
            is_empty = False
            yield item
        if is_empty:
            yield from self.judge(source, part)


def _check_types(schema: Schema, column: str, to_spell: Sequence[str]) -> None:
    """Raises `Damage` unless the column can hold deals, and the others can be written as CSV."""
    from pyarrow import types

    kind = schema.field(column).type
    if types.is_primitive(kind) and not types.is_null(kind):
        wanted = f"texts or lists of cards in the column {column!r}"
        raise Damage(0, f"expected {wanted}, found {kind}: name the column of deals")
    for name in to_spell:
        from .kept_columns import has_text

        kind = schema.field(name).type
        if not has_text(kind):
            reason = f"expected values that CSV can hold in the kept column {name!r}, found {kind}"
            raise Damage(0, f"{reason}: write the output to NAME.parquet")


def _has_empty_row(block: Cells | Decks) -> bool:
    """Whether a row is null, or has no deck's size. A backend lists no fault for those."""
    if isinstance(block, Cells):
        return has_empty_cell(block)
    return 0 in block.suits
