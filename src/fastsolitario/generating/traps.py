"""Searches for deals that break wrong solutions. The search may change between releases."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from random import Random

from ..backend.interface import Backend
from ..backend.results import Decks
from ..game.cards import RANKS, SUITS
from ..game.piles import FALSE_LOSSES, FALSE_WINS, Solver
from .recipes import Recipe

TRIES = 500  # to find one deal, before settling for any with the right verdict
BROOD = 64  # variants of a deal that are played at once
CLIMB = 1000  # broods to reach an extreme game from a random one
RESTARTS = 8
WANDER = 25  # broods between the deals taken from one climb
REMEMBERED = 50_000  # deals, so as not to repeat them
HARVEST = 24  # deals taken from one climb

Score = Callable[[int, int], int]  # of cards placed and passes


def traps(recipe: Recipe, backend: Backend) -> Iterator[bytes]:
    """Decks without end: half of them wins, unless `only` says otherwise."""
    random = Random(recipe.seed)
    verdicts = (True, False) if recipe.only is None else (recipe.only,)
    sizes = [
        [Search(random, backend, suits, won).all_kinds() for won in verdicts]
        for suits in reversed(recipe.suits)
    ]
    for searches in cycle(sizes):
        decks = [deck for search in searches for deck in islice(search, 4)]
        random.shuffle(decks)  # or the verdicts would follow a pattern
        yield from decks


class Search:
    """Finds deals of one size and one verdict."""

    def __init__(self, random: Random, backend: Backend, suits: int, won: bool) -> None:
        self.random = random
        self.backend = backend
        self.suits = suits
        self.won = won
        self.shuffled = self._shuffled()

    def all_kinds(self) -> Iterator[bytes]:
        extremes = [self.climb(lambda placed, passes: passes, goal=3 * RANKS * self.suits // 4)]
        if self.won:
            extremes.append(iter(self.one_cascade, None))
        else:
            extremes.append(self.climb(lambda placed, passes: placed))
        mistakes = FALSE_LOSSES if self.won else FALSE_WINS
        kinds = [*extremes, *(iter(partial(self.expose, solver), None) for solver in mistakes)]
        recent: set[bytes] = set()
        for deck in map(next, cycle(kinds)):
            if deck not in recent:
                yield deck
            recent = recent if len(recent) < REMEMBERED else set()
            recent.add(deck)

    def expose(self, solver: Solver) -> bytes:
        for deck in islice(self.shuffled, TRIES):
            if solver.wins(deck) != self.won:
                break
        return deck

    def one_cascade(self) -> bytes:
        """Every suit runs from king to ace, and no ace shows until the last card is turned."""
        while True:
            chosen = self.random.sample(range(len(SUITS)), self.suits)
            order = self.random.sample(chosen * RANKS, RANKS * self.suits)
            deck = bytes(RANKS * suit + order[i + 1 :].count(suit) for i, suit in enumerate(order))
            if all(card % RANKS for card in deck[1:-1:2]):
                return deck

    def climb(self, score: Score, goal: int = 0) -> Iterator[bytes]:
        """Deals from around one summit after another. A summit below `goal` gets a few retries."""
        while True:
            for _ in range(RESTARTS):
                deck, best = self._improve(next(self.shuffled), 0, score, CLIMB)
                if best >= goal:
                    break
            for _ in range(HARVEST):
                yield deck
                deck, best = self._improve(deck, best, score, WANDER)

    def _improve(self, deck: bytes, best: int, score: Score, broods: int) -> tuple[bytes, int]:
        """Changes a deal a card at a time, keeping each change that scores no worse."""
        for _ in range(broods):
            brood = [self._variant(deck) for _ in range(BROOD)]
            games = self.backend.play(Decks.of(brood), True)
            rows = zip(brood, games.won, games.placed, games.passes, strict=True)
            for variant, verdict, *outcome in rows:
                if verdict == self.won and score(*outcome) >= best:
                    deck, best = variant, score(*outcome)
        return deck, best

    def _variant(self, deck: bytes) -> bytes:
        cards = bytearray(deck)
        i, j = divmod(self.random.randrange(len(cards) ** 2), len(cards))
        if self.random.getrandbits(1):
            cards[i], cards[j] = cards[j], cards[i]
        else:
            cards.insert(j, cards.pop(i))
        return bytes(cards)

    def _shuffled(self) -> Iterator[bytes]:
        while True:
            seed = self.random.getrandbits(64)
            decks = self.backend.shuffle(seed, 1, 256, self.suits, self.suits)
            yield from self.backend.select(decks, self.backend.play(decks, False).won, self.won)
