"""Judges INPUT once, and grades each OUTPUT against its verdicts.

example:
  fastsolitario check exam.in submissions/*.out --csv > marks.csv
"""

import os
import shlex
from argparse import ArgumentParser
from dataclasses import asdict
from subprocess import list2cmdline

from ..errors import UsageError, counted, printable
from ..files.names import shown_name
from ..output.records import to_csv, to_json
from ..pipeline.jobs import Options
from ..teaching.checking import Checked, Marks, check
from .arguments import RuleArguments
from .options import add_column, add_concatenated, add_json_or_csv, as_flags, rules_in
from .output import report
from .progress import Bar
from .reading import as_inputs, open_reader


class Arguments(RuleArguments):
    input: str
    outputs: list[str]
    column: str | None
    concatenated: bool
    json: bool
    csv: bool

    def reads_stdin(self) -> bool:
        return self.input == "-"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="the deals")
    parser.add_argument("outputs", nargs="+", metavar="OUTPUT", help="a program's verdicts")
    add_column(parser)
    add_concatenated(parser)
    add_json_or_csv(parser)


def run(args: Arguments) -> int:
    if [args.input, *args.outputs].count("-") > 1:
        raise UsageError("standard input can be read only once")
    with open_reader(args, Bar(args)) as reader:
        deals, *outputs = as_inputs([args.input, *args.outputs])
        options = Options(args.column, (), args.concatenated, folders=False, archives=False)
        marks = check(reader, deals, options, rules_in(args), outputs)
    for result in marks.outputs:
        if result.first_wrong_deal:
            result.explain = _command_to_explain(args, result.first_wrong_deal)
    report(_as_text(args, marks))
    if not marks.all_opened:
        return 2
    return 0 if all(result.accepted for result in marks.outputs) else 1


def _command_to_explain(args: Arguments, deal: int) -> str:
    """Returns the command that shows one deal of the input, quoted for this system's shell."""
    path = shown_name(args.input)
    if path.startswith("-") and path != "-":  # it would be taken for an option
        path = f"./{path}"
    words = ["fastsolitario", "explain", path, "--deal", str(deal), *as_flags(rules_in(args))]
    if args.column is not None:
        words.append(f"--column={args.column}")
    if args.concatenated:
        words.append("--concatenated")
    return list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _as_text(args: Arguments, marks: Marks) -> str:
    """Returns the results in the form that was asked for."""
    if args.json:
        outputs = [asdict(result) for result in marks.outputs]
        return to_json({"deals": marks.deals, "outputs": outputs})
    if args.csv:
        return to_csv(Checked, marks.outputs)
    lines = [line for result in marks.outputs for line in _lines(result, marks.deals)]
    return "\n".join(map(printable, lines))


def _lines(result: Checked, deals: int) -> list[str]:
    """Returns a line with one output's result, and then any that say what is wrong with it."""
    if result.error:
        return [f"{result.file}: unreadable: {result.error}"]
    if result.accepted:
        return [f"{result.file}: accepted, {counted(deals, 'verdict')}"]
    lines = [f"{result.file}: rejected: {_summary(result, deals)}"]
    if result.first_wrong_deal:
        found = "nothing" if result.found is None else f"'{result.found}'"
        lines.append(f"  deal {result.first_wrong_deal}: expected {result.expected}, found {found}")
        lines.append(f"  see: {result.explain}")
    if result.first_extra is not None:
        lines.append(f"  after the last verdict: expected nothing, found '{result.first_extra}'")
    if result.mistake:
        lines.append(f"  {result.mistake}")
    return lines


def _summary(result: Checked, deals: int) -> str:
    """Returns the counts of a rejected output, such as "2 wrong, 1 missing, of 30 verdicts"."""
    counts = {"wrong": result.wrong, "missing": result.missing, "extra": result.extra}
    faults = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    summary = f"{faults}, of {counted(deals, 'verdict')}"
    if result.wrong_case:
        summary += "; wrong letter case"
    return summary
