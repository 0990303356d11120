"""JSON and CSV that are safe to show on a terminal, or to open in a spreadsheet."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..errors import printable
from ..text.cells import as_field, guarded

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


def to_json(value: object) -> str:
    """Returns the value as indented JSON, all in ASCII."""
    import json

    return json.dumps(value, indent=2)


def to_csv(kind: type, records: Iterable[DataclassInstance], multiline: bool = False) -> str:
    """Returns a row for each instance of the dataclass `kind`, under a header of its fields."""
    from dataclasses import astuple, fields

    header = tuple(field.name for field in fields(kind))
    lines = []
    for row in [header, *map(astuple, records)]:
        lines.append(",".join(csv_field(value, multiline) for value in row))
    return "\n".join(lines)


def csv_header(own: Sequence[str], kept: Sequence[str], raw: bool, last: str = "") -> bytes:
    """Returns a header line: an output's `own` names, those of `kept` columns, and any `last`."""
    line = ",".join(own).encode()
    for free in free_names(own, kept):
        exact = as_field(free.encode(errors="backslashreplace"))
        line += b"," + (exact if raw else csv_field(free).encode())
    if last:
        line += f",{last}".encode()
    return line + b"\n"


def free_names(own: Sequence[str], kept: Sequence[str]) -> list[str]:
    """Returns what kept columns are called beside an output's `own` columns.

    A name that is taken gets ".1" added, or ".2" and so on. "file" is always taken, so that a
    column has the same name for one input as for several.
    """
    taken = {*own, "file"}
    names = []
    for name in kept:
        free = name
        repeats = 0
        while free in taken:
            repeats += 1
            free = f"{name}.{repeats}"
        taken.add(free)
        names.append(free)
    return names


def csv_field(value: object, multiline: bool = False) -> str:
    """Returns a value as one field of CSV. With `multiline`, line ends are quoted, not escaped."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    text = " ".join(value) if isinstance(value, list) else str(value)
    lines = text.split("\n") if multiline else [text]
    text = "\n".join(map(printable, lines))
    return as_field(guarded(text.encode())).decode()
