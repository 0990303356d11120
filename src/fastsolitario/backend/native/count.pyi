def count_rows(
    table: object,
    maps: bytes,
    draw: int,
    this_pass: object,
    next_pass: object,
    start: int,
    stop: int,
) -> None: ...
def bound_rows(
    table: object, maps: bytes, draw: int, tables: object, step: int, start: int, stop: int
) -> None: ...
