"""Judges deals of Solitario, a Spanish patience game: GANA or PIERDE."""

from .arrays import judge_array, wins
from .backend import backends
from .deals import Deals
from .errors import InputError, InputWarning
from .judging import iter_verdicts, judge_file, judge_text, read_deals
from .verdicts import Verdicts
from .version import __version__

__all__ = [
    "Deals",
    "InputError",
    "InputWarning",
    "Verdicts",
    "__version__",
    "backends",
    "iter_verdicts",
    "judge_array",
    "judge_file",
    "judge_text",
    "read_deals",
    "wins",
]
