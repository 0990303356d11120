"""Judges INPUT once, and grades each OUTPUT against its verdicts.

example:
  fastsolitario check exam.in submissions/*.out --csv > marks.csv
"""

import os
import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from subprocess import list2cmdline

from ..errors import UsageError, counted, printable
from ..grading.checking import Checked, check
from ..render.records import to_csv, to_json
from .opening import as_input, open_reader
from .options import add_column, add_json_or_csv, as_flags, rules_in
from .output import report
from .progress import Bar


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="the deals")
    parser.add_argument("outputs", nargs="+", metavar="OUTPUT", help="a program's verdicts")
    add_column(parser)
    add_json_or_csv(parser)


def run(args: Namespace) -> int:
    if [args.input, *args.outputs].count("-") > 1:
        raise UsageError("standard input can be read only once")
    with open_reader(args, Bar(args)) as reader:
        given, outputs = as_input(args.input), map(as_input, args.outputs)
        deals, results, all_opened = check(reader, given, args.column, rules_in(args), outputs)
    for result in results:
        if result.first_wrong_deal:
            result.explain = _command_to_explain(args, result.first_wrong_deal)

    if args.json:
        report(to_json({"deals": deals, "outputs": [asdict(result) for result in results]}))
    elif args.csv:
        report(to_csv(Checked, results))
    else:
        report("\n".join(printable(line) for result in results for line in _lines(result, deals)))
    return int(not all(result.accepted for result in results)) if all_opened else 2


def _command_to_explain(args: Namespace, deal: int) -> str:
    path = f"./{args.input}" if args.input.startswith("-") and args.input[1:] else args.input
    words = ["fastsolitario", "explain", path, "--deal", str(deal), *as_flags(rules_in(args))]
    if args.column is not None:
        words.append(f"--column={args.column}")
    return list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _lines(result: Checked, deals: int) -> list[str]:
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
