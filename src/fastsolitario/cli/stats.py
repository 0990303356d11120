"""Shows win rates, and how many cards and passes the games take, by suit count.

examples:
  fastsolitario stats deals.txt --plot stats.png
  fastsolitario stats --random 100000000 --suits 1-4
"""

from __future__ import annotations

from argparse import ArgumentParser
from contextlib import closing
from functools import partial

from ..api.generating import play_shuffled
from ..api.stats import Stats, as_stats
from ..backend.resources import Resources
from ..errors import UsageError
from ..files.promises import CSV, check_local, check_name
from ..generating.recipes import recipe_of
from ..output.holding import Holder
from ..output.plots import image_format, image_of
from ..output.records import to_json
from ..pipeline.jobs import Options
from ..pipeline.tasks import Tally
from .arguments import BulkArguments, RecipeArguments
from .generate import add_recipe
from .options import add_fault_handling, add_files, add_json, add_scheduler, at_least, rules_in
from .output import report
from .progress import Bar
from .reading import listed, open_reader
from .results import conclude, open_results


class Arguments(BulkArguments, RecipeArguments):
    random: int | None
    json: bool
    plot: str | None


def configure(parser: ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument(
        "--random", type=at_least(0), metavar="N", help="play the N deals that generate would write"
    )
    add_recipe(parser)
    add_json(parser)
    parser.add_argument("--plot", metavar="IMAGE", help="draw them too: .png, .svg, .pdf...")
    add_fault_handling(parser)
    add_scheduler(parser)


def run(args: Arguments) -> int:
    if args.random is None and (args.suits, args.seed, args.start) != (None, None, None):
        raise UsageError("--suits, --seed and --start need --random")
    is_about_files = args.files != ["-"] or args.column or args.glob or args.concatenated
    if args.random is not None and (is_about_files or args.scheduler):
        raise UsageError("--random reads no file, and runs on this machine")
    if args.random is not None and args.rejects is not None:
        raise UsageError("--random makes no bad deal, so it does not go with --rejects")
    check_name(args.rejects, CSV)
    if args.plot:
        check_local(args.plot)
        kind = image_format(args.plot)
    goes_on = args.rejects is not None
    options = Options(
        args.column, args.glob or (), args.concatenated, strict=args.strict, goes_on=goes_on
    )
    inputs = listed(args, options)
    paths = [None, args.plot] if args.plot else [None]
    with open_results(args, inputs, *paths) as (outputs, rejects):
        task = Tally(rules_in(args))
        holder = Holder(task.weigh, waits=True)
        if args.random is not None:
            stats = _of_random_deals(args, args.random)
        else:
            with (
                open_reader(args, Bar(args)) as reader,
                closing(reader.events(inputs, task, options)) as read,
            ):
                events = holder.sift(rejects.record(read)) if rejects else read
                stats = as_stats(reader.results_in(events), task.rules)
        if args.plot and holder.is_all_lost:
            outputs[1].is_dropped = True
        elif args.plot:
            outputs[1].put(image_of(stats.to_dict(), kind))
    if not args.json:
        report(str(stats))
    elif rejects:
        report(to_json({**stats.to_dict(), "rejected": rejects.faults}))
    else:
        report(to_json(stats.to_dict()))
    return conclude(args, rejects, stats.deals)


def _of_random_deals(args: Arguments, n: int) -> Stats:
    recipe = recipe_of(args.suits or 4, args.seed or 0, rules=rules_in(args))
    with Bar(args, "deals") as bar:
        resources = Resources(args.backend, args.threads)
        return play_shuffled(n, args.start or 0, recipe, resources, partial(bar.update, ""))
