"""Reads some columns of a Parquet file with pyarrow, a few rows at a time, and on any thread."""

# pyarrow has no type annotations.
# mypy: allow-any-unimported

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ..errors import MissingExtra
from ..text.gaps import Damage
from .parts import Cuts, Part
from .sources import Meter, Source, Window

try:
    import pyarrow
    from pyarrow.parquet import FileMetaData, ParquetFile
except ImportError:
    raise MissingExtra.needed_for("Parquet", "parquet") from None

MOST_ROWS = 1 << 13  # in a batch
BATCH_SIZE = 1 << 22  # bytes, which make a batch of long rows shorter
# Bytes of a column that are read at a time, and not its whole row group.
BUFFER_SIZE = 1 << 18
REMOTE_BUFFER_SIZE = 1 << 22  # since each read may be a request


class Groups(Part):
    """Some row groups. Its range is their share of the file's size, and not where they lie."""

    def __init__(self, start: int, stop: int, indices: range) -> None:
        super().__init__(start, stop)
        self.indices = indices


class Footer(Cuts):
    """What a Parquet file says of itself: its `schema`, and the row groups between which it is cut.

    Raises `Damage` if the file is cut short or corrupt.
    """

    compression = "Parquet"

    def __init__(self, source: Source) -> None:
        with _opened(source, None, "its footer") as file:
            self._metadata = file.metadata
            self.schema = file.schema_arrow
            groups = map(self._metadata.row_group, range(self._metadata.num_row_groups))
            self._rows: list[int] = [group.num_rows for group in groups]
        self._all_rows: int = self._metadata.num_rows
        if sum(self._rows) != self._all_rows or min(self._rows, default=0) < 0:
            raise _corrupt("its footer", "the counts of rows disagree")

    def parts(self, source: Source, wanted: Callable[[], int]) -> Iterator[Groups]:
        first = start = rows = 0
        for after, own_rows in enumerate(self._rows, 1):
            rows += own_rows
            stop = self._share(source, rows)
            if stop - start >= wanted() or after == len(self._rows):
                yield Groups(start, stop, range(first, after))
                first = after
                start = stop

    def batches(
        self, source: Source, part: Groups, columns: Sequence[str]
    ) -> Iterator[pyarrow.RecordBatch]:
        """Yields the named columns of the part's rows, and moves the source's meter.

        Raises `Damage` where they are corrupt.
        """
        for index in part.indices:
            where = f"row group {index + 1}"
            left = self._rows[index]
            if not left:
                continue
            with _opened(source, self._metadata, where) as file:
                size = self._batch_rows(index, columns)
                for batch in file.iter_batches(size, [index], columns, use_threads=False):
                    left -= len(batch)
                    source.meter.done += self._share(source, len(batch))
                    yield batch
            if self._rows[index] > MOST_ROWS:  # its pages may have been large, as DuckDB's are
                pyarrow.default_memory_pool().release_unused()
            if left:
                raise _corrupt(where, f"it should have {self._rows[index]:,} rows")

    def _share(self, source: Source, rows: int) -> int:
        """The bytes of the file that so many of its rows stand for."""
        return source.size * rows // max(self._all_rows, 1)

    def _batch_rows(self, index: int, columns: Sequence[str]) -> int:
        group = self._metadata.row_group(index)
        if group.total_byte_size * MOST_ROWS <= BATCH_SIZE * self._rows[index]:
            return MOST_ROWS
        prefixes = tuple(f"{name}." for name in columns)  # a nested column has several chunks
        size: int = sum(
            chunk.total_uncompressed_size
            for chunk in map(group.column, range(group.num_columns))
            if f"{chunk.path_in_schema}.".startswith(prefixes)
        )
        return min(BATCH_SIZE * self._rows[index] // max(size, 1) + 1, MOST_ROWS)


class _Handle(Window):
    """A source as pyarrow's own file. It notes a `failure` to read, which is no fault of the data.

    pyarrow raises `OSError` for both.
    """

    def __init__(self, source: Source) -> None:
        super().__init__(source, 0, source.size)
        self.meter = Meter()  # progress goes by rows, since most columns may never be read
        self.failure: OSError | None = None

    def readable(self) -> bool:
        return True

    def read_at(self, offset: int, size: int) -> bytes:
        try:
            return super().read_at(offset, size)
        except OSError as error:
            self.failure = error
            raise


@contextmanager
def _opened(source: Source, metadata: FileMetaData | None, where: str) -> Iterator[ParquetFile]:
    """Gives a reader that uses no thread of its own. Its errors become `Damage` to `where`."""
    handle = _Handle(source)
    try:
        yield ParquetFile(
            handle,
            metadata=metadata,
            buffer_size=REMOTE_BUFFER_SIZE if source.descriptor is None else BUFFER_SIZE,
            pre_buffer=False,
            page_checksum_verification=True,
        )
    except MemoryError:
        raise
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        if handle.failure:
            raise handle.failure from None
        raise _corrupt(where, " ".join(str(error).split()).rstrip(".")) from None


def _corrupt(where: str, cause: str) -> Damage:
    found = f"found that {where} cannot be read ({cause})"
    return Damage(0, f"expected a whole Parquet file, {found}: copy it or write it again")
