"""The usual ways to get the rules wrong: a solver with a switch for each, and their catalogue."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..phrases import Phrase, amount
from .cards import SUITS, pack_of
from .piles import Move
from .rules import DRAWS, UNREACHED, USUAL, Rules, with_passes

STALE = Phrase("At the end of the hand, it turns a stale card along with the lone last one.")
LOST = Phrase("It drops the lone last card of the hand, instead of turning it.")
WINS, LOSSES, BOTH = (True,), (False,), (True, False)


class Solver(NamedTuple):
    """A misreading of the rules. Each default is how they really are.

    short_turn: what becomes of too few cards at the end of the hand. They are "played"; or
        "unchecked", turned but not looked at; or "dropped"; or made up to a full turn with what
        an "old array" still holds past the hand's end, or the "same array" as the waste, or
        with the "old turn" before.
    progress: the game goes on if a card was placed in this "pass"; or in its "last turn"; or in
        "every turn" so far; or if the pile has a new "size". With "pass alone", even an empty
        pile does not make up for a pass that placed none.
    counts_cards: whether a win is told by the cards placed, not by an empty hand.
    """

    rules: Rules = USUAL
    reverses_deck: bool = False
    reverses_pile: bool = False
    first_card_on_top: bool = False
    draw: int | None = None  # in place of the rules'
    short_turn: str = "played"
    longest_cascade: int = UNREACHED
    progress: str = "pass"
    counts_cards: bool = False

    def _play(
        self, deck: Iterable[int], wanted: set[int] | None = None
    ) -> tuple[list[Move], list[int]]:
        """The moves, and the cards that are left. `wanted` holds each suit's next card."""
        wanted = set(pack_of(self.rules.ranks).aces) if wanted is None else wanted
        hand, draw = list(deck)[:: -1 if self.reverses_deck else 1], self.draw or self.rules.draw
        array, passes = hand[:], 0
        moves: list[Move] = []
        while hand and passes != (self.rules.passes or UNREACHED):
            passes, before = passes + 1, len(moves)
            array[: len(hand)] = hand
            waste: list[int] = []
            for i in range(0, len(hand), draw):
                turned = hand[i : i + draw]
                fate = self.short_turn if len(turned) < draw else "played"
                if fate in ("old array", "same array"):
                    turned = array[i : i + draw]
                elif fate == "old turn" and moves:
                    turned += moves[-1].turned[len(turned) :]
                if fate != "dropped":
                    waste += turned[::-1] if self.first_card_on_top else turned
                if self.short_turn == "same array":
                    array[: len(waste)] = waste
                placed = () if fate in ("dropped", "unchecked") else self._place(waste, wanted)
                moves.append(Move(passes, tuple(turned), placed))
                if self.progress == "every turn" and not placed:
                    return moves, waste + hand[i + draw :]
            is_out = not waste and self.progress != "pass alone"
            if not is_out and not self._goes_on(moves[before:], len(waste) != len(hand)):
                return moves, waste or hand
            hand = waste[::-1] if self.reverses_pile else waste
        return moves, hand

    def wins(self, deck: Sequence[int]) -> bool:
        moves, left = self._play(deck)
        return _placed(moves) == len(deck) if self.counts_cards else not left

    def carrying(self, kept: str, decks: Iterable[Sequence[int]]) -> Iterator[bool]:
        """The verdicts, if the "foundations" or the "count" of cards placed are never reset."""
        wanted, count = set(pack_of(self.rules.ranks).aces), 0
        for deck in decks:
            moves, left = self._play(deck, wanted if kept == "foundations" else None)
            count += _placed(moves)
            yield count == len(deck) if kept == "count" else not left

    def _place(self, waste: list[int], wanted: set[int]) -> tuple[int, ...]:
        placed: list[int] = []
        while waste and waste[-1] in wanted and len(placed) < self.longest_cascade:
            placed.append(card := waste.pop())
            wanted.remove(card)
            if (card + 1) % self.rules.ranks:
                wanted.add(card + 1)
        return tuple(placed)

    def _goes_on(self, moves: list[Move], has_new_size: bool) -> bool:
        if self.progress == "size":
            return has_new_size
        return any(move.placed for move in moves[-1 if self.progress == "last turn" else 0 :])


def _placed(moves: list[Move]) -> int:
    return sum(len(move.placed) for move in moves)


class Mistake(NamedTuple):
    """A mistaken solver, and what to tell the author of a program that behaves like it.

    traps: the verdicts of the deals in which `generate --traps` looks for those that expose it.
    edit: a name for it, and the text to replace in a package's right solution, with its substitute.
    carries: what it keeps from one deal to the next, as `Solver.carrying` names it.
    """

    sentence: Phrase
    solver: Solver
    traps: tuple[bool, ...] = ()
    edit: tuple[str, str, str] | None = None
    carries: str = ""


def catalogue(rules: Rules) -> Iterator[Mistake]:
    def solver(**switches: Any) -> Solver:
        return Solver(rules, **switches)

    for kept, sentence in {
        "foundations": Phrase("It does not reset the foundations between deals."),
        "count": Phrase("Its count of the cards placed is not reset between deals."),
    }.items():
        yield Mistake(sentence, solver(), carries=kept)
    if rules.passes:
        yield Mistake(Phrase("It ignores the limit on passes."), Solver(with_passes(rules, None)))
        longer = with_passes(rules, rules.passes + 1)
        yield Mistake(Phrase("It allows one pass more than the limit."), Solver(longer))
    yield Mistake(
        Phrase("It reverses the order of the pile when it turns the waste over."),
        solver(reverses_pile=True),
        BOTH,
        ("reverses_the_pile", "hand = waste", "hand.assign(waste.rbegin(), waste.rend())"),
    )
    yield Mistake(Phrase("It draws from the wrong end of the deck."), solver(reverses_deck=True))
    both_ways = solver(reverses_deck=True, reverses_pile=True)
    yield Mistake(Phrase("It reverses the pile before every pass."), both_ways)
    swapped = solver(first_card_on_top=True)
    yield Mistake(
        Phrase("It leaves the first card of a turn on top, not the last."), swapped, LOSSES
    )
    yield Mistake(
        Phrase("It never tries to place the lone last card of the hand."),
        solver(short_turn="unchecked"),
        WINS,
        ("ignores_a_short_turn", " && turned < hand.size()", ""),
    )
    for by in ("pass", "pass alone", "size"):
        yield Mistake(LOST, solver(short_turn="dropped", progress=by), LOSSES * (by == "size"))
    yield Mistake(LOST, solver(short_turn="dropped", counts_cards=True))
    for old in ("old array", "same array", "old turn"):
        yield Mistake(STALE, solver(short_turn=old))
        yield Mistake(STALE, solver(short_turn=old, counts_cards=True), WINS * (old == "old array"))
    for by in ("last turn", "every turn"):
        sentence = Phrase("It judges progress per pair of cards turned, not per pass.")
        yield Mistake(sentence, solver(progress=by))
    for most in range(1, len(SUITS) * rules.ranks):
        yield Mistake(
            Phrase(
                "It stops a cascade early: it places at most {cards} after a turn.",
                cards=amount(most, "card"),
            ),
            solver(longest_cascade=most),
            LOSSES * (most <= 2),
            ("places_one_card_a_turn", "while (!waste", "if (!waste") if most == 1 else None,
        )
    for draw in sorted({*DRAWS, rules.draw + 1} - {rules.draw}):
        yield Mistake(
            Phrase(
                "It turns {cards} at a time, or looks at the waste that often.",
                cards=amount(draw, "card"),
            ),
            solver(draw=draw),
            LOSSES * (draw == 1),
            ("draws_one_more", "% DRAW", "% (DRAW + 1)") if draw == rules.draw + 1 else None,
        )
