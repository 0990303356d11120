"""The outputs of `judge` and `stats`, with the file of rejects, and the exit code that follows."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ..backend.resources import Resources
from ..errors import InputError, UsageError, counted
from ..files.inputs import Input
from ..files.listing import Listing
from ..files.outputs import Output, are_one_file, open_outputs, protect
from ..files.saving import is_replaced
from .arguments import BulkArguments
from .options import rules_in
from .output import complain

if TYPE_CHECKING:
    from ..output.rejects import Rejects


@contextmanager
def open_results(
    args: BulkArguments,
    inputs: Listing,
    *paths: str | None,
    keep: Sequence[str] = (),
    raw: bool = False,
    picks: bool | None = None,
) -> Iterator[tuple[list[Output], Rejects | None]]:
    """Gives an output for each path, and the file of rejects if one is asked for.

    A path of None is standard output. No file is saved until all of them are finished.

    keep, raw: the columns that the file of rejects copies, and whether it copies them exactly.
    picks: the verdict of the deals that the paths get, if they get deals.
    """
    for path in paths:
        _protect_deals(args, inputs, path, picks)
    _protect_deals(args, inputs, args.rejects, picks=None)
    if args.rejects is None:
        with open_outputs(paths, inputs) as outputs:
            yield outputs, None
        return
    from ..output.rejects import Rejects

    if any(are_one_file(args.rejects, path) for path in paths):
        raise UsageError(f"{args.rejects}: --rejects needs a file of its own")
    rejects = None
    try:
        with open_outputs([*paths, args.rejects], inputs) as (*outputs, listed):
            rejects = Rejects(listed, keep, raw)
            try:
                yield outputs, rejects
            except BrokenPipeError:
                with suppress(BrokenPipeError):  # the pipe that closed may be another
                    rejects.flush()
                raise
    except BrokenPipeError:
        if rejects and rejects.faults:
            faults = counted(rejects.faults, "fault")
            raise InputError(f"met {faults} before the reader of the output went away") from None
        raise


def conclude(args: BulkArguments, rejects: Rejects | None, judged: int) -> int:
    """Returns the exit code. With `--rejects`, it first prints how many deals and faults it met."""
    if rejects is None:
        return 0
    line = f"{counted(judged, 'deal')} judged, {counted(rejects.faults, 'fault')}"
    if not rejects.faults:
        complain(line)
        return 0
    complain(f"{line}, listed in {'<stdout>' if args.rejects == '-' else args.rejects}")
    return 1


def _protect_deals(
    args: BulkArguments, inputs: Listing, path: str | None, picks: bool | None
) -> None:
    """Raises `UsageError` if an output would replace deals that it could not have written.

    In `-o shards/*.csv`, the first shard is no input, as it stands for the forgotten value.
    """
    if not path or path == "-" or not (os.path.exists(path) and is_replaced(path)):
        return
    from ..pipeline.sniffing import holds_deals, holds_verdict

    protect(inputs, path, path)
    file, rules, resources = Input.of(path), rules_in(args), Resources(args.backend)
    if holds_deals(file, None, rules, resources):
        if picks is None:
            lost = "a file of deals"
        elif holds_verdict(file, not picks, rules, resources):
            lost = f"a file that has deals which {'lose' if picks else 'win'}"
        else:
            return
    elif args.column is not None and holds_deals(file, args.column, rules, resources):
        lost = f"a table that has deals in the column '{args.column}'"
    else:
        return
    raise UsageError(f"{path}: the output would replace {lost}; give the output another name")
