from ...game.rules import Rules
from ..blocks import Block
from ..results import Decks, Outcomes, Scan
from .scalar import *  # noqa: F403

instructions: str
chunk_size: int

def judge(block: Block, details: bool, rules: Rules | None = None) -> tuple[Scan, Outcomes]: ...
def read(block: Block, rules: Rules | None = None) -> tuple[Scan, Decks]: ...
def play(decks: Decks, details: bool, rules: Rules | None = None) -> Outcomes: ...
