"""Chooses a backend: a module with the functions of `interface.Backend`."""

from __future__ import annotations

import os
import sys
from functools import cache, partial
from typing import TYPE_CHECKING

from ..errors import BackendError

if TYPE_CHECKING:
    from collections.abc import Callable

    from .interface import Backend

COMPILED = ("avx512", "avx2", "baseline")  # best first

forced: Callable[[], str | None]  # the name in FASTSOLITARIO_BACKEND
try:
    from .native.scalar import forced_backend as forced
except ImportError:  # `_choose` reports it
    forced = partial(os.environ.get, "FASTSOLITARIO_BACKEND")


def backends() -> list[str]:
    """Returns the names of the backends that run here, best first.

    >>> backends()[-1]
    'python'
    """
    compiled = [name for name in COMPILED if not _trouble(name)]
    return [*compiled, "python"]


def load(name: str | None = None) -> Backend:
    """Returns the backend that is named here or in the environment, or else the best.

    Raises `BackendError` if a named one is unavailable: it never becomes another.
    """
    return _choose(name or forced() or None)


def name_of(backend: Backend) -> str:
    """Returns a backend's name, as `backends` lists it."""
    return backend.__name__.rpartition(".")[2]


@cache
def _choose(name: str | None) -> Backend:
    """Returns a backend by name. "native" is the best compiled one, and None the best of all."""
    for compiled in COMPILED:
        if name in (compiled, "native", None) and not _trouble(compiled):
            return sys.modules[f"{__name__}.native.{compiled}"]
    if name not in ("python", None):
        reason = f"backend {name!r} is not available here; choose from {', '.join(backends())}"
        if trouble := _trouble("baseline"):
            reason += f" ({trouble})"
        raise BackendError(reason)
    if name is None:
        import warnings

        warnings.warn(
            "using the pure-Python backend, which is hundreds of times slower, because "
            f"{_trouble('baseline')}. Install a C compiler and the Python headers, then reinstall "
            "fastsolitario; or set FASTSOLITARIO_BACKEND=python to accept it",
            RuntimeWarning,
            stacklevel=2,
        )
    from . import python

    return python


@cache
def _trouble(name: str) -> str:
    """Imports a compiled backend. Returns why that cannot be done, or "" if it was."""
    try:
        from .native.scalar import runs

        if not runs[name]:
            return f"this CPU lacks {name}"
        __import__(f"{__name__}.native.{name}")
    except ImportError as error:
        return f"the compiled extension did not load: {error}"
    return ""
