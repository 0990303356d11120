"""Prints GANA or PIERDE for each deal, in order.

example:
  fastsolitario judge deals.txt.gz -o verdicts.txt
"""

from __future__ import annotations

from contextlib import closing

from ..engine.tasks import Judge
from ..hints import TYPE_CHECKING
from ..render.records import csv_field
from .inputs import as_input, open_reader
from .options import add_files, add_output, add_scheduler
from .output import open_output
from .progress import Bar

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

# What the options are when none is given.
DEFAULTS = {
    **dict.fromkeys(["output", "scheduler", "threads", "backend"]),
    **dict.fromkeys(["details", "strict", "quiet"], False),
}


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
