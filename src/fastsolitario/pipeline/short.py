"""The shortcut for an input that is short and clean, as those of a folder of thousands are."""

from ..backend.blocks import Text
from ..backend.results import Scan
from ..text.notation import CTRL_Z, blanked
from ..text.places import Ending
from .jobs import Job
from .tasks import R

LONGEST_ENDING = 256  # bytes after the last deal


def judge_short(text: bytes, job: Job[R]) -> tuple[Scan, R] | None:
    """Judges a whole input in one call, if it is short, and just legal deals and a 0.

    The general way would take as long as a thousand deals do, and hold the GIL meanwhile.
    """
    options = job.options
    if options.column is not None or options.canonical or len(text) > job.resources.chunk_size:
        return None
    if b"0" not in text[-LONGEST_ENDING:]:
        return None
    scan, result = job.run(Text(text, Ending.END))
    ending = text[scan.extent.size : scan.extent.size + LONGEST_ENDING + 1]
    if not scan.extent.deals or len(ending) > LONGEST_ENDING:
        return None
    if ending == b"\n0\n" or blanked(ending.removesuffix(CTRL_Z)).strip() == b"0":
        return scan, result
    return None
