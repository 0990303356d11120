"""Builds and runs programs, and says why each wrong one fails.

A PROGRAM is a C, C++, Java or Python source, or an executable. A folder or an
archive is a class: each program, folder or archive in it is one submission.
Sources with one entry point, which uses all the others, are one program.

examples:
  fastsolitario grade mine.cpp
  fastsolitario grade class.zip --language es --save reports --csv > marks.csv
"""

import os
import shlex
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import partial

from ..api.games import explain
from ..errors import UsageError
from ..output.records import to_csv, to_json
from ..pipeline.jobs import Options
from ..pipeline.reader import list_inputs
from ..teaching.answer_files import check_answer_files
from ..teaching.bubblewrap import why_unusable
from ..teaching.cases import read_cases
from ..teaching.grader import Graded, Settings, grade_all
from ..teaching.report import Report
from ..teaching.report_folder import ReportFolder
from ..teaching.sandbox import Limits
from ..teaching.submissions import find_all
from ..teaching.suite import make_suite
from ..text.notation import WORDS
from .arguments import RuleArguments
from .generate import add_seed
from .options import add_concatenated, add_json_or_csv, add_language, at_least, rules_in
from .output import complain, drawn, report
from .progress import Bar
from .reading import as_inputs, open_reader

LONGEST_GAME = 26  # cards in a game that is shown when there are several programs


class Arguments(RuleArguments):
    programs: list[str]
    tests: list[str] | None
    concatenated: bool
    seed: int
    time_limit: float
    memory_limit: int
    flags: list[str]
    save: str | None
    unconfined: bool
    language: str
    json: bool
    csv: bool


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("programs", nargs="+", metavar="PROGRAM")
    tests = "inputs to use, in place of its own; give it after the programs"
    add("--tests", nargs="+", action="extend", metavar="PATH", help=tests)
    add_concatenated(parser)
    add_seed(parser, 0, "its own tests")
    add("--time-limit", type=_seconds, default=2.0, metavar="SECONDS", help="of CPU (default: 2)")
    mib = at_least(1, 1 << 30)
    add("--memory-limit", type=mib, default=1024, metavar="MIB", help="default: 1024")
    add("--flags", type=shlex.split, default=[], help="more options for the C and C++ compilers")
    add("--save", metavar="FOLDER", help="keep each report, and each smallest failing input, there")
    add(
        "--unconfined", action="store_true", help="run programs with your rights, not in bubblewrap"
    )
    add_language(parser, "en", "the report")
    add_json_or_csv(parser)


def run(args: Arguments) -> int:
    if os.name != "posix":
        raise UsageError("grade needs a POSIX system, such as Linux or WSL")
    if not args.unconfined and (trouble := why_unusable()):
        raise UsageError(f"{trouble}, or pass --unconfined to run the programs with your rights")
    grades = _grade_all(args)
    _print(args, [graded.report for graded in grades])
    return max(graded.exit_code for graded in grades)


def _grade_all(args: Arguments) -> list[Graded]:
    """Finds the submissions and the tests that the arguments name, and grades each submission.

    With --save, each report is saved as soon as it is finished.
    """
    rules = rules_in(args)
    saved = ReportFolder(args.save) if args.save else None

    def save(index: int, finished: Report) -> None:
        if saved:
            text = (
                f"{_account_text(args, finished, is_plain=True)}\n" if finished.has_news else None
            )
            saved.save(index, text, finished.input)

    with ExitStack() as stack:
        submissions = find_all(args.programs, stack, saved)
        with open_reader(args, Bar(args)) as reader:
            options = Options(concatenated=args.concatenated)
            inputs = list_inputs(as_inputs(args.tests or []), options, rules, reader.resources)
            tests = read_cases(reader, inputs, options, rules)
            check_answer_files(inputs, tests, reader.resources)
        if saved:
            names = [submission.name for submission in submissions]
            saved.reserve(names, inputs)
        settings = Settings(
            tests=tests,
            make_suite=partial(make_suite, rules, args.seed, reader.resources),
            limits=Limits(args.time_limit, args.memory_limit << 20),
            flags=args.flags,
            language=args.language,
            confines=not args.unconfined,
        )
        bar = stack.enter_context(Bar(args, "deals"))
        return grade_all(
            submissions,
            settings,
            hidden=[*args.programs, *(args.tests or []), args.save or ""],
            threads=reader.resources.threads(),
            on_report=save,
            on_progress=partial(bar.update, "programs"),
        )


def _print(args: Arguments, reports: Sequence[Report]) -> None:
    """Prints the reports in the form that was asked for."""
    is_class_text = len(reports) > 1 and not (args.json or args.csv)
    if is_class_text:  # which tells of each error in its place
        report(_class_text(args, reports))
        return
    for one in reports:
        if one.error:
            complain(f"{one.program}: {one.error}")
    if args.json:
        report(to_json({"programs": [asdict(one) for one in reports]}))
    elif args.csv:
        report(to_csv(Report, reports, multiline=True))
    elif not reports[0].error:
        report(_account_text(args, reports[0]))


def _class_text(args: Arguments, reports: Sequence[Report]) -> str:
    """Returns an account of each program that needs one, and then a table of them all."""
    from ..teaching.drawing import mark_sheet

    parts = [_account_text(args, one, is_brief=True) for one in reports if one.has_news]
    parts.append(drawn(mark_sheet(reports, args.language)))
    return "\n\n".join(parts)


def _account_text(
    args: Arguments, graded: Report, *, is_brief: bool = False, is_plain: bool = False
) -> str:
    """Returns one program's full report.

    is_brief: leaves out a long game.
    is_plain: draws it for a file, not for the terminal.
    """
    from ..teaching.drawing import account
    from ..teaching.replays import show_game

    shown_game = None
    if graded.input and _gave_the_other_verdict(graded):
        game = explain(graded.input, rules=rules_in(args), backend=args.backend)
        if not is_brief or len(game.cards) <= LONGEST_GAME:
            shown_game = show_game(game, args.language)
    return drawn(*account(graded, shown_game, args.language), is_plain=is_plain)


def _gave_the_other_verdict(graded: Report) -> bool:
    """Whether the failure is one deal with the opposite verdict. Only then does its game help."""
    verdicts = {(graded.expected or "").strip(), (graded.found or "").strip().upper()}
    return graded.result == "WA" and verdicts == set(WORDS)


def _seconds(text: str) -> float:
    """Parses the argument of --time-limit."""
    with suppress(ValueError):
        if 0 < float(text) < 1e6:
            return float(text)
    raise ArgumentTypeError(f"expected a number of seconds above 0, found {text!r}")
