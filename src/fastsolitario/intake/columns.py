"""Tells what holds a program's column of deals, and chooses how to take it in."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..backend.results import Decks
from . import arrow_columns
from .batches import WHAT_TO_PASS, Batch, Packed
from .data_frames import Frame, is_frame
from .sequences import from_array, from_rows
from .values import in_order

_ARRAY_METHODS = ("__array__", "__arrow_c_array__", "__arrow_c_stream__")
_LAZY_METHODS = ("collect", "compute", "scanner")  # of Polars and Spark, Dask, and Arrow's datasets


def as_batches(decks: object, size: int) -> Iterator[Batch]:
    """Returns anything that `judge_array` takes, as batches of about `size` deals.

    Raises `TypeError`, at once or on the way, for what cannot hold deals.
    """
    if isinstance(decks, list | tuple):
        if decks and is_frame(decks[0]):
            return _from_frames(decks, size)
        return from_rows(decks, size)
    if isinstance(decks, Decks):
        return map(Packed, decks.batches(size))
    if isinstance(decks, str | bytes | bytearray) and decks:
        raise TypeError("expected many deals, found one text: see judge_text, or wins")
    if any(hasattr(type(decks), method) for method in _LAZY_METHODS):
        raise TypeError(f"expected deals, found a lazy {type(decks).__name__}: pass its results")
    if is_frame(decks):
        frame = Frame(decks)
        if frame.is_one_column_of_deals():
            return as_batches(frame.columns[0], size)
        return frame.batches(size)
    if not any(hasattr(decks, method) for method in _ARRAY_METHODS):
        return _from_iterable(decks, size)

    stream = arrow_columns.as_stream(decks)
    if stream is not None:
        return _from_iterable(stream, size)
    column = arrow_columns.as_column(decks)
    if column is not None:
        return arrow_columns.from_column(column, size)
    return from_array(decks, size)


def _from_iterable(given: object, size: int) -> Iterator[Batch]:
    """Returns the batches of an iterable of deals, or of frames. Its first item tells which."""
    if not (isinstance(given, Iterable) or hasattr(given, "__getitem__")):
        raise TypeError(f"expected many deals, found {type(given).__name__}: {WHAT_TO_PASS}")
    rest = iter(in_order(given))
    first = list(islice(rest, 1))
    items = chain(first, rest)
    if first and is_frame(first[0]):
        return _from_frames(items, size)
    return from_rows(items, size)


def _from_frames(frames: Iterable[object], size: int) -> Iterator[Batch]:
    for frame in frames:
        yield from as_batches(frame, size)
