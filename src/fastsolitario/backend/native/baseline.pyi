from ...game.rules import Rules
from ...text.notation import Bytes
from ..interface import InFile
from ..results import Decks, Extent, Outcomes
from .scalar import *  # noqa: F403

instructions: str
chunk_size: int

def judge(
    text: Bytes | InFile, details: bool, rules: Rules | None = None, reach: int = 0
) -> tuple[Extent, Outcomes]: ...
def read(text: Bytes, rules: Rules | None = None, reach: int = 0) -> tuple[Extent, Decks]: ...
def judge_cells(
    text: Bytes, starts: Bytes, stops: Bytes, details: bool, rules: Rules | None = None
) -> Outcomes: ...
def read_cells(text: Bytes, starts: Bytes, stops: Bytes, rules: Rules | None = None) -> Decks: ...
def play(decks: Decks, details: bool, rules: Rules | None = None) -> Outcomes: ...
