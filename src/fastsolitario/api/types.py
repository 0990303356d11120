"""The types that the public functions take."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol, SupportsIndex

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer
    from distributed import Client

    Buffer = ReadableBuffer
    DaskClient = Client
else:  # enough for `typing.get_type_hints`, without Dask
    Buffer = bytes | bytearray | memoryview
    DaskClient = object


class ArrayLike(Protocol):
    """Anything that NumPy can take as an array."""

    def __array__(self) -> object: ...


class ArrowStream(Protocol):
    """Anything that gives batches in Arrow's layout."""

    def __arrow_c_stream__(self) -> object: ...


Card = SupportsIndex | str | tuple[SupportsIndex, str]
Deal = str | bytes | Iterable[Card]
Column = Iterable[Deal] | ArrayLike | ArrowStream  # many deals
