"""Judges deals of Solitario, a Spanish patience game: GANA or PIERDE."""

import sys

from .version import __version__

# Stored pickles look for the public classes in modules of these names.
for _name in ("deals", "explaining", "tallies", "verdicts"):
    sys.modules[f"{__name__}.{_name}"] = sys.modules[__name__]

TYPE_CHECKING = False  # not from `typing`, so that the command can handle Ctrl-C before any import
if TYPE_CHECKING:
    from .api.arrays import judge_array, judge_rows
    from .api.deals import Deals
    from .api.games import Game, Stuck, explain
    from .api.generating import generate, simulate
    from .api.judging import (
        iter_deals,
        iter_verdicts,
        judge_file,
        judge_text,
        play,
        read_deals,
        stats,
        validate,
        wins,
    )
    from .api.stats import Stats
    from .api.tables import judge_table
    from .api.verdicts import Verdicts
    from .backend import backends
    from .backend.results import Outcome
    from .counting import longest, odds
    from .errors import InputError, InputWarning
    from .game.piles import Move
    from .game.rules import Rules
else:
    # Each name is imported from its module on first use, so the command loads only what it runs.
    _HOMES = {
        "backends": "backend",
        "longest": "counting",
        "odds": "counting",
        "Deals": "api.deals",
        "InputError": "errors",
        "InputWarning": "errors",
        "Game": "api.games",
        "Move": "game.piles",
        "Stuck": "api.games",
        "explain": "api.games",
        "Rules": "game.rules",
        "generate": "api.generating",
        "simulate": "api.generating",
        "iter_deals": "api.judging",
        "iter_verdicts": "api.judging",
        "judge_file": "api.judging",
        "judge_text": "api.judging",
        "play": "api.judging",
        "read_deals": "api.judging",
        "stats": "api.judging",
        "validate": "api.judging",
        "wins": "api.judging",
        "judge_array": "api.arrays",
        "judge_rows": "api.arrays",
        "judge_table": "api.tables",
        "Stats": "api.stats",
        "Outcome": "backend.results",
        "Verdicts": "api.verdicts",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = __import__(f"{__name__}.{_HOMES[name]}", fromlist=[name])
        value = getattr(home, name)
        globals()[name] = value  # so that the next use does not come here
        return value

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Deals",
    "Game",
    "InputError",
    "InputWarning",
    "Move",
    "Outcome",
    "Rules",
    "Stats",
    "Stuck",
    "Verdicts",
    "__version__",
    "backends",
    "explain",
    "generate",
    "iter_deals",
    "iter_verdicts",
    "judge_array",
    "judge_file",
    "judge_rows",
    "judge_table",
    "judge_text",
    "longest",
    "odds",
    "play",
    "read_deals",
    "simulate",
    "stats",
    "validate",
    "wins",
]
