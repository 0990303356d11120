"""Runs the command that the arguments name, and turns its errors into messages."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from types import SimpleNamespace

from ..errors import BackendError, InputError, UsageError, describe
from ..hints import Any
from .options import COMMANDS
from .output import complain, warn


def run(argv: Sequence[str]) -> int:
    try:
        args = parse(argv)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(args, message)
            return int(args.run(args))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except InputError as error:
        complain(str(error))
        return 1
    except OSError as error:
        complain(describe(error))
    except (UsageError, BackendError, ImportError) as error:
        complain(str(error))
    except MemoryError as error:
        complain(str(error) or "out of memory")
    return 2


def parse(argv: Sequence[str]) -> Any:
    """A call with only files and `-j N` does without argparse, a fifth of its time."""
    files, threads = list(argv[1:] if argv and argv[0] == "judge" else argv), None
    if (
        "-j" in files[:-1]
        and (count := files[files.index("-j") + 1]).isdecimal()
        and len(count) < 9
    ):
        at, threads = files.index("-j"), int(count)
        del files[at : at + 2]
    if threads != 0 and all(
        word[:1] != "-" and word not in COMMANDS and os.path.lexists(word) for word in files
    ):
        from . import judge

        return SimpleNamespace(
            run=judge.run, files=files or ["-"], threads=threads, **judge.DEFAULTS
        )
    from . import arguments

    return arguments.parse(argv)
