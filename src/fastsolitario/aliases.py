"""Names for annotations that cost nothing to import.

`typing` would add a sixth to the judge's start-up. So type checkers see the real names, and a
running program gets stand-ins, which are enough for `typing.get_type_hints`.
"""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence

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

    class ArrowStream(Protocol):
        def __arrow_c_stream__(self) -> Any: ...

else:
    Any = ArrayLike = ArrowStream = SupportsIndex = T = U = object
    Buffer = bytes | bytearray | memoryview
    BinaryFile = io.IOBase


Bytes = bytes | memoryview
Readable = str | bytes | os.PathLike[str] | os.PathLike[bytes] | BinaryFile
Sources = Readable | Sequence[Readable] | Iterator[Readable]
Card = SupportsIndex | tuple[SupportsIndex, str]
Deal = str | bytes | Iterable[Card]
Column = Iterable[Deal] | ArrayLike | ArrowStream  # many deals
Progress = Callable[[int, int], None]  # of the work done and the work in all, or 0 if unknown
