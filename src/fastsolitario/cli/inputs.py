"""Turns the command line into inputs, and a reader that shows warnings and progress."""

from __future__ import annotations

import errno
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..engine.reader import Reader
from ..engine.resources import Resources
from ..errors import InputWarning, UsageError
from ..hints import TYPE_CHECKING
from ..sources.inputs import Input
from .output import warn
from .progress import Bar

if TYPE_CHECKING:
    from argparse import Namespace


def shown(path: str) -> str:
    return "<stdin>" if path == "-" else path


def as_input(path: str, column: str | None = None) -> Input:
    if path != "-":
        return Input(path, column=column)
    if not (buffer := getattr(sys.stdin, "buffer", None)):
        raise OSError(errno.EBADF, "standard input is closed")
    # Unbuffered, so that waiting for input never hides bytes that have arrived.
    return Input(getattr(buffer, "raw", buffer), shown(path), column)


def named_inputs(args: Namespace) -> Iterator[Input]:
    return (as_input(path, args.column) for path in args.files)


@contextmanager
def open_reader(args: Namespace, bar: Bar) -> Iterator[Reader]:
    def on_warning(warning: InputWarning) -> None:
        if getattr(args, "strict", False):
            raise warning.as_error()
        warn(args, warning)

    resources, client = Resources(args.backend, args.threads), None
    with bar, ExitStack() as stack:
        if getattr(args, "scheduler", None):
            import logging

            from ..engine.cluster import connect

            if "-" in args.files:
                raise UsageError(
                    "workers cannot read standard input: give --scheduler a path or a URL"
                )
            logging.disable()  # Dask logs tracebacks of failures that reach us as errors anyway
            client = stack.enter_context(connect(args.scheduler))
        yield Reader(resources, client, on_warning, bar.update)
