"""Makes Ctrl-C stick. Python drops one that lands in a finaliser, and Dask's futures have those."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

REPEAT = 1.0  # seconds


@contextmanager
def insistent_ctrl_c() -> Iterator[None]:
    """Repeats a Ctrl-C until the block is left."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed, left = threading.Event(), threading.Event()
    report = sys.unraisablehook

    def interrupt(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    def repeat() -> None:
        while not left.wait(REPEAT):
            if pressed.is_set() and os.name == "posix":
                os.kill(os.getpid(), signal.SIGINT)  # unlike raise_signal, this ends a wait
            elif pressed.is_set():
                signal.raise_signal(signal.SIGINT)

    sys.unraisablehook = lambda lost: lost.exc_type is KeyboardInterrupt or report(lost)
    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        left.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = report
