"""Judges INPUT once, and grades each OUTPUT against its verdicts.

example:
  fastsolitario check exam.in submissions/*.out --csv > marks.csv
"""

import os
import shlex
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import asdict
from functools import cache, partial
from itertools import chain, islice
from subprocess import list2cmdline
from tempfile import SpooledTemporaryFile

from ..engine.reader import Reader
from ..engine.resources import Resources
from ..engine.tasks import Judge, ListDecks
from ..errors import InputError, MissingExtra, UsageError, cause_of, counted, printable
from ..game.rules import Rules
from ..grading.cases import Case
from ..grading.mistakes import MOST_DEALS, diagnose, first_part
from ..grading.outputs import Grade, grade
from ..render.records import to_csv, to_json
from ..sources.inputs import Input
from .inputs import as_input, open_reader, shown
from .options import add_column, add_json_or_csv, as_flags, rules_in
from .output import report
from .progress import Bar

TRUTH_IN_MEMORY = 1 << 24  # deals; more go to a temporary file


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="the deals")
    parser.add_argument("outputs", nargs="+", metavar="OUTPUT", help="a program's verdicts")
    add_column(parser)
    add_json_or_csv(parser)


def run(args: Namespace) -> int:
    if [args.input, *args.outputs].count("-") > 1:
        raise UsageError("standard input can be read only once")
    grades = []
    code = 0
    with SpooledTemporaryFile(TRUTH_IN_MEMORY) as truth, open_reader(args, Bar(args)) as reader:
        given = as_input(args.input, args.column)
        first_deals = cache(partial(_first_deals, given, rules_in(args), reader.resources))
        for outcomes in reader.batches(given, Judge(rules=rules_in(args))):
            truth.write(outcomes.won)
        deals = truth.tell()
        for path in args.outputs:
            try:
                with reader.open(as_input(path)) as output:
                    grades.append(grade(output, truth, reader.resources, start := bytearray()))
                if not grades[-1].accepted and (case := first_deals()):
                    grades[-1].mistake = diagnose([first_part(case, b"\n".join(start.split()))])
            except InputError as error:
                grades.append(Grade(shown(path), error=error.reason))
            except (OSError, MissingExtra) as error:
                grades.append(Grade(shown(path), error=cause_of(error)))
                code = 2
    for result in grades:
        if result.first_wrong_deal:
            result.explain = _command_to_explain(args, result.first_wrong_deal)

    if args.json:
        report(to_json({"deals": deals, "outputs": [asdict(result) for result in grades]}))
    elif args.csv:
        report(to_csv(Grade, grades))
    else:
        report("\n".join(printable(line) for result in grades for line in _lines(result, deals)))
    return code or int(not all(result.accepted for result in grades))


def _first_deals(given: Input, rules: Rules, resources: Resources) -> Case | None:
    """Read once more, which a pipe does not allow."""
    if not os.path.isfile(given.path or ""):
        return None
    with closing(
        Reader(resources, on_warning=lambda _: None).batches(given, ListDecks(rules))
    ) as parts:
        decks = list(islice(chain.from_iterable(parts), MOST_DEALS + 1))
    return Case(given.name, decks, rules, resources.backend)


def _command_to_explain(args: Namespace, deal: int) -> str:
    path = f"./{args.input}" if args.input.startswith("-") and args.input[1:] else args.input
    words = ["fastsolitario", "explain", path, "--deal", str(deal), *as_flags(rules_in(args))]
    if args.column is not None:
        words.append(f"--column={args.column}")
    return list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _lines(result: Grade, deals: int) -> list[str]:
    if result.error:
        return [f"{result.file}: unreadable: {result.error}"]
    if result.accepted:
        return [f"{result.file}: accepted, {counted(deals, 'verdict')}"]
    counts = {"wrong": result.wrong, "missing": result.missing, "extra": result.extra}
    summary = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    case = "; wrong letter case" if result.wrong_case else ""
    lines = [f"{result.file}: rejected: {summary}, of {counted(deals, 'verdict')}{case}"]
    if result.first_wrong_deal:
        found = "nothing" if result.found is None else f"'{result.found}'"
        lines += [
            f"  deal {result.first_wrong_deal}: expected {result.expected}, found {found}",
            f"  see: {result.explain}",
        ]
    if result.first_extra is not None:
        lines.append(f"  after the last verdict: expected nothing, found '{result.first_extra}'")
    return lines + [f"  {result.mistake}"] * bool(result.mistake)
