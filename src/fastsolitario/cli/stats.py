"""Shows win rates, and how many cards and passes the games take, by suit count.

example:
  fastsolitario generate 1000000 --suits 1-4 | fastsolitario stats --plot stats.png
"""

from argparse import ArgumentParser, Namespace

from ..judging.tallying import summarise
from ..render.charts import image_format, plot, tabulate
from ..render.records import to_json
from .inputs import named_inputs, open_reader
from .options import add_files, add_json, add_scheduler
from .output import say
from .progress import Bar
from .saving import Originals, open_output


def configure(parser: ArgumentParser) -> None:
    add_files(parser)
    add_json(parser)
    parser.add_argument("--plot", metavar="IMAGE", help="draw them too: .png, .svg, .pdf...")
    add_scheduler(parser)


def run(args: Namespace) -> int:
    if args.plot:
        kind = image_format(args.plot)  # before a long read, not after it
        with open_output(args.plot, Originals(args.files)) as write:
            summary = _summary(args)
            write(plot(summary, kind))
    else:
        summary = _summary(args)
    say(to_json(summary) if args.json else tabulate(summary))
    return 0


def _summary(args: Namespace) -> dict[str, object]:
    with open_reader(args, Bar(args)) as reader:
        return summarise(reader, named_inputs(args))
