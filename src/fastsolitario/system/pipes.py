"""What can be known of a pipe, given as a file object.

Such an object may lack any method but `read`, or have one that fails in a way of its own.
So each of these has a safe answer for any exception.
"""

import os
import stat
from contextlib import suppress

from ..aliases import Any

PIPE_SIZE = 1 << 20


def is_pipe(file: Any) -> bool:
    with suppress(Exception):
        return stat.S_ISFIFO(os.fstat(file.fileno()).st_mode)
    return False


def is_terminal(file: Any) -> bool:
    with suppress(Exception):
        return bool(file.isatty())
    return False


def may_wait(file: Any) -> bool:
    """Whether a read may have to wait for a writer. On Windows, a pipe says that it can seek."""
    with suppress(Exception):
        return not file.seekable() or is_terminal(file) or is_pipe(file)
    return True


def blocks(file: Any) -> bool:
    with suppress(Exception):
        return os.get_blocking(file.fileno())
    return False


def has_data(file: Any, timeout: float) -> bool:
    """Whether a read would return at once. False where that cannot be known, as on Windows."""
    import select

    with suppress(Exception):
        return bool(select.select([file], [], [], timeout)[0])
    return False


def widen(file: Any) -> None:
    """On Linux, lets a pipe hold more than 64 KiB, so that its two ends wait less on each other."""
    with suppress(Exception):
        import fcntl

        fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, PIPE_SIZE)
