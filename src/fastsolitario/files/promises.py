"""Refuses an output whose name promises a format that it will not have."""

import os

from ..errors import UsageError
from ..text.signatures import SUFFIXES
from .names import is_url, shown_name

# What an output may be, in the words of a message.
VERDICTS = "plain verdicts"
DEALS = "deals as plain text"
CSV = "CSV"
PARQUET = "Parquet"
FOLDER = "a folder"

# The suffixes that suit only some outputs. Plain verdicts are as good as a table of one column.
SUITED = {".in": (DEALS,), ".csv": (CSV, VERDICTS), ".tsv": (VERDICTS,), ".parquet": (PARQUET,)}

# The suffixes of formats that are never written. Those of `SUFFIXES` are the only ones that
# compress, so other spellings of them are here too.
TABLES = ".parq .pq .feather .arrow .ipc .orc .avro .h5 .hdf5 .npy .npz .pkl .pickle .rds"
DATABASES = ".db .sqlite .sqlite3 .duckdb"
DOCUMENTS = ".xlsx .xlsm .xlsb .xls .ods .docx .odt .pdf .png .jpg .jpeg .svg"
MARKUP = ".json .jsonl .ndjson .xml .html .yaml .yml"
ARCHIVES = ".zip .7z .rar .tar .tgz .tbz .tbz2 .txz .tzst"
COMPRESSIONS = ".lz4 .lz .lzma .lzo .br .sz .snappy .z .gzip .bgzf .bz .bzip2 .zstd"
UNWRITTEN = f"{TABLES} {DATABASES} {DOCUMENTS} {MARKUP} {ARCHIVES} {COMPRESSIONS}".split()


def check_name(path: str | None, holds: str) -> None:
    """Raises `UsageError` if an output's name promises anything but what it `holds`.

    holds: `VERDICTS`, `DEALS` or `CSV`, before any compression; or `PARQUET` or `FOLDER`.
    """
    if path is None or os.path.isdir(path):
        return
    check_local(path)
    stem, suffix = os.path.splitext(path.lower())
    if suffix in SUFFIXES and holds != FOLDER:
        suffix = os.path.splitext(stem)[1]
    is_unsuited = suffix in SUITED and holds not in SUITED[suffix]
    if is_unsuited or suffix in UNWRITTEN or suffix in SUFFIXES:
        reason = f"the name promises {suffix}, but the output is {holds}"
        raise UsageError(f"{path}: {reason}; give the output another name")


def check_local(path: str) -> None:
    """Raises `UsageError` if an output is named by a URL, which would be taken for a path."""
    if is_url(path):
        raise UsageError(f"{shown_name(path)}: expected a path for the output, found a URL")
