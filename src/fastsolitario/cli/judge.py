"""Prints GANA or PIERDE for each deal, in order.

examples:
  fastsolitario judge deals.txt.gz -o verdicts.txt
  fastsolitario judge --answers tests/
"""

from __future__ import annotations

from contextlib import closing

from ..engine.tasks import Judge
from ..game.rules import USUAL
from ..hints import TYPE_CHECKING
from ..render.records import csv_field
from .inputs import named_inputs, open_reader
from .options import add_files, add_output, add_scheduler, rules_in
from .progress import Bar
from .saving import Originals, open_output

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

# What the options are when none is given.
DEFAULTS = {
    **dict.fromkeys(["output", "scheduler", "backend", "column"]),
    **dict.fromkeys(["answers", "details", "strict", "quiet"], False),
    **{name: getattr(USUAL, name) for name in USUAL.__slots__},
}


def configure(parser: ArgumentParser) -> None:
    add_files(parser)
    add_output(parser)
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument(
        "--answers", action="store_true", help="write NAME.ans beside each NAME.in, or under -o"
    )
    formats.add_argument(
        "--details", action="store_true", help="write CSV: deal,suits,verdict,placed,passes"
    )
    parser.add_argument("--strict", action="store_true", help="make warnings errors")
    add_scheduler(parser)


def run(args: Namespace) -> int:
    if args.answers:
        from .answers import write_answers

        return write_answers(args)
    with (
        open_output(args.output, Originals(args.files)) as write,
        open_reader(args, Bar(args, streams=True)) as reader,
        closing(reader.files(named_inputs(args), Judge(args.details, rules_in(args)))) as files,
    ):
        backend = reader.resources.backend
        for number, (file, batches) in enumerate(files):
            several = len(args.files) > 1 or file.inner is not None
            if args.details and not number:
                write(b"deal,suits,verdict,placed,passes" + (b",file\n" if several else b"\n"))
            ending = f",{csv_field(file.name)}\n".encode() if several else b"\n"
            deal = 1
            for outcomes in batches:
                if args.details:
                    write(backend.spell_details(outcomes, deal, ending))
                else:
                    write(backend.spell_verdicts(outcomes.won))
                deal += len(outcomes)
    return 0
