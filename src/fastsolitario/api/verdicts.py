"""The outcome of many deals, a byte each."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from ..backend.results import Outcomes
from ..text.notation import spell_verdicts

if TYPE_CHECKING:
    import numpy
    from numpy.typing import DTypeLike, NDArray

DETAILS = ("suits", "placed", "passes")  # in the order in which `Verdicts` takes them


class Verdicts(Sequence[bool]):
    """A read-only sequence of `bool`: True for each deal that wins.

    With `details=True`, `suits`, `placed` and `passes` are read-only NumPy arrays of `int32`.
    """

    __module__ = "fastsolitario"  # where pickles look for it
    __slots__ = ("_arrays", "_details", "_won")

    def __init__(self, won: bytes = b"", *details: bytes) -> None:
        self._won = won
        self._details = details
        self._arrays: dict[str, NDArray[numpy.int32]] = {}  # the details that have been asked for

    @property
    def wins(self) -> int:
        """How many of the deals win."""
        return self._won.count(1)

    @property
    def suits(self) -> NDArray[numpy.int32]:
        """Each deal's suit count. Needs `details=True`."""
        return self._detail("suits")

    @property
    def placed(self) -> NDArray[numpy.int32]:
        """How many cards each game ends with on the foundations. Needs `details=True`."""
        return self._detail("placed")

    @property
    def passes(self) -> NDArray[numpy.int32]:
        """How many passes each game begins. Needs `details=True`."""
        return self._detail("passes")

    def _detail(self, name: str) -> NDArray[numpy.int32]:
        if not self._details:
            raise AttributeError("suits, placed and passes are kept only with details=True")
        if name not in self._arrays:
            import numpy

            array = numpy.frombuffer(self._details_by_name()[name], "uint8").astype(numpy.int32)
            array.flags.writeable = False
            self._arrays[name] = array
        return self._arrays[name]

    def to_text(self) -> str:
        """Returns a `GANA` or `PIERDE` line for each deal."""
        return spell_verdicts(self._won).decode()

    def to_dict(self) -> dict[str, list[int]]:
        """Returns the columns `won` and, if kept, `suits`, `placed` and `passes`, for a frame."""
        columns: dict[str, list[int]] = {"won": list(self)}
        for name, column in self._details_by_name().items():
            columns[name] = list(column)
        return columns

    def to_arrow(self) -> Any:
        """Returns a `pyarrow.Table` with the columns of `to_dict()`. The details are `int32`."""
        from ..output.arrow import as_table

        return as_table({"won": self._won, **self._details_by_name()})

    def _details_by_name(self) -> dict[str, bytes]:
        return dict(zip(DETAILS, self._details, strict=False))  # there may be none

    def __len__(self) -> int:
        return len(self._won)

    @overload
    def __getitem__(self, index: SupportsIndex) -> bool: ...
    @overload
    def __getitem__(self, index: slice) -> Verdicts: ...
    def __getitem__(self, index: SupportsIndex | slice) -> bool | Verdicts:
        if isinstance(index, slice):
            return Verdicts(self._won[index], *(column[index] for column in self._details))
        return bool(self._won[as_position(index)])

    def __iter__(self) -> Iterator[bool]:
        return map(bool, self._won)

    def __eq__(self, other: object) -> bool:
        return self._won == other._won if isinstance(other, Verdicts) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._won)

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[numpy.generic]:
        return as_array(self._won, "bool", dtype, copy)

    def __reduce__(self) -> tuple[type[Verdicts], tuple[bytes, ...]]:
        return Verdicts, (self._won, *self._details)

    def __repr__(self) -> str:
        return f"<Verdicts: {self.wins:,} of {len(self):,} won>"


def is_bool(value: object) -> bool:
    """Whether a value is a boolean of Python or of NumPy, which need not be imported to tell."""
    return type(value).__name__ in ("bool", "bool_")


def as_position(index: SupportsIndex) -> int:
    """Returns an index as an `int`. Raises `TypeError` for a boolean, which is no position."""
    if is_bool(index):
        raise TypeError(f"expected an integer as an index, found the bool {index}")
    return operator.index(index)


def as_verdicts(outcomes: Outcomes, details: bool) -> Verdicts:
    """Returns a backend's outcomes in their public form, with or without their details."""
    if details:
        return Verdicts(outcomes.won, outcomes.suits, outcomes.placed, outcomes.passes)
    return Verdicts(outcomes.won)


def as_array(
    data: bytes, kind: str, dtype: DTypeLike | None, copy: bool | None
) -> NDArray[numpy.generic]:
    """Returns an array for `__array__`: a view of the bytes, unless a copy is asked for or needed.

    kind: the NumPy type that the bytes hold.
    dtype, copy: what NumPy asks for.
    """
    import numpy

    view = numpy.frombuffer(data, kind)
    if dtype is None:
        dtype = kind
    if copy is False and view.dtype != dtype:
        raise ValueError(f"the values are held as {kind}, so {numpy.dtype(dtype)} needs a copy")
    return view.astype(dtype, copy=bool(copy))
