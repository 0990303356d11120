"""Judges deals of Solitario, a Spanish patience game: GANA or PIERDE."""

from .version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .backend import backends
    from .counting import longest, odds
    from .deals import Deals
    from .errors import InputError, InputWarning
    from .explaining import Game, explain
    from .game.rules import Rules
    from .generating.seeded import generate, simulate
    from .judging import (
        iter_deals,
        iter_verdicts,
        judge_array,
        judge_file,
        judge_text,
        play,
        read_deals,
        stats,
        validate,
        wins,
    )
    from .tallies import Stats
    from .verdicts import Outcome, Verdicts
else:
    # Imported on first use, so that the command loads only what it runs.
    _HOMES = {
        "backend": ("backends",),
        "counting": ("longest", "odds"),
        "deals": ("Deals",),
        "errors": ("InputError", "InputWarning"),
        "explaining": ("Game", "explain"),
        "game.rules": ("Rules",),
        "generating.seeded": ("generate", "simulate"),
        "judging": (
            *("iter_deals", "iter_verdicts", "judge_array", "judge_file", "judge_text"),
            *("play", "read_deals", "stats", "validate", "wins"),
        ),
        "tallies": ("Stats",),
        "verdicts": ("Outcome", "Verdicts"),
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(__import__(f"{__name__}.{home}", fromlist=names), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Deals",
    "Game",
    "InputError",
    "InputWarning",
    "Outcome",
    "Rules",
    "Stats",
    "Verdicts",
    "__version__",
    "backends",
    "explain",
    "generate",
    "iter_deals",
    "iter_verdicts",
    "judge_array",
    "judge_file",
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
