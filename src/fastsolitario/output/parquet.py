"""Writes typed rows as a Parquet file, with pyarrow."""

import io
from collections.abc import Callable, Iterable, Iterator

import pyarrow
from pyarrow.parquet import ParquetWriter

from ..files.outputs import Output

GROUP_ROWS = 1 << 17
GROUP_SIZE = 1 << 24  # bytes in memory, at which a row group ends sooner
BATCH_WEIGHT = 1 << 12  # bytes that a batch takes however short it is
REPETITIVE = ["suits", "placed", "passes", "error", "file"]  # which a dictionary makes smaller


def write_parquet(
    batches: Iterable[pyarrow.RecordBatch], output: Output, schema: Callable[[], pyarrow.Schema]
) -> None:
    """Writes the rows. After an error the file gets no footer, so that nobody takes it for whole.

    schema: is not called until the first rows have come, or the last.
    """
    groups = _row_groups(batches)
    group = next(groups, None)
    sink = _Sink(output)
    with ParquetWriter(sink, schema(), use_dictionary=REPETITIVE) as writer:
        try:
            while group is not None:
                writer.write_table(group)
                del group  # before the next takes its place in memory
                group = next(groups, None)
        except BaseException:
            sink.is_shut = True
            raise


def _row_groups(batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.Table]:
    """Yields `GROUP_ROWS` rows at a time, however they came."""
    held: list[pyarrow.RecordBatch] = []
    rows = size = 0
    for batch in batches:
        start = 0
        while start < len(batch):
            held.append(batch.slice(start, GROUP_ROWS - rows))
            start += len(held[-1])
            rows += len(held[-1])
            size += BATCH_WEIGHT + held[-1].nbytes
            if rows == GROUP_ROWS or size >= GROUP_SIZE:
                yield _take_all(held)
                rows = size = 0
    if held:
        yield _take_all(held)


def _take_all(held: list[pyarrow.RecordBatch]) -> pyarrow.Table:
    """Empties the list into a table of one chunk, since pages would end where chunks do."""
    table = pyarrow.Table.from_batches(held).combine_chunks()
    held.clear()
    return table


class _Sink(io.RawIOBase):
    """An output as pyarrow's own file. Once it `is_shut`, nothing more gets through."""

    def __init__(self, output: Output) -> None:
        self.is_shut = False
        self._output = output

    def writable(self) -> bool:
        return True

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        if not self.is_shut:
            self._output.put(bytes(data))
        return len(data)
