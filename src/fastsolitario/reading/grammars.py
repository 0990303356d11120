"""How a backend is set to work on a text: where it can start, and what it makes of the deals."""

from __future__ import annotations

import re
from typing import Generic

from ..backend.results import ONE_INPUT, PAST_TITLES, Extent
from ..files.sources import Unread
from ..text.notation import CTRL_Z, LONGEST_DEAL, Bytes, blanked
from .jobs import Job
from .tasks import R
from .tokens import GLANCE

LONGEST_ENDING = 256  # bytes after the last deal of an input that needs no parser

# A suit count is the only number that another number follows, so the end of a deal can be told
# anywhere. The count is optional, which keeps the search from starting again inside comments.
_BOUNDARY = rb"""(?x)
    [OCEBoceb] (?! [ ]\d++[ ]?[OCEB] )  # a suit; and for speed, not one before a plain card
    \W (?: [^\w#] | \#[^\r\n]*+ )*+    # separators, and comments
    (?P<count> \d++ \W++ \d | 0 \W )?  # or a final 0, which a title may follow
"""
_SEPARATOR = re.compile(rb"[\x80-\xff]{1,3}|.", re.DOTALL)


class Grammar(Generic[R]):
    """One form of text: plain deals, the canonical form, or a table. Any thread may use it."""

    longest = LONGEST_DEAL  # the bytes that one deal may take
    takes_unread = False  # whether `scan` is best given a text that is still `Unread`

    def __init__(self, job: Job[R]) -> None:
        self.job = job

    def find_boundary(self, text: Bytes) -> int | None:
        """Guesses where a deal ends, near the start of a text that may begin anywhere."""
        for found in re.compile(_BOUNDARY).finditer(text, 0, LONGEST_DEAL):
            if found["count"]:
                return found.start() + 1
        return None

    def opening(self, text: Bytes | Unread) -> bytes:
        """Returns the first bytes after a deal, as many as `scan` must see to take that deal."""
        separator = _SEPARATOR.match(text[:3])
        return separator[0] if separator else b""

    def scan(self, text: Bytes | Unread) -> tuple[Extent, R]:
        """Returns the extent of the legal deals that the text starts with, and their result.

        It stops at anything else, and does not say why.
        """
        raise NotImplementedError


class DealGrammar(Grammar[R]):
    """Deals in any spelling, each after its suit count."""

    def __init__(self, job: Job[R]) -> None:
        self.job = job
        self.takes_unread = job.task.takes_unread
        self.reach = PAST_TITLES if job.options.concatenated else ONE_INPUT

    def opening(self, text: Bytes | Unread) -> bytes:
        if self.job.options.recovers and (proof := _proof_of_end(text, 0)):
            return proof
        return super().opening(text)

    def scan(self, text: Bytes | Unread) -> tuple[Extent, R]:
        return self.scan_within(text, self.reach)

    def scan_within(self, text: Bytes | Unread, reach: int) -> tuple[Extent, R]:
        """Like `scan`, with a reach that the caller chooses.

        A run that recovers must give no verdict for a deal that turns out to be too long. So it
        leaves the last deal to the parser, unless the text shows that this deal has ended.
        """
        job = self.job
        extent, result = job.task.scan(job.resources.backend, text, reach)
        if job.options.recovers and extent.deals and not _proof_of_end(text, extent.size):
            # A backend takes no deal that has nothing after it.
            return job.task.scan(job.resources.backend, text[: extent.size], reach)
        return extent, result

    def scan_whole(self, text: bytes) -> tuple[R, int] | None:
        """Returns the result and the number of deals, if a short input is just deals and a 0.

        A parser would take as long as a thousand deals do, and hold the GIL meanwhile.
        """
        if len(text) > self.job.resources.chunk_size or b"0" not in text[-LONGEST_ENDING:]:
            return None
        extent, result = self.job.task.scan(self.job.resources.backend, text, self.reach)
        if not extent.deals or extent.comments or extent.titles:
            return None
        ending = text[extent.size :]
        if ending == b"\n0\n" or (len(ending) <= LONGEST_ENDING and _is_just_a_zero(ending)):
            return result, extent.deals
        return None


def _proof_of_end(text: Bytes | Unread, end: int) -> bytes:
    if text[end : end + 1] == b"\n":  # as nearly always
        return b"\n"
    from .overruns import proof_of_end

    return proof_of_end(bytes(text[end : end + GLANCE]))


def _is_just_a_zero(ending: bytes) -> bool:
    return blanked(ending.removesuffix(CTRL_Z)).strip() == b"0"
