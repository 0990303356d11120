"""JSON and CSV that are safe to show on a terminal, or to open in a spreadsheet."""

from collections.abc import Iterable

from ..aliases import Any
from ..errors import printable


def to_json(value: object) -> str:
    import json

    return json.dumps(value, indent=2)


def to_csv(kind: type, records: Iterable[Any], multiline: bool = False) -> str:
    """Instances of a dataclass, under a header of its fields."""
    from dataclasses import astuple, fields

    rows = [tuple(field.name for field in fields(kind)), *map(astuple, records)]
    return "\n".join(",".join(csv_field(value, multiline) for value in row) for row in rows)


def csv_field(value: object, multiline: bool = False) -> str:
    """With `multiline`, line ends are quoted, not escaped."""
    if isinstance(value, list):
        value = " ".join(value)
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).lower()
    text = "\n".join(map(printable, str(value).split("\n") if multiline else [str(value)]))
    if text.lstrip().startswith(("=", "+", "-", "@")):  # a spreadsheet would run it
        text = f"'{text}"
    return '"{}"'.format(text.replace('"', '""')) if set(text) & set('",;\n') else text
