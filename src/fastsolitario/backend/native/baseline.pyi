from ...hints import Bytes
from ..results import Decks, Extent, Outcomes
from .scalar import *  # noqa: F403

instructions: str
chunk_size: int

def judge(text: Bytes, details: bool) -> tuple[Extent, Outcomes]: ...
def read(text: Bytes) -> tuple[Extent, Decks]: ...
def play(decks: Decks, details: bool) -> Outcomes: ...
