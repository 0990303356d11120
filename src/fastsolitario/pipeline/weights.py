"""Weighs what threads have found, so that only so much of it waits for the caller."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .events import Result, SetAside
from .forms import BadRows, Judged
from .seams import Head, Tail
from .tasks import KEPT_WEIGHT, R, Task

if TYPE_CHECKING:
    from .events import Event
    from .seams import InPart

ITEM_WEIGHT = 1024  # bytes, for anything at all
FAULT_WEIGHT = 320  # and for each bad deal


def weigh(task: Task[R], item: Event[R] | InPart[R]) -> int:
    """Returns roughly the bytes of memory that an event or a finding takes."""
    size = 0
    if isinstance(item, Judged):
        size = task.weigh(item.result) + _weigh_faults(fault.kept for fault in item.scan.faults)
    elif isinstance(item, Result):
        size = task.weigh(item.value)
    elif isinstance(item, SetAside):
        size = _weigh_faults(kept for *_, kept in item.deals)
    elif isinstance(item, BadRows):
        size = _weigh_faults(item.kept)
    elif isinstance(item, Head | Tail):
        size = len(item.text)
    return ITEM_WEIGHT + size


def _weigh_faults(kept: Iterable[bytes]) -> int:
    """Returns the weight of some bad deals, given the kept cells of each."""
    return sum(FAULT_WEIGHT + KEPT_WEIGHT * len(cells) for cells in kept)
