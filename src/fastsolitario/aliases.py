"""Names for the types that annotations share."""

import io
import os
from collections.abc import Callable, Iterable
from typing import IO, TYPE_CHECKING, Any, Protocol, SupportsIndex, TypeVar

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    Buffer = ReadableBuffer
else:
    Buffer = bytes | bytearray | memoryview


class ArrayLike(Protocol):
    def __array__(self) -> Any: ...


T = TypeVar("T")
U = TypeVar("U")
Bytes = bytes | memoryview
Readable = str | bytes | os.PathLike[str] | os.PathLike[bytes] | IO[bytes] | io.IOBase
Card = SupportsIndex | tuple[SupportsIndex, str]
Deal = str | bytes | Iterable[Card]
Column = Iterable[Deal] | ArrayLike  # many deals
Progress = Callable[[int, int], None]  # of the work done and the work in all, or 0 if unknown
