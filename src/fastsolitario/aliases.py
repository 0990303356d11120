"""Names for annotations that cost nothing to import.

`typing` would add a sixth to the judge's start-up. So type checkers see the real names, and a
running program gets stand-ins, which are enough for `typing.get_type_hints`.
"""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as Any
    from typing import Generic as Generic
    from typing import Protocol as Protocol
    from typing import SupportsIndex as SupportsIndex
    from typing import TypeVar
    from typing import assert_never as assert_never

    from _typeshed import ReadableBuffer
    from distributed import Client

    T = TypeVar("T")
    U = TypeVar("U")
    R = TypeVar("R")  # the result of a task
    Buffer = ReadableBuffer
    DaskClient = Client

    class BinaryFile(Protocol):
        def read(self, size: int, /) -> bytes | None: ...
        def seek(self, offset: int, whence: int = ..., /) -> int: ...
        def tell(self) -> int: ...
        def fileno(self) -> int: ...

    class ArrayLike(Protocol):
        def __array__(self) -> object: ...

    class ArrowStream(Protocol):
        def __arrow_c_stream__(self) -> object: ...

else:
    Any = ArrayLike = ArrowStream = DaskClient = Protocol = SupportsIndex = T = U = R = object
    Buffer = bytes | bytearray | memoryview
    BinaryFile = io.IOBase

    class Generic:
        __slots__ = ()

        def __class_getitem__(cls, _):
            return cls

    def assert_never(value):
        raise AssertionError(f"no case handles {value!r}")


Bytes = bytes | memoryview
Readable = str | bytes | os.PathLike[str] | os.PathLike[bytes] | BinaryFile
Readables = Readable | Sequence[Readable] | Iterator[Readable]
Card = SupportsIndex | str | tuple[SupportsIndex, str]
Deal = str | bytes | Iterable[Card]
Column = Iterable[Deal] | ArrayLike | ArrowStream  # many deals
Progress = Callable[[int, int], None]  # of the work done and the work in all, or 0 if unknown
