"""Searches for deals that break wrong solutions. The search may change between releases."""

from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

from ...backend.resources import Resources
from ...counting import find_longest, problem_of
from ...errors import NoSuchDeal
from ...game.cards import SUITS, USUAL_RANKS, pack_of
from ...game.piles import play
from ...game.rules import UNREACHED, USUAL, Rules, with_passes
from ...generating.recipes import Recipe, always_wins, with_verdict
from ..mistakes import Solver, catalogue
from .cascades import expose_cap
from .climbing import CLIMB, Climber, by_passes, by_placed, level

TRIES = 1000  # to find one deal, before settling for any with the right verdict
SAMPLE = 256  # shuffled deals that are played at once
RARE = 40  # samples; with fewer deals of the verdict in them, it is looked for by climbing
MOST_SUITS_PROVED = 2  # under other rules: the proof for more would take seconds
REMEMBERED = 50_000  # deals, so as not to repeat them
ROUND = 4  # deals of each size and verdict that are shuffled together

# For the usual rules, a win of each size that takes the most passes. A test proves each again.
LONGEST_WINS = {
    1: "11O 1O 2O 3O 4O 5O 6O 7O 10O 12O",
    2: "11C 12O 1C 2C 3C 1O 2O 3O 4O 5O 6O 7O 10O 11O 4C 5C 6C 7C 10C 12C",
    3: "11C 12E 1C 2C 3C 12O 1E 2E 3E 1O 2O 3O 4O 5O 6O 7O 10O 11O 4E 5E 6E 7E 10E 11E "
    "4C 5C 6C 7C 10C 12C",
    4: "11C 12E 1C 2C 3C 12B 1E 2E 3E 12O 1B 2B 3B 1O 2O 3O 4O 5O 6O 7O 10O 11O "
    "4B 5B 6B 7B 10B 11B 4E 5E 6E 7E 10E 11E 4C 5C 6C 7C 10C 12C",
}


def traps(recipe: Recipe, resources: Resources) -> Iterator[bytes]:
    """Yields decks without end: half of them wins, unless `only` or the rules say otherwise."""
    random = Random(recipe.seed)
    verdicts = (True, False) if recipe.only is None else (recipe.only,)
    sources_by_size = []
    for suits in reversed(recipe.suits):
        searches = [Search(random, resources, recipe.rules, suits, won) for won in verdicts]
        sources_by_size.append([search.all_kinds() for search in searches if search.is_possible])
    if not any(sources_by_size):
        raise NoSuchDeal("no deal was found that loses under these rules")
    for sources in cycle(sources_by_size):
        decks = [deck for source in sources for deck in islice(source, ROUND)]
        random.shuffle(decks)  # or the verdicts would follow a pattern
        yield from decks


class Search:
    """Finds deals of one size and one verdict. Unless it says otherwise, an iterator is endless.

    is_possible: whether any such deal was found. If not, nothing else may be used.
    ordinary: an iterator of such deals, with nothing special about them.
    """

    def __init__(
        self,
        random: Random,
        resources: Resources,
        rules: Rules,
        suits: int,
        won: bool,
        effort: int = CLIMB,
    ) -> None:
        self.random = random
        self.resources = resources
        self.rules = rules
        self.suits = suits
        self.won = won
        self.climber = Climber(random, resources.backend, rules, won, effort)

        sampled = (deck for _ in range(RARE) for deck in self._sample())
        found = list(islice(sampled, RARE))
        if found:
            self.start = found[0]
        elif won:
            self.start = self.one_cascade()
        else:
            self.start = self._rare_loss()
        self.is_possible = bool(self.start)
        if len(found) == RARE:
            self.ordinary = self._shuffled()
        else:
            self.ordinary = self.climber.wander(self.start, level)

    def all_kinds(self) -> Iterator[bytes]:
        """Yields a deck of each kind of trap in turn, and repeats none while there are new ones."""
        kinds = self._kinds()
        recent: set[bytes] = set()
        repeats = 0  # in a row
        for kind in cycle(kinds):
            deck = next(kind)
            if deck in recent:
                repeats += 1
            else:
                repeats = 0
                yield deck
            if len(recent) >= REMEMBERED or repeats > 3 * len(kinds):  # there may be no more
                recent.clear()
            recent.add(deck)

    def _kinds(self) -> list[Iterator[bytes]]:
        """Returns a source of decks for each kind of trap, once for each turn that it gets."""
        if self.won:
            capped = self.capped_cascades()
            kinds = [self.longest_wins(), self._single_cascades(), capped, capped, capped]
        else:
            kinds = [self.climb_passes(), self.climber.summits(self.ordinary, by_placed)]
        for mistake in catalogue(self.rules):
            if self.won in mistake.traps:
                kinds.append(self.exposing(mistake.solver))
        return kinds

    def exposing(self, solver: Solver) -> Iterator[bytes]:
        """Yields ordinary decks that the solver gets wrong; or any, once those seem to run out."""
        misses = 0  # in a row
        for deck in self.ordinary:
            if misses >= TRIES:
                yield deck
            elif solver.wins(deck) != self.won:
                misses = 0
                yield deck
            else:
                misses += 1
                if misses == TRIES:
                    yield deck

    def capped_cascades(self) -> Iterator[bytes]:
        """Yields round after round of wins, each round exposing every cap on a cascade that it can.

        If no cap can be exposed, it yields ordinary ones.
        """
        caps = list(range(self.rules.ranks * self.suits - 1, 0, -1))
        while True:
            found: list[bytes] = []
            for cap in caps.copy():
                capped = Solver(self.rules, longest_cascade=cap)
                if not all(map(capped.wins, found)):  # this round has exposed it already
                    continue
                if deck := next(self.against_cap(cap), None):
                    found.append(deck)
                    yield deck
                else:
                    caps.remove(cap)
            if not found:
                break
        while True:  # `yield from` would close `ordinary`, which is shared, along with this
            yield next(self.ordinary)

    def against_cap(self, cap: int) -> Iterator[bytes]:
        """Yields a few wins, or none, that are lost if a turn may place only `cap` cards."""
        is_harmless = self.rules.draw == 1 and self.rules.passes is None
        if not is_harmless:
            yield from expose_cap(self.random, self.resources.backend, self.rules, self.suits, cap)

    def longest_wins(self) -> Iterator[bytes]:
        """Returns wins that take the most passes, or as many as climbing can reach."""
        if proved := self._proved_longest(self.rules):
            return map(self._in_other_suits, self.climber.wander(proved, by_passes))
        return self.climb_passes()

    def climb_passes(self) -> Iterator[bytes]:
        """Returns decks that take as many passes as climbing can reach."""
        cards = self.rules.ranks * self.suits
        goal = min(3 * cards // 4, self.rules.passes or UNREACHED)
        return self.climber.summits(self.ordinary, by_passes, goal)

    def one_cascade(self) -> bytes:
        """Returns a deck in which every suit runs from king to ace, which wins in one pass.

        If it can be had, no ace shows until the last card is turned.
        """
        ranks = self.rules.ranks
        draw = self.rules.draw
        for _ in range(TRIES):
            chosen = self.random.sample(range(len(SUITS)), self.suits)
            order = self.random.sample(chosen * ranks, ranks * self.suits)
            # A card's rank is the number of cards of its suit that come after it.
            deck = bytes(ranks * suit + order[i + 1 :].count(suit) for i, suit in enumerate(order))
            shown_early = deck[draw - 1 : -1 : draw]
            if draw == 1 or not any(card % ranks == 0 for card in shown_early):
                break
        return deck

    def _single_cascades(self) -> Iterator[bytes]:
        while True:
            yield self.one_cascade()

    def _proved_longest(self, rules: Rules) -> bytes | None:
        """Returns a win that is proved to take the most passes; None if a proof would be slow."""
        if rules == USUAL:
            return pack_of(USUAL_RANKS).deck_of(LONGEST_WINS[self.suits])
        if self.suits <= MOST_SUITS_PROVED:
            return find_longest(problem_of(self.suits, rules), self.resources).deck
        return None

    def _rare_loss(self) -> bytes:
        """Returns a loss where shuffling finds none, or no cards if this finds none either.

        Losses are rare only with a draw of one, where they are wins that run out of passes.
        """
        if always_wins(self.rules):
            return b""
        unlimited = with_passes(self.rules, None)
        deck = self._proved_longest(unlimited)
        if deck is None:
            climber = Climber(self.random, self.resources.backend, unlimited, won=True)
            too_many = (self.rules.passes or 0) + 1
            deck = next(climber.summits(self._single_cascades(), by_passes, goal=too_many))
        _, left = play(deck, self.rules)
        return deck if left else b""

    def _in_other_suits(self, deck: bytes) -> bytes:
        """Returns the same game with its suits exchanged at random."""
        suits = self.random.sample(range(len(SUITS)), len(SUITS))
        return pack_of(self.rules.ranks).in_suits(deck, dict(enumerate(suits)))

    def _sample(self) -> list[bytes]:
        """Shuffles SAMPLE decks, and returns those that have the verdict."""
        backend = self.resources.backend
        seed = self.random.getrandbits(64)
        decks = backend.shuffle(seed, 1, SAMPLE, self.suits, self.suits, self.rules.ranks)
        return list(with_verdict(backend, decks, self.rules, self.won))

    def _shuffled(self) -> Iterator[bytes]:
        while True:
            yield from self._sample()
