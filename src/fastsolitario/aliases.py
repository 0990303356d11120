"""Names for annotations that cost nothing to import.

`typing` would add a sixth to the judge's start-up. So type checkers see the real names, and a
running program gets stand-ins, which are enough for `typing.get_type_hints`.
"""

import io
import os
from collections.abc import Callable, Iterable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Protocol, TypeVar
    from typing import Any as Any
    from typing import SupportsIndex as SupportsIndex

    from _typeshed import ReadableBuffer

    T = TypeVar("T")
    U = TypeVar("U")
    Buffer = ReadableBuffer
    BinaryFile = IO[bytes] | io.IOBase

    class ArrayLike(Protocol):
        def __array__(self) -> Any: ...

else:
    Any = ArrayLike = SupportsIndex = T = U = object
    Buffer = bytes | bytearray | memoryview
    BinaryFile = io.IOBase


Bytes = bytes | memoryview
Readable = str | bytes | os.PathLike[str] | os.PathLike[bytes] | BinaryFile
Card = SupportsIndex | tuple[SupportsIndex, str]
Deal = str | bytes | Iterable[Card]
Column = Iterable[Deal] | ArrayLike  # many deals
Progress = Callable[[int, int], None]  # of the work done and the work in all, or 0 if unknown
