"""Runs the command that the arguments name, and turns its errors into messages."""

import os
import warnings
from collections.abc import Sequence
from contextlib import suppress

from ..errors import BackendError, InputError, UsageError, describe
from .arguments import CommonArguments
from .options import COMMANDS
from .output import complain, warn


def run(argv: Sequence[str]) -> int:
    """Runs the command that the arguments name, and returns its exit code."""
    if "_ARGCOMPLETE" in os.environ:  # a shell is asking what the Tab key should add
        from .completion import complete

        complete()
    args = None
    try:
        args = arguments_in(argv)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(args, message)
            code = args.run(args)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except InputError as error:
        complain(describe(error))
        code = 1
    except (OSError, UsageError, BackendError, ImportError) as error:
        complain(describe(error))
        code = 2
    except MemoryError as error:
        complain(describe(error) if error.args else "out of memory")
        return 2
    if args and code in (1, 2):
        from .programs import pointer_to_grade

        with suppress(KeyboardInterrupt):
            if pointer := pointer_to_grade(args):
                complain(pointer)
    return code


def arguments_in(argv: Sequence[str]) -> CommonArguments:
    """Returns the parsed arguments. Their `run` is the command's function.

    Most runs only name files to judge. Those need no parser, which would add an eighth to start-up.
    """
    files = argv[1:] if argv and argv[0] == "judge" else argv
    if any(word.startswith("-") or word in COMMANDS or not os.path.exists(word) for word in files):
        from .parsing import parse

        return parse(argv)
    from . import judge

    args = judge.Arguments()
    args.run = judge.run
    args.files = list(files) or ["-"]
    return args
