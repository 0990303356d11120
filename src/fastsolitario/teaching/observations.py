"""Plain facts about a program's failures. Each holds for every run, and none claims a cause.

The tests may make a fact true by accident. So before it is told, the program is run on new deals
that resemble those that it failed on, but that it should get right if the fact is true.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from ..game.cards import SUIT_COUNTS, SUITS, pack_of
from .attempts import Attempt, Runner
from .cases import Case
from .exits import describe_ending
from .phrases import Phrase, in_a_row, without_hints

# A fact is worth telling only if chance would hardly have made it true.
FEWEST_RIGHT = 20
FEWEST_WRONG = 5
CHALLENGERS = 300  # new deals that a fact is tried on, unless every failing test is longer
VARIANTS = 1000  # new deals among which those are looked for


class Deal(NamedTuple):
    """A deck, with what a fact may say about it."""

    deck: bytes
    suits: set[str]  # their letters
    won: bool
    passes: int


class Fact(NamedTuple):
    """A sentence that says that a program fails only on deals of some kind."""

    sentence: Phrase
    covers: Callable[[Deal], bool]  # whether a deal is of that kind


def _only_with_suit(letter: str, name: Phrase) -> Fact:
    sentence = Phrase("It fails only when {suit} is in play.", suit=name)
    return Fact(sentence, lambda deal: letter in deal.suits)


_ABOUT_SUITS = [
    Fact(Phrase("It fails only with one suit."), lambda deal: len(deal.suits) == 1),
    Fact(Phrase("It fails only with four suits."), lambda deal: len(deal.suits) == 4),
    Fact(Phrase("It fails only with fewer than four suits."), lambda deal: len(deal.suits) < 4),
    _only_with_suit("O", Phrase("the suit O")),
    _only_with_suit("C", Phrase("the suit C")),
    _only_with_suit("E", Phrase("the suit E")),
    _only_with_suit("B", Phrase("the suit B")),
    Fact(Phrase("It fails only with more than one suit."), lambda deal: len(deal.suits) > 1),
]
_ABOUT_VERDICTS = [
    Fact(Phrase("It fails only on deals that win."), lambda deal: deal.won),
    Fact(Phrase("It fails only on deals that lose."), lambda deal: not deal.won),
]
_ABOUT_PASSES = [
    Fact(Phrase("It fails only on games of more than one pass."), lambda deal: deal.passes > 1),
]
# Of each group, only the first fact that holds is told.
FACT_GROUPS = [_ABOUT_SUITS, _ABOUT_VERDICTS, _ABOUT_PASSES]


def observe(runner: Runner, attempts: Sequence[Attempt], smallest: Attempt | None) -> list[Phrase]:
    """Returns the facts about a program that failed at least one of the attempts.

    smallest: its run on the smallest failing input, if one was found.
    """
    evidence = _Evidence(runner, attempts, smallest)
    return [
        *_about_later_failures(runner, attempts),
        *evidence.about_lines(),
        *evidence.about_deals(),
    ]


def _about_later_failures(runner: Runner, attempts: Sequence[Attempt]) -> Iterator[Phrase]:
    """Tells of the first hang and the first crash, unless the report is already about that one."""
    failures = [attempt for attempt in attempts if attempt.result != "AC"]
    hangs = [failure for failure in failures if failure.ran_on]
    crashes = [failure for failure in failures if failure.result == "RTE"]
    for alike in (hangs, crashes):
        if alike and alike[0] is not failures[0]:
            yield on_its_test(runner, alike[0])


def on_its_test(runner: Runner, attempt: Attempt) -> Phrase:
    """Returns the name of the test on which a program crashed or hung, and how that run ended."""
    how = in_a_row(without_hints(describe_ending(runner, attempt)))
    return Phrase("On the test {test}: {how}", test=attempt.case.name, how=how)


class _Evidence:
    """A program's runs, to which more are added in order to refute what they seem to show."""

    def __init__(
        self, runner: Runner, attempts: Sequence[Attempt], smallest: Attempt | None
    ) -> None:
        self._runner = runner
        self._random = Random(0)
        self._failures: list[Attempt] = []
        self._wrong: list[Deal] = []
        self._can_blame_deals = True  # since every failure has a line of output for each deal
        for attempt in attempts:
            self._add(attempt)
        self._shortest_test = min((run.case for run in self._failures), key=len)
        if smallest:
            self._add(smallest)

    def about_lines(self) -> Iterator[Phrase]:
        """Tells if the failures are wrong answers that all have too few lines, or all too many."""
        if self._miscount() and self._shortest_test.decks:
            self._challenge(self._variants(self._shortest_test.decks).decks)
        if fact := self._miscount():
            yield fact

    def about_deals(self) -> Iterator[Phrase]:
        """Tells what the deals that the program got wrong have in common."""
        if len(self._wrong) < FEWEST_WRONG:
            return
        chosen = [next(filter(self._survives, group), None) for group in FACT_GROUPS]
        for deal in self._wrong[:FEWEST_WRONG]:
            if self._is_right_at_first():
                self._run([deal.deck])

        # One fact's challenge may have refuted another.
        for fact in chosen:
            if fact and self._holds(fact):
                yield fact.sentence
        if self._is_right_at_first():
            yield Phrase("It is always right on the first deal of an input.")

    def _add(self, run: Attempt) -> None:
        if run.result == "AC":
            return
        self._failures.append(run)
        if run.result == "WA" and run.seen.line_count == len(run.case):
            self._wrong += _deals_of(run.case.having(run.wrong_decks()))
        else:
            self._can_blame_deals = False

    def _run(self, decks: Sequence[bytes]) -> None:
        self._add(self._runner.attempt(self._shortest_test.having(decks)))

    def _challenge(self, decks: Sequence[bytes]) -> None:
        """Runs an input of these decks. It is as long as a failed test, in case length matters."""
        size = max(len(self._shortest_test), CHALLENGERS)
        self._run(list(islice(cycle(decks), size)))

    def _variants(self, decks: Sequence[bytes]) -> Case:
        ranks = self._shortest_test.rules.ranks
        originals = self._random.choices(decks, k=VARIANTS)
        return self._shortest_test.having(
            [_variant(deck, ranks, self._random) for deck in originals]
        )

    def _miscount(self) -> Phrase | None:
        failures = self._failures
        if any(run.result != "WA" for run in failures):
            return None
        if not any(run.seen.line_count for run in failures):  # silence is told in other words
            return None
        if all(run.seen.line_count < len(run.case) for run in failures):
            return Phrase("Whenever it fails, it prints fewer lines than there are deals.")
        if all(run.seen.line_count > len(run.case) for run in failures):
            return Phrase("Whenever it fails, it prints more lines than there are deals.")
        return None

    def _is_right_at_first(self) -> bool:
        return self._can_blame_deals and not any(
            0 in run.seen.wrong_lines for run in self._failures
        )

    def _holds(self, fact: Fact) -> bool:
        return self._can_blame_deals and all(map(fact.covers, self._wrong))

    def _survives(self, fact: Fact) -> bool:
        """Whether a fact holds, even after a run on enough new deals that it does not cover."""
        if not self._holds(fact):
            return False
        variants = self._variants([deal.deck for deal in self._wrong])
        challengers = [deal.deck for deal in _deals_of(variants) if not fact.covers(deal)]
        if len(challengers) < FEWEST_RIGHT:
            return False
        self._challenge(challengers)
        return self._holds(fact)


def _variant(deck: bytes, ranks: int, random: Random) -> bytes:
    """Returns a deck with its suits renamed, and perhaps one other change."""
    cards = list(deck)
    change = random.choice(["none", "card", "suits", "order"])
    if change == "card":
        cards.insert(random.randrange(len(cards)), cards.pop(random.randrange(len(cards))))
    elif change == "suits":
        suits = random.sample(range(len(SUITS)), random.choice(SUIT_COUNTS))
        cards = _with_suits(deck, suits, ranks)
    elif change == "order":
        random.shuffle(cards)
    renamed = dict(enumerate(random.sample(range(len(SUITS)), len(SUITS))))
    return pack_of(ranks).in_suits(bytes(cards), renamed)


def _with_suits(deck: bytes, suits: Sequence[int], ranks: int) -> list[int]:
    """Returns a deck's cards of these suits, and then each of them that it lacks, king first."""
    kept = [card for card in deck if card // ranks in suits]
    pack = reversed(range(len(SUITS) * ranks))
    return kept + [card for card in pack if card // ranks in suits and card not in deck]


def _deals_of(case: Case) -> Iterator[Deal]:
    for deck, won, passes in zip(case.decks, case.outcomes.won, case.outcomes.passes, strict=True):
        suits = {SUITS[card // case.rules.ranks] for card in set(deck)}
        yield Deal(deck, suits, bool(won), passes)
