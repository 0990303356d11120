"""JSON and CSV that are safe to show on a terminal, or to open in a spreadsheet."""

from ..errors import printable


def to_json(value: object) -> str:
    import json

    return json.dumps(value, indent=2)


def csv_field(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).lower()
    text = printable(str(value))
    if text.lstrip().startswith(("=", "+", "-", "@")):  # a spreadsheet would run it
        text = f"'{text}"
    return '"{}"'.format(text.replace('"', '""')) if set(text) & set('",;') else text
