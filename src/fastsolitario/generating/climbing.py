"""Changes a deal a card at a time, towards an extreme game with the same verdict."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from ..backend.interface import Backend
from ..backend.results import Decks
from ..game.rules import Rules

BROOD = 64  # variants of a deal that are played at once
CLIMB = 1000  # broods to reach an extreme game from an ordinary one
RESTARTS = 8
WANDER = 25  # broods between the deals taken from one climb
LADDER = 150  # broods to find the shorter games near a long one
HARVEST = 24  # deals taken from one climb

Score = Callable[[int, int], int]  # of cards placed and passes


def by_passes(placed: int, passes: int) -> int:
    return passes


def by_placed(placed: int, passes: int) -> int:
    return placed


def level(placed: int, passes: int) -> int:
    return 0


class Climber:
    def __init__(
        self, random: Random, backend: Backend, rules: Rules, won: bool, effort: int = CLIMB
    ) -> None:
        self.effort = effort
        self.random, self.backend, self.rules, self.won = random, backend, rules, won

    def summits(self, starts: Iterator[bytes], score: Score, goal: int = 0) -> Iterator[bytes]:
        """Deals from around one summit after another. A summit below `goal` gets a few retries."""
        while True:
            tried = []
            for start in islice(starts, RESTARTS):
                tried.append(self._improve(start, score, self.effort))
                if tried[-1][0] >= goal:
                    break
            yield from islice(self.wander(max(tried)[1], score), HARVEST)

    def wander(self, deck: bytes, score: Score) -> Iterator[bytes]:
        """This deck, and then others that score no worse."""
        while True:
            yield deck
            deck = self._improve(deck, score, 1 if score is level else WANDER)[1]

    def ladder(self, deck: bytes) -> list[bytes]:
        """This deck, and others for as many smaller numbers of passes as can be found near it."""
        found: dict[int, bytes] = {}
        for _ in range(LADDER):
            for variant, _, passes in self._brood(deck):
                found.setdefault(passes, variant)
            deck = self.random.choice(list(found.values()))
        return list(found.values())

    def _brood(self, deck: bytes) -> list[tuple[bytes, int, int]]:
        """The deck and its variants that have the same verdict, with cards placed and passes."""
        brood = [deck, *(self._variant(deck) for _ in range(BROOD - 1))]
        games = self.backend.play(Decks.of(brood, self.rules.ranks), True, self.rules)
        rows = zip(brood, games.placed, games.passes, strict=True)
        return [row for row, verdict in zip(rows, games.won, strict=True) if verdict == self.won]

    def _improve(self, deck: bytes, score: Score, broods: int) -> tuple[int, bytes]:
        best = 0
        for _ in range(broods):
            for variant, placed, passes in self._brood(deck):
                if score(placed, passes) >= best:
                    deck, best = variant, score(placed, passes)
        return best, deck

    def _variant(self, deck: bytes) -> bytes:
        cards = bytearray(deck)
        i, j = divmod(self.random.randrange(len(cards) ** 2), len(cards))
        if self.random.getrandbits(1):
            cards[i], cards[j] = cards[j], cards[i]
        else:
            cards.insert(j, cards.pop(i))
        return bytes(cards)
