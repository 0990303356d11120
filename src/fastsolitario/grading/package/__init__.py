"""A whole problem in the legacy Kattis format. The `.in` files beside this are its templates."""

import uuid
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import compress
from string import Template

from ...game.cards import pack_of
from ...game.mistakes import Solver, catalogue
from ...game.rules import UNREACHED, Rules, with_passes
from ..cases import Case
from ..suite import MOST_DEALS

# How a turn of one card is told, a turn of several, and a limit on passes.
PHRASES = {
    "en": (
        "Turn the next card of your hand face up onto the waste pile.",
        "Turn the next {} cards of your hand face up onto the waste pile, one on another, so that "
        "the last lies on top. If fewer are left, turn those.",
        " You also lose if any card is left when pass number {} is over.",
    ),
    "es": (
        "Pon la siguiente carta de la mano boca arriba sobre el montón de descarte.",
        "Pon las {} siguientes cartas de la mano boca arriba sobre el montón de descarte, una "
        "sobre otra, de modo que la última quede encima. Si quedan menos, pon las que haya.",
        " También pierdes si queda alguna carta al terminar la vuelta número {}.",
    ),
}
_YAML = """\
name: Solitario
uuid: {}
source: Written by fastsolitario, after problem 187 of Acepta el reto
validator_flags: case_sensitive
limits:
  memory: 1024
"""


def package_files(suite: Sequence[Case], seed: int, language: str) -> Iterator[tuple[str, bytes]]:
    """Each file's path and contents. The suite's first case is the sample."""
    rules = suite[0].rules
    yield "problem.yaml", _YAML.format(uuid.uuid5(uuid.NAMESPACE_OID, f"{rules} {seed}")).encode()
    yield "domjudge-problem.ini", b"timelimit = 2\n"
    statement = f"problem.{language}.tex"
    yield f"problem_statement/{statement}", _fill(statement, rules, language)
    yield "input_validators/validate.py", _fill("validate.py", rules)
    for name in ("solution.cpp", "solution.py"):
        yield f"submissions/accepted/{name}", _fill(name, rules)
    for name, source in _wrong_solutions(suite):
        yield f"submissions/wrong_answer/{name}.cpp", source
    for number, case in enumerate(suite):
        stem = f"data/secret/{number:02}-{case.name}" if number else "data/sample/1"
        yield from ((f"{stem}.in", case.text), (f"{stem}.ans", case.answer))


def _wrong_solutions(suite: Sequence[Case]) -> Iterator[tuple[str, bytes]]:
    """The right one with one change each. A change that the tests do not show is left out."""
    rules = suite[0].rules
    longest = max(
        max(compress(case.outcomes.passes, case.outcomes.won), default=0) for case in suite
    )
    cap = max(longest - 1, 1)
    changes = [(Solver(with_passes(rules, cap)), ("caps_passes", "pass < PASSES", f"pass < {cap}"))]
    changes += [(mistake.solver, mistake.edit) for mistake in catalogue(rules) if mistake.edit]
    source = _fill("solution.cpp", rules).decode().partition("\n")[2]
    for solver, (name, old, new) in changes:
        games = (pair for case in suite for pair in zip(case.decks, case.outcomes.won, strict=True))
        if any(solver.wins(deck) != won for deck, won in games):
            yield (
                name,
                f"// Wrong: it {name.replace('_', ' ')}.\n{source.replace(old, new)}".encode(),
            )


def _fill(name: str, rules: Rules, language: str = "en") -> bytes:
    values, (one, several, limit) = pack_of(rules.ranks).values, PHRASES[language]
    return (
        Template((files(__package__) / f"{name}.in").read_text("utf-8"))
        .substitute(
            draw=rules.draw,
            passes=min(rules.passes or UNREACHED, UNREACHED),
            ranks=rules.ranks,
            values=list(values),
            value_list=", ".join(map(str, values)),
            most_deals=MOST_DEALS,
            turn=several.format(rules.draw) if rules.draw > 1 else one,
            limit=limit.format(rules.passes) if rules.passes else "",
        )
        .encode()
    )
