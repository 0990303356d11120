"""Verdicts and deals in Arrow's layout, with no Python object for each."""

from typing import Any

import pyarrow
from pyarrow import compute

from ..aliases import Bytes
from ..backend import load
from ..backend.results import Decks
from ..game.cards import SUIT_COUNTS
from ..game.notation import spell_deal

BATCH = 1 << 12  # deals, whose text stays in the cache
LARGE = 1 << 31  # bytes, from which offsets need 64 bits


def as_table(columns: dict[str, bytes]) -> Any:
    arrays = {name: _as_array(column) for name, column in columns.items()}
    return pyarrow.table(arrays | {"won": arrays["won"].cast("bool")})


def as_lists(decks: Decks) -> Any:
    is_large = len(decks.cards) >= LARGE
    offsets = _offsets(decks.suits, decks.ranks, 0, "int64" if is_large else "int32")
    kind = pyarrow.LargeListArray if is_large else pyarrow.ListArray
    return kind.from_arrays(offsets, _as_array(decks.cards))


def as_texts(decks: Decks) -> Any:
    """Each deck's line of the canonical form."""
    suit, parts = len(spell_deal(bytes(range(decks.ranks)), decks.ranks)) - 2, []
    for part in decks.batches(BATCH):
        text, offsets = load().spell_deals(part), _offsets(part.suits, suit, 2, "int32")
        buffers = [None, offsets.buffers()[1], pyarrow.py_buffer(text)]
        deals = pyarrow.Array.from_buffers(pyarrow.binary(), len(part), buffers)
        parts.append(compute.binary_slice(deals, 2, -1).view("string"))
    kind = "large_string" if sum(part.nbytes for part in parts) >= LARGE else "string"
    return pyarrow.chunked_array(parts, "string").cast(kind).combine_chunks()


def _offsets(suits: bytes, each_suit: int, each_deal: int, kind: str) -> Any:
    sizes = bytes(each_deal + each_suit * count for count in SUIT_COUNTS)
    steps = b"\0" + suits.translate(bytes.maketrans(bytes(SUIT_COUNTS), sizes))
    return compute.cumulative_sum(_as_array(steps).cast(kind))


def _as_array(data: Bytes) -> Any:
    return pyarrow.Array.from_buffers(pyarrow.uint8(), len(data), [None, pyarrow.py_buffer(data)])
