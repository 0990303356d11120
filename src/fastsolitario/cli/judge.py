"""Prints GANA or PIERDE for each deal, in order.

example:
  fastsolitario judge deals.txt.gz -o verdicts.txt
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from ..engine.tasks import Judge
from ..render.records import csv_field
from .arguments import add_files, add_output, add_scheduler
from .inputs import as_input, open_reader
from .output import open_output
from .progress import Bar


def configure(parser: ArgumentParser) -> None:
    add_files(parser)
    add_output(parser)
    parser.add_argument(
        "--details", action="store_true", help="write CSV: deal,suits,verdict,placed,passes"
    )
    parser.add_argument("--strict", action="store_true", help="make warnings errors")
    add_scheduler(parser)


def run(args: Namespace) -> int:
    several = len(args.files) > 1
    with (
        open_output(args.output, args.files) as write,
        open_reader(args, Bar(args, streams=True)) as reader,
        closing(reader.files(map(as_input, args.files), Judge(args.details))) as files,
    ):
        backend = reader.resources.backend
        if args.details:
            write(b"deal,suits,verdict,placed,passes" + (b",file\n" if several else b"\n"))
        for name, batches in files:
            ending = f",{csv_field(name)}\n".encode() if several else b"\n"
            deal = 1
            for outcomes in batches:
                if args.details:
                    write(backend.spell_details(outcomes, deal, ending))
                else:
                    write(backend.spell_verdicts(outcomes.won))
                deal += len(outcomes)
    return 0
