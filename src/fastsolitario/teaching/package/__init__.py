"""A whole problem in either Kattis format. The `.in` files beside this are its templates.

problem.yaml                        the settings, which lack a licence and an author
problem_statement/                  the statement; in 2025-09 the folder is statement/
problem.html, domjudge-problem.ini  in legacy, the statement and the time limit for DOMjudge
data/sample/, data/secret/          the tests, each named for what it covers
input_validators/                   a validator that needs only Python
answer_validators/                  in 2025-09, one for BAPCtools, outside the Kattis format
submissions/                        right solutions, and wrong ones that the tests reject
"""

import uuid
from collections.abc import Iterator, Sequence
from importlib import resources
from itertools import compress
from string import Template
from typing import NamedTuple

from ...game.cards import pack_of
from ...game.rules import UNREACHED, Rules, with_passes
from ..cases import Case
from ..mistakes import Solver, catalogue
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


class WrongSolution(NamedTuple):
    """The right solution in C++ with one change, and a solver that plays as it then does."""

    name: str
    old_text: str
    new_text: str
    solver: Solver


def package_files(
    suite: Sequence[Case], seed: int, language: str, version: str
) -> dict[str, bytes]:
    """Returns the contents of each file of a problem, by its path.

    suite: the tests, of which the first is the sample.
    seed: the one that they were made from, which goes into the problem's UUID.
    version: one of `FORMATS`.
    """
    rules = suite[0].rules
    files = {"problem.yaml": _settings(rules, seed, language, version)}
    if version == "legacy":
        files |= _only_in_legacy(suite[0], language)
    else:
        files |= _only_in_2025(rules, language)
    files["input_validators/validate.py"] = _fill("validate.py", rules)
    files |= _solutions(suite)
    files |= _test_data(suite)
    return {path: text.encode() for path, text in files.items()}


def _settings(rules: Rules, seed: int, language: str, version: str) -> str:
    return _SETTINGS[version].format(
        uuid=uuid.uuid5(uuid.NAMESPACE_OID, f"{rules} {seed}"),
        source="Written by fastsolitario, after problem 187 of Acepta el reto",
        language=language,
    )


def _only_in_legacy(sample: Case, language: str) -> dict[str, str]:
    """Returns the statement where the legacy format has it, and what DOMjudge needs besides."""
    name = f"problem.{language}.tex"
    statement = _fill(name, sample.rules, language)
    return {
        f"problem_statement/{name}": statement,
        "problem.html": as_html(statement, sample, language),
        "domjudge-problem.ini": "timelimit = 2\n",
    }


def _only_in_2025(rules: Rules, language: str) -> dict[str, str]:
    """Returns the statement where the format 2025-09 has it, and what that needs besides."""
    name = f"problem.{language}.tex"
    group_settings = "output_validator_args: [case_sensitive]\n"
    return {
        f"statement/{name}": _fill(name, rules, language),
        "answer_validators/answers.py": _fill("answers.py", rules),
        "data/sample/test_group.yaml": group_settings,
        "data/secret/test_group.yaml": group_settings,
    }


def _test_data(suite: Sequence[Case]) -> dict[str, str]:
    """Returns each test's input and answer."""
    files = {}
    for number, case in enumerate(suite):
        stem = "data/sample/1" if number == 0 else f"data/secret/{number:02}-{case.name}"
        files[f"{stem}.in"] = case.text.decode()
        files[f"{stem}.ans"] = case.answer.decode()
    return files


def _solutions(suite: Sequence[Case]) -> dict[str, str]:
    """Returns the right solutions, and those wrong ones that the tests reject."""
    rules = suite[0].rules
    right = _fill("solution.cpp", rules)
    files = {
        "submissions/accepted/solution.cpp": right,
        "submissions/accepted/solution.py": _fill("solution.py", rules),
    }
    _, _, after_title = right.partition("\n")
    for wrong in _wrong_solutions(suite):
        if _is_rejected(wrong.solver, suite):
            title = f"// Wrong: it {wrong.name.replace('_', ' ')}."
            code = after_title.replace(wrong.old_text, wrong.new_text)
            files[f"submissions/wrong_answer/{wrong.name}.cpp"] = f"{title}\n{code}"
    return files


def _wrong_solutions(suite: Sequence[Case]) -> Iterator[WrongSolution]:
    """Yields one that stops just short of the longest win, and those of the catalogue."""
    rules = suite[0].rules
    longest_win = max(
        max(compress(case.outcomes.passes, case.outcomes.won), default=0) for case in suite
    )
    cap = max(longest_win - 1, 1)
    capped = Solver(with_passes(rules, cap))
    yield WrongSolution("caps_passes", "pass < PASSES", f"pass < {cap}", capped)
    for mistake in catalogue(rules):
        if mistake.edit:
            name, old_text, new_text = mistake.edit
            yield WrongSolution(name, old_text, new_text, mistake.solver)


def _is_rejected(solver: Solver, suite: Sequence[Case]) -> bool:
    """Whether the solver gives a wrong verdict for any deal of the tests."""
    for case in suite:
        for deck, won in zip(case.decks, case.outcomes.won, strict=True):
            if solver.wins(deck) != won:
                return True
    return False


def _fill(name: str, rules: Rules, language: str = "en") -> str:
    """Returns the template for the file of that name, filled in for the rules."""
    template = Template((resources.files(__package__) / f"{name}.in").read_text("utf-8"))
    values = pack_of(rules.ranks).values
    return template.substitute(
        draw=rules.draw,
        passes=min(rules.passes or UNREACHED, UNREACHED),
        ranks=rules.ranks,
        values=list(values),
        value_list=", ".join(map(str, values)),
        most_deals=MOST_DEALS,
        **sentences_for(rules, language),
    )
