"""Chooses a backend: a module with the functions of `interface.Backend`."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache
from importlib import import_module

from ..errors import BackendError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .interface import Backend


def backends() -> list[str]:
    """Returns the names of the backends that run here, best first.

    >>> backends()[-1]
    'python'
    """
    return [*_compiled()[0], "python"]


def requested(name: str | None) -> str | None:
    return name or os.environ.get("FASTSOLITARIO_BACKEND") or None


def resolve(name: str | None = None) -> str:
    """The name of the backend that a request stands for. It never becomes another unawares."""
    name = requested(name)
    compiled, trouble = _compiled()
    if name in (None, "native") and compiled:
        return next(iter(compiled))
    if name is None:
        _warn_once(trouble)
        return "python"
    if name not in backends():
        raise BackendError(
            f"backend {name!r} is not available here; choose from {', '.join(backends())}"
            + (f" ({trouble})" if trouble else "")
        )
    return name


def load(name: str | None = None) -> Backend:
    name = resolve(name)
    if name != "python":
        return _compiled()[0][name]
    from . import python

    return python


@cache
def _compiled() -> tuple[dict[str, Backend], str]:
    """The compiled backends that this CPU runs, best first; or why there are none."""
    try:
        baseline = import_module(".native.baseline", __name__)
    except ImportError as error:
        return {}, f"the compiled extension did not load: {error}"
    found: dict[str, Backend] = {}
    if baseline.runs_avx2():
        with suppress(ModuleNotFoundError):  # not every compiler builds it
            found["avx2"] = import_module(".native.avx2", __name__)
    return {**found, "baseline": baseline}, ""


@cache
def _warn_once(trouble: str) -> None:
    import warnings

    warnings.warn(
        f"using the pure-Python backend, which is hundreds of times slower, because {trouble}. "
        "Install a C compiler and the Python headers, then reinstall fastsolitario; "
        "or set FASTSOLITARIO_BACKEND=python to accept it",
        RuntimeWarning,
        stacklevel=2,
    )
