"""Turns outcomes into typed rows: those of Parquet output, and of `judge_table`."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..backend.results import Outcomes
from ..errors import InputError, MissingExtra
from ..files.inputs import Input
from ..pipeline.events import BadDeal, Event, Faulted, Opened, Result, SetAside, Unreadable
from .records import free_names

try:
    import pyarrow
    from pyarrow import compute, types
except ImportError:
    raise MissingExtra.needed_for("Parquet or Arrow output", "parquet") from None

from ..pipeline.kept_columns import TypedKept, as_columns
from .arrow import nullable_in_pandas, outcome_columns

OWN_COLUMNS = {
    "deal": "int64",
    "won": "bool",
    "suits": "int32",
    "placed": "int32",
    "passes": "int32",
    "error": "string",
}


class Tabulator:
    """Makes a row for each deal of a run whose options are `typed`.

    keep: the names of the kept columns.
    has_bad_deals: whether the run goes on past them, so that `won` and the counts may be null.
    only: the verdict of the deals that get a row, or None for all.
    word: gives what `error` says for a reason.

    schema: that of the rows. Its kept types are those of the first input that is not damaged.
    """

    def __init__(
        self,
        keep: Sequence[str],
        has_bad_deals: bool,
        only: bool | None = None,
        word: Callable[[str], str] = str,
    ) -> None:
        self._keep = keep
        self._has_bad_deals = has_bad_deals
        self._only = only
        self._word = word
        self._types_from: Input | None = None
        self._set_types(None)
        self._number = 1  # of the latest input's next deal
        self._bad: list[BadDeal] = []  # those of its next result

    def tabulate(self, events: Iterable[Event[Outcomes]]) -> Iterator[Event[pyarrow.RecordBatch]]:
        """Yields the events, with rows for outcomes. A kept value that does not fit is damage."""
        damaged = None
        for event in events:
            if damaged and getattr(event, "file", None) is damaged:
                continue
            if isinstance(event, Opened):
                self._begin(event)
                yield event
            elif isinstance(event, SetAside):
                self._bad += event.deals
            elif isinstance(event, Result):
                for own in self._events_for(event.file, event.value):
                    if isinstance(own, Faulted):
                        damaged = own.file
                        self._forget(damaged)
                    yield own
            else:
                if isinstance(event, Faulted | Unreadable):
                    self._forget(event.file)
                yield event

    def as_reader(self, batches: Iterable[pyarrow.RecordBatch]) -> pyarrow.RecordBatchReader:
        """Returns a stream of the rows. The first input must have been opened."""
        return pyarrow.RecordBatchReader.from_batches(self.schema, batches)

    def _begin(self, opened: Opened) -> None:
        self._number = 1
        self._bad = []
        if self._types_from is None:
            self._types_from = opened.file
            self._set_types(opened.kept_types)

    def _forget(self, damaged: Input) -> None:
        """A damaged input adds nothing to the output, not even its types."""
        if self._types_from is damaged:
            self._types_from = None

    def _set_types(self, kinds: Sequence[pyarrow.DataType] | None) -> None:
        self._types = [_plain(kind) for kind in kinds or [pyarrow.string()] * len(self._keep)]
        kept = zip(free_names(list(OWN_COLUMNS), self._keep), self._types, strict=True)
        metadata = {"pandas": nullable_in_pandas()} if self._has_bad_deals else None
        self.schema = pyarrow.schema([*OWN_COLUMNS.items(), *kept, ("file", "string")], metadata)

    def _events_for(self, file: Input, outcomes: Outcomes) -> Iterator[Event[pyarrow.RecordBatch]]:
        """Yields any bad deals and then the rows, as far as the kept values fit their columns."""
        kept, count, fault = self._fit(outcomes)
        first = self._number
        self._number += count
        bad = [deal for deal in self._bad if deal[0] < self._number]
        self._bad = []
        if bad:
            yield SetAside(file, bad)
        if count:
            reasons = {deal - first: self._word(reason) for deal, _, _, reason, _ in bad}
            columns = [
                _numbers(first, count),
                *(own.slice(0, count) for own in outcome_columns(outcomes, reasons, "").values()),
                *(own.slice(0, count) for own in kept),
                _repeated(file.name, count),
            ]
            rows = pyarrow.RecordBatch.from_arrays(columns, schema=self.schema)
            if self._only is not None:
                rows = _chosen(rows, self._only)
            yield Result(file, rows, count - len(bad))
        if fault:
            yield Faulted(file, InputError(fault, file.name))

    def _fit(self, outcomes: Outcomes) -> tuple[list[pyarrow.Array], int, str]:
        """Returns the kept columns in the output's types, the rows that fit, and why no more do."""
        count = len(outcomes)
        if not self._keep:
            return [], count, ""
        cast = _cast if isinstance(outcomes.kept, TypedKept) else _cast_cells
        columns = as_columns(outcomes.kept, len(self._keep))
        fitted = []
        fault = ""
        for name, column, kind in zip(self._keep, columns, self._types, strict=True):
            own = cast(column.slice(0, count), kind)
            if own is None:
                count = _first_misfit(cast, column.slice(0, count), kind)
                own = cast(column.slice(0, count), kind) if count else pyarrow.nulls(0, kind)
                is_not_text = cast is _cast_cells and not _is_text(column.slice(count, 1))
                fault = _misfit(name, kind, self._number + count, is_not_text)
            fitted.append(own)
        return fitted, count, fault


def weigh(rows: pyarrow.RecordBatch) -> int:
    """Returns the bytes that a batch holds."""
    return int(rows.get_total_buffer_size())


def _numbers(first: int, count: int) -> pyarrow.Array:
    """Returns so many numbers from `first` on.

    Here and in `_repeated`, pyarrow is given bytes. Any other value makes it import pandas, if that
    is installed, which takes 40 MiB and as long as a million deals do.
    """
    steps = array("q", [1]) * count
    steps[0] = first
    buffers = [None, pyarrow.py_buffer(steps)]
    return compute.cumulative_sum(pyarrow.Array.from_buffers(pyarrow.int64(), count, buffers))


def _repeated(name: str, count: int) -> pyarrow.Array:
    text = name.encode(errors="backslashreplace")
    buffers = [None, pyarrow.py_buffer(array("i", [0, len(text)])), pyarrow.py_buffer(text)]
    return pyarrow.repeat(pyarrow.Array.from_buffers(pyarrow.string(), 1, buffers)[0], count)


def _plain(kind: pyarrow.DataType) -> pyarrow.DataType:
    """The type that a kept column has in the output."""
    if types.is_dictionary(kind):
        kind = kind.value_type
    if types.is_large_string(kind) or types.is_string_view(kind):
        return pyarrow.string()
    return kind


def _chosen(rows: pyarrow.RecordBatch, won: bool) -> pyarrow.RecordBatch:
    """The rows with that verdict. A bad deal has neither."""
    return rows.filter(compute.equal(rows["won"], won))


def _cast(column: pyarrow.Array, kind: pyarrow.DataType) -> pyarrow.Array | None:
    """Returns the column as that type, or None unless casting it back gives the same values."""
    if column.type == kind:
        return column
    if column.null_count == len(column):
        return pyarrow.nulls(len(column), kind)
    are_times = types.is_temporal(column.type) and types.is_temporal(kind)
    if are_times and _has_zone(column.type) != _has_zone(kind):  # a cast would assume UTC
        return None
    try:
        cast = column.cast(kind)
        if _plain(column.type) == kind:
            return cast
        back = cast.cast(column.type)
    except pyarrow.ArrowException:
        return None
    return cast if _without_nan(back).equals(_without_nan(column)) else None


def _cast_cells(cells: pyarrow.Array, kind: pyarrow.DataType) -> pyarrow.Array | None:
    """Like `_cast`, for cells of CSV. An empty one is an empty text, and null in any other type."""
    if not _is_text(cells):
        return None
    texts = cells.view("string")
    return texts.fill_null("") if types.is_string(kind) else _cast(texts, kind)


def _is_text(cells: pyarrow.Array) -> bool:
    try:
        cells.cast("string")
    except pyarrow.ArrowInvalid:
        return False
    return True


def _has_zone(kind: pyarrow.DataType) -> bool:
    return getattr(kind, "tz", None) is not None


def _without_nan(column: pyarrow.Array) -> pyarrow.Array:
    """NaN is unequal to itself, so it is compared as a null."""
    if types.is_floating(column.type):
        return compute.if_else(compute.is_nan(column), None, column)
    return column


def _first_misfit(
    cast: Callable[[pyarrow.Array, pyarrow.DataType], pyarrow.Array | None],
    column: pyarrow.Array,
    kind: pyarrow.DataType,
) -> int:
    """Returns the index of the first value that cannot be cast."""

    def fails_by(index: int) -> bool:
        return cast(column.slice(0, index + 1), kind) is None

    return bisect_left(range(len(column)), True, key=fails_by)


def _misfit(name: str, kind: pyarrow.DataType, deal: int, is_not_text: bool) -> str:
    where = f"in the kept column {name!r}"
    if is_not_text:
        return f"expected UTF-8 {where}, found other bytes for deal {deal}: save it as UTF-8"
    found = f"found a value for deal {deal} that would not stay the same"
    return f"expected {kind} {where}, as in the first input, {found}: judge this file separately"
