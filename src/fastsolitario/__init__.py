"""Judges deals of Solitario, a Spanish patience game: GANA or PIERDE."""

from .version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .backend import backends
    from .counting import odds
    from .deals import Deals
    from .errors import InputError, InputWarning
    from .explaining import Game, explain
    from .generating.seeded import generate
    from .judging.arrays import judge_array, wins
    from .judging.files import iter_verdicts, judge_file, judge_text, read_deals
    from .verdicts import Verdicts
else:
    # Imported on first use, so that the command loads only what it runs.
    _HOMES = {
        "backend": ("backends",),
        "counting": ("odds",),
        "deals": ("Deals",),
        "errors": ("InputError", "InputWarning"),
        "explaining": ("Game", "explain"),
        "generating.seeded": ("generate",),
        "judging.arrays": ("judge_array", "wins"),
        "judging.files": ("iter_verdicts", "judge_file", "judge_text", "read_deals"),
        "verdicts": ("Verdicts",),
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
    "Verdicts",
    "__version__",
    "backends",
    "explain",
    "generate",
    "iter_verdicts",
    "judge_array",
    "judge_file",
    "judge_text",
    "odds",
    "read_deals",
    "wins",
]
