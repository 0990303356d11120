"""Builds and runs programs, and says why each wrong one fails.

A PROGRAM is a .c, .cpp, .java or .py source, or an executable. A folder stands
for the programs in it, and each of its subfolders for one submission.

examples:
  fastsolitario grade mine.cpp
  fastsolitario grade submissions/ --csv > marks.csv
"""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from functools import partial

from ..errors import UsageError
from ..explaining import explain
from ..files.inputs import Listing
from ..files.saving import open_output
from ..grading.cases import read_cases
from ..grading.grader import Grader, Report, grade_all
from ..grading.sandbox import Limits
from ..grading.submissions import find_programs
from ..grading.suite import make_suite
from ..render.records import to_csv, to_json
from .generate import add_seed
from .opening import as_input, open_reader
from .options import add_json_or_csv, at_least, rules_in
from .output import complain, report, show, warn
from .progress import Bar

LONGEST_STORY = 26  # cards in a game that is shown when there are several programs


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("programs", nargs="+", metavar="PROGRAM")
    add("--tests", nargs="+", metavar="PATH", help="inputs to use, in place of its own")
    add_seed(parser, 0, "its own tests")
    add("--time-limit", type=_seconds, default=2.0, metavar="SECONDS", help="default: 2")
    add(
        "--memory-limit",
        type=at_least(1, 1 << 30),
        default=1024,
        metavar="MIB",
        help="default: 1024",
    )
    add("--save", metavar="FOLDER", help="keep each smallest failing input there")
    add_json_or_csv(parser)


def run(args: Namespace) -> int:
    if os.name != "posix":
        raise UsageError("grade needs a POSIX system, such as Linux or WSL")
    programs = list(find_programs(args.programs))
    if args.save:
        os.makedirs(args.save, exist_ok=True)
    reports = _grade_all(args, programs)
    for graded in reports:
        if graded.error:
            complain(f"{graded.program}: {graded.error}")
    if args.json:
        report(to_json({"programs": list(map(asdict, reports))}))
    elif args.csv:
        report(to_csv(Report, reports, multiline=True))
    else:
        with suppress(BrokenPipeError):
            _show(args, reports)
    if args.save:
        _save(args, reports)
    return (
        2 if any(one.error for one in reports) else int(any(one.result != "AC" for one in reports))
    )


def _grade_all(args: Namespace, programs: list[str]) -> list[Report]:
    rules, limits = rules_in(args), Limits(args.time_limit, args.memory_limit << 20)
    with open_reader(args, Bar(args)) as reader:
        given = read_cases(reader, map(as_input, args.tests or []), rules)
    suite = make_suite(rules, args.seed, reader.resources)
    with Bar(args, "deals") as bar:
        return grade_all(
            programs,
            partial(Grader, tests=given or suite, suite=suite, limits=limits),
            hidden=[*args.programs, *(args.tests or []), args.save or ""],
            threads=reader.resources.threads(),
            on_warning=partial(warn, args),
            on_progress=partial(bar.update, "programs"),
        )


def _show(args: Namespace, reports: list[Report]) -> None:
    from ..render import grades

    for graded in reports:
        if graded.result not in ("AC", None):
            last = (graded.input or "").splitlines()[-2:-1]
            game = explain(last[0], rules=rules_in(args), backend=args.backend) if last else None
            if game and len(game.cards) > LONGEST_STORY and len(reports) > 1:
                game = None
            test = f", first on the test {graded.test}" if graded.test else ""
            show(
                f"{graded.program}: {grades.RESULTS[graded.result]}{test}",
                grades.failure(asdict(graded), game),
            )
    show(None, grades.sheet(list(map(asdict, reports))))


def _save(args: Namespace, reports: list[Report]) -> None:
    """Where two programs have one name, their folders tell them apart."""
    paths = [os.path.abspath(graded.program) for graded in reports]
    names, inputs = Counter(map(os.path.basename, paths)), Listing(map(as_input, args.tests or []))
    for graded, path in zip(reports, paths, strict=True):
        if graded.input:
            name = os.path.basename(path)
            if names[name] > 1:
                name = os.path.relpath(path, os.path.commonpath(list(map(os.path.dirname, paths))))
            with open_output(
                os.path.join(args.save, f"{name.replace('/', '-')}.in"), inputs
            ) as output:
                output.put(graded.input.encode())


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < 1e6:
            return float(text)
    raise ArgumentTypeError(f"expected a number of seconds above 0, found {text!r}")
