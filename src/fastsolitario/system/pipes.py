"""What can be known of a pipe or a terminal, given as a file object.

Such an object may lack any method but `read`, or have one that fails in a way of its own.
So each of these has a safe answer for any exception.
"""

import os
import stat
from contextlib import suppress
from typing import Protocol


class File(Protocol):
    def fileno(self) -> int: ...


PIPE_SIZE = 1 << 20


def is_pipe(file: File) -> bool:
    with suppress(Exception):
        return stat.S_ISFIFO(os.fstat(file.fileno()).st_mode)
    return False


def is_piped(file: File) -> bool:
    """Whether another program is at its other end. Some shells join a pipeline with sockets."""
    with suppress(Exception):
        return is_pipe(file) or stat.S_ISSOCK(os.fstat(file.fileno()).st_mode)
    return False


def is_terminal(file: File) -> bool:
    with suppress(Exception):
        return hasattr(file, "isatty") and bool(file.isatty())
    return False


def is_in_background(terminal: File) -> bool:
    """Whether the shell has given this terminal to another job, or has taken it back."""
    with suppress(Exception):
        return os.tcgetpgrp(terminal.fileno()) != os.getpgrp()
    return False


def may_wait(file: File) -> bool:
    """Whether a read may have to wait for a writer. On Windows, a pipe says that it can seek."""
    with suppress(Exception):
        can_seek = hasattr(file, "seekable") and file.seekable()
        return not can_seek or is_terminal(file) or is_pipe(file)
    return True


def blocks(file: File) -> bool:
    """Whether a read is known to wait for data, so that an empty one means the end."""
    with suppress(Exception):
        return os.get_blocking(file.fileno())
    return False


def has_data(file: File, timeout: float) -> bool:
    """Whether a read would return at once. False where that cannot be known, as on Windows."""
    import select

    with suppress(Exception):
        return bool(select.select([file], [], [], timeout)[0])
    return False


def widen(file: File) -> None:
    """On Linux, lets a pipe hold more than 64 KiB, so that its two ends wait less on each other."""
    with suppress(Exception):
        import fcntl

        fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, PIPE_SIZE)
