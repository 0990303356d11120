"""A whole problem in either Kattis format. The `.in` files beside this are its templates."""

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
from .statements import as_html, sentences_for

_SETTINGS = {
    "legacy": """\
name: Solitario
uuid: {uuid}
source: {source}
validator_flags: case_sensitive
limits:
  memory: 1024
""",
    "2025-09": """\
problem_format_version: 2025-09
type: pass-fail
name:
  {language}: Solitario
uuid: {uuid}
source: {source}
limits:
  time_limit: 2.0
  memory: 1024
""",
}
FORMATS = tuple(_SETTINGS)


def package_files(
    suite: Sequence[Case], seed: int, language: str, version: str
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and contents. The suite's first case is the sample."""
    rules = suite[0].rules
    source = "Written by fastsolitario, after problem 187 of Acepta el reto"
    identity = uuid.uuid5(uuid.NAMESPACE_OID, f"{rules} {seed}")
    settings = _SETTINGS[version].format(uuid=identity, source=source, language=language)
    yield "problem.yaml", settings.encode()
    statement = _fill(name := f"problem.{language}.tex", rules, language)
    if version == "legacy":
        yield f"problem_statement/{name}", statement
        yield "problem.html", as_html(statement.decode(), suite[0], language).encode()
        yield "domjudge-problem.ini", b"timelimit = 2\n"
    else:
        yield f"statement/{name}", statement
        yield "answer_validators/answers.py", _fill("answers.py", rules)
        for group in ("sample", "secret"):
            yield f"data/{group}/test_group.yaml", b"output_validator_args: [case_sensitive]\n"
    yield "input_validators/validate.py", _fill("validate.py", rules)
    for name in ("solution.cpp", "solution.py"):
        yield f"submissions/accepted/{name}", _fill(name, rules)
    for name, text in _wrong_solutions(suite):
        yield f"submissions/wrong_answer/{name}.cpp", text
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
    values = pack_of(rules.ranks).values
    return (
        Template((files(__package__) / f"{name}.in").read_text("utf-8"))
        .substitute(
            draw=rules.draw,
            passes=min(rules.passes or UNREACHED, UNREACHED),
            ranks=rules.ranks,
            values=list(values),
            value_list=", ".join(map(str, values)),
            most_deals=MOST_DEALS,
            **sentences_for(rules, language),
        )
        .encode()
    )
