"""Plain facts about a program's failures. Each holds for every run, and none claims a cause."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..game.cards import SUITS
from ..phrases import Phrase
from .attempts import Attempt

# A fact is worth telling only if chance would hardly have made it true.
FEWEST_RIGHT, FEWEST_WRONG = 20, 5


class Deal(NamedTuple):
    letters: set[str]
    won: int
    passes: int
    is_first: bool


Trait = Callable[[Deal], object]

# Of each group, only the first that holds is told.
TRAITS: list[dict[Phrase, Trait]] = [
    {
        Phrase("It fails only with one suit."): lambda deal: len(deal.letters) == 1,
        Phrase("It fails only with four suits."): lambda deal: len(deal.letters) == 4,
        Phrase("It fails only with fewer than four suits."): lambda deal: len(deal.letters) < 4,
        **{
            Phrase("It fails only when the suit {letter} is in play.", letter=letter): (
                lambda deal, letter=letter: letter in deal.letters
            )
            for letter in SUITS
        },
        Phrase("It fails only with more than one suit."): lambda deal: len(deal.letters) > 1,
    },
    {
        Phrase("It fails only on deals that win."): lambda deal: deal.won,
        Phrase("It fails only on deals that lose."): lambda deal: not deal.won,
    },
    {Phrase("It fails only on games of more than one pass."): lambda deal: deal.passes > 1},
    {Phrase("It is always right on the first deal of an input."): lambda deal: not deal.is_first},
]


def observe(attempts: Sequence[Attempt], smallest: Attempt | None) -> Iterator[Phrase]:
    failures = [one for one in attempts if one.result != "AC"]
    for results in (("TLE", "OLE"), ("RTE",)):
        later = next((one for one in failures if one.result in results), failures[0])
        if later is not failures[0]:
            yield Phrase("On the test {test}: {how}", test=later.case.name, how=later.describe())
    runs = [*attempts, *[smallest] * bool(smallest)]
    yield from _about_lines([one for one in runs if one and one.result == "WA"], len(failures))
    yield from _about_deals([one for one in runs if one])


def _about_lines(wrong: list[Attempt], failures: int) -> Iterator[Phrase]:
    if len(wrong) < failures:
        return
    if all(one.seen.lines < len(one.case) for one in wrong):
        yield Phrase("Whenever it fails, it prints fewer lines than there are deals.")
    elif all(one.seen.lines > len(one.case) for one in wrong):
        yield Phrase("Whenever it fails, it prints more lines than there are deals.")


def _about_deals(runs: list[Attempt]) -> Iterator[Phrase]:
    """Where a failure cannot be pinned on one deal, all the deals of that run are suspect."""
    right: list[Deal] = []
    suspect: list[Deal] = []
    for run in runs:
        is_aligned = run.result in ("AC", "WA") and run.seen.lines == len(run.case)
        wrong = set(run.seen.wrong if is_aligned else range(len(run.case)))
        for at, deal in enumerate(_deals(run)):
            (suspect if at in wrong else right).append(deal)
    for group in TRAITS if len(suspect) >= FEWEST_WRONG else ():
        for fact, trait in group.items():
            needed = FEWEST_WRONG if group is TRAITS[-1] else FEWEST_RIGHT
            if all(map(trait, suspect)) and sum(not trait(deal) for deal in right) >= needed:
                yield fact
                break


def _deals(run: Attempt) -> Iterator[Deal]:
    case = run.case
    games = zip(case.decks, case.outcomes.won, case.outcomes.passes, strict=True)
    for at, (deck, won, passes) in enumerate(games):
        yield Deal({SUITS[card // case.rules.ranks] for card in set(deck)}, won, passes, not at)
