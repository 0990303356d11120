"""Splits the rows of a table with regular expressions."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice

from ...game.cards import USUAL_RANKS
from ...text.cells import LONGEST_ROW, Cell, cell_pattern, row_pattern
from ...text.notation import Bytes, blanked, measure
from ..cells import keep_row
from ..results import Extent, Kept
from .deals import may_hold_deal, read_cell

SHORTEST_DECK = len("1O 2O 3O 4O 5O 6O 7O 10O 11O 12O")

_LINE_END = re.compile(rb"\r\n?|\n")


def split_rows(
    text: Bytes, delimiter: bytes, width: int, column: int, most: int = -1, ranks: int = USUAL_RANKS
) -> tuple[Extent, bytes, bytes]:
    starts = array("q")
    stops = array("q")
    size = 0
    for cells in islice(_rows(text, delimiter), most if most >= 0 else None):
        if column >= len(cells) or len(cells[column][0]) < SHORTEST_DECK:
            break
        if _may_hide_a_deal([bytes(cell[0]) for cell in cells], delimiter, width, column, ranks):
            break
        starts.append(cells[column].start())
        stops.append(cells[column].end())
        size = cells[-1].end()
    return Extent(len(starts), size, *measure(bytes(text[:size]))), bytes(starts), bytes(stops)


def keep_cells(
    text: Bytes,
    delimiter: bytes,
    column: int,
    kept: Sequence[int],
    rows: int,
    guards: bool = True,
    ranks: int = USUAL_RANKS,
) -> Kept:
    copied = []
    for cells in islice(_rows(text, delimiter), rows):
        chosen = [cells[place] if place < len(cells) else None for place in kept]
        copied.append(keep_row(chosen, guards))
    return Kept.concatenate(copied)


def _rows(text: Bytes, delimiter: bytes) -> Iterator[list[Cell]]:
    """Yields the cells of each row that is not blank, up to one that does not end in time."""
    taken = 0
    at = 0
    while line_end := _LINE_END.match(text, at):
        row = row_pattern(delimiter).match(text, line_end.end())
        if not (row and _LINE_END.match(text, row.end())) or row.end() - taken > LONGEST_ROW:
            return
        at = row.end()
        if not delimiter or blanked(bytes(row[0])).strip():
            yield list(_cells(text, delimiter, *row.span()))
            taken = at


def _cells(text: Bytes, delimiter: bytes, at: int, end: int) -> Iterator[Cell]:
    pattern = cell_pattern(delimiter)
    while at <= end and (cell := pattern.match(text, at, end)):
        yield cell
        at = cell.end() + 1


def _may_hide_a_deal(
    cells: list[bytes], delimiter: bytes, width: int, column: int, ranks: int
) -> bool:
    """Whether a stray quote, or a header that is a cell short, may make a deal go unjudged."""
    is_longer = len(cells) > width
    has_broken = False  # whether any cell so far has several lines
    for place, cell in enumerate(cells):
        has_lines = bool(_LINE_END.search(cell))
        has_broken = has_broken or has_lines
        is_suspect = has_broken or (is_longer and place == column + 1)
        if place == column or not is_suspect or not may_hold_deal(cell):
            continue
        if is_longer or (has_lines and (delimiter in cell or not read_cell(cell, ranks))):
            return True
    return False
