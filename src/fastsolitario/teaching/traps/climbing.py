"""Changes a deal a card at a time, towards an extreme game with the same verdict."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from ...backend.interface import Backend
from ...backend.results import Decks
from ...game.rules import Rules

BROOD = 64  # variants of a deal that are played at once
CLIMB = 1000  # broods to reach an extreme game from an ordinary one
RESTARTS = 8  # climbs to reach a goal
WANDER = 25  # broods between the deals taken from one climb
LADDER = 150  # broods to find the shorter games near a long one
HARVEST = 24  # deals taken from one climb

Score = Callable[[int, int], int]  # of cards placed and passes


def by_passes(placed: int, passes: int) -> int:
    return passes


def by_placed(placed: int, passes: int) -> int:
    return placed


def level(placed: int, passes: int) -> int:
    """Scores every game alike, so that a climber only wanders."""
    return 0


class Summit(NamedTuple):
    """The best deck that a climb has found. Summits compare by their scores first."""

    score: int
    deck: bytes


class Climber:
    """Climbs among the deals whose verdict is `won`. A climb takes `effort` broods."""

    def __init__(
        self, random: Random, backend: Backend, rules: Rules, won: bool, effort: int = CLIMB
    ) -> None:
        self.random = random
        self.backend = backend
        self.rules = rules
        self.won = won
        self.effort = effort

    def summits(self, starts: Iterator[bytes], score: Score, goal: int = 0) -> Iterator[bytes]:
        """Yields decks from around one summit after another. One below `goal` gets some retries."""
        while True:
            tried = []
            for start in islice(starts, RESTARTS):
                summit = self._climb(start, score, self.effort)
                tried.append(summit)
                if summit.score >= goal:
                    break
            yield from islice(self.wander(max(tried).deck, score), HARVEST)

    def wander(self, deck: bytes, score: Score) -> Iterator[bytes]:
        """Yields this deck, and then others without end that score no worse."""
        broods = 1 if score is level else WANDER
        while True:
            yield deck
            deck = self._climb(deck, score, broods).deck

    def ladder(self, deck: bytes) -> list[bytes]:
        """Returns this deck, and one for each other number of passes that is found near it."""
        found: dict[int, bytes] = {}
        for _ in range(LADDER):
            for variant, _, passes in self._brood(deck):
                found.setdefault(passes, variant)
            deck = self.random.choice(list(found.values()))
        return list(found.values())

    def _climb(self, deck: bytes, score: Score, broods: int) -> Summit:
        """Returns the best deck after this many broods, each bred from the best so far."""
        best = 0
        for _ in range(broods):
            for variant, placed, passes in self._brood(deck):
                points = score(placed, passes)
                if points >= best:
                    best = points
                    deck = variant
        return Summit(best, deck)

    def _brood(self, deck: bytes) -> Iterator[tuple[bytes, int, int]]:
        """Yields the deck and its variants of the same verdict, with cards placed and passes."""
        brood = [deck, *(self._variant(deck) for _ in range(BROOD - 1))]
        games = self.backend.play(Decks.of(brood, self.rules.ranks), True, self.rules)
        rows = zip(brood, games.won, games.placed, games.passes, strict=True)
        for variant, won, placed, passes in rows:
            if won == self.won:
                yield variant, placed, passes

    def _variant(self, deck: bytes) -> bytes:
        """Returns the deck with two cards swapped, or with one moved."""
        cards = bytearray(deck)
        i, j = divmod(self.random.randrange(len(cards) ** 2), len(cards))
        if self.random.getrandbits(1):
            cards[i], cards[j] = cards[j], cards[i]
        else:
            cards.insert(j, cards.pop(i))
        return bytes(cards)
