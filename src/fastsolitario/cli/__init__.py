"""The command. Each subcommand is a module here with `configure(parser)` and `run(args)`."""

import gc
import sys
import warnings
from collections.abc import Sequence

from ..errors import BackendError, InputError, UsageError, describe
from .arguments import parse
from .output import complain, warn


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit code. Every error becomes a message here."""
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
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


def start() -> int:
    """`main`, as a process of its own."""
    code = main()
    gc.freeze()  # the last collection would add a tenth to a short run, and free nothing of note
    return code
