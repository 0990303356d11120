"""How the command ends on a signal. This is the only place that handles one.

An exception cannot be trusted to get out: Python drops one that is raised in a finaliser or in
some imports, and one raised inside `threading` can leave a lock held. So a handler raises
nothing. It runs the clean-ups that are registered, and ends the process there and then.
"""

import _signal as signal  # type: ignore[import-not-found]  # `signal` adds only slow enums
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_clean_ups: "list[Callable[[], object]]" = []
_owns_process = False


def take_over() -> None:
    """From now on, Ctrl-C ends the process with exit code 130, unless it is being ignored."""
    global _owns_process
    _owns_process = True
    _swap(["SIGINT"], signal.default_int_handler, _end)


class OnSignal:
    """Inside this block, a signal that ends the process calls `clean_up` first.

    It may be called between any two statements, so it must take no lock. Without `take_over`,
    as in a notebook, nothing changes, and Ctrl-C unwinds the stack as usual.
    """

    def __init__(self, clean_up: "Callable[[], object]") -> None:
        self._clean_up = clean_up

    def __enter__(self) -> None:
        _clean_ups.append(self._clean_up)
        if _owns_process:
            _swap(["SIGTERM", "SIGHUP", "SIGBREAK"], signal.SIG_DFL, _end)

    def __exit__(self, *_: object) -> None:
        _clean_ups.remove(self._clean_up)


def _swap(names: list[str], usual: object, handler: object) -> None:
    for name in names:
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == usual:
            signal.signal(getattr(signal, name), handler)


def _end(number: int, _frame: object) -> None:
    for clean_up in _clean_ups[::-1]:
        try:  # noqa: SIM105 - contextlib is not imported yet
            clean_up()
        except Exception:
            pass
    os._exit(128 + number)
