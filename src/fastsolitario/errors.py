"""What can be wrong with input, and how it is put into a message."""

from __future__ import annotations

QUOTED_BYTES = 20
EXTRAS = {  # by their packages, which can be installed without a copy of this one
    "compression": "isal backports.zstd",
    "plot": "matplotlib",
    "dask": '"dask[distributed]" "fsspec[http]"',
}


class InputProblem(Exception):
    """A `reason`, and the place in the input that it is about. Each number starts at 1."""

    def __init__(
        self,
        reason: str,
        name: str | None = None,
        line: int | None = None,
        column: int | None = None,
        deal: int | None = None,
    ) -> None:
        super().__init__(reason, name, line, column, deal)
        self.reason = reason
        self.name = name
        self.line = line
        self.column = column
        self.deal = deal

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.name, self.line, self.column) if part)
        deal = f"deal {self.deal}" if self.deal else ""
        return ": ".join(part for part in (printable(place), deal, self.reason) if part)


class InputError(InputProblem, ValueError):
    """Input that cannot be judged. `deal`, `line` and `column` are None where they do not apply."""


class InputWarning(InputProblem, UserWarning):
    """Input that was judged, but may not be what was meant."""

    def as_error(self) -> InputError:
        return InputError(*self.args)


class UnjudgedDeals(InputWarning):
    """Deals follow the final 0."""


class LeftOut(UserWarning):
    """A folder or an archive has files that may hold deals, but are not among its inputs."""


class UsageError(Exception):
    """Arguments that parse, but cannot be carried out."""


class NoSuchDeal(UsageError, ValueError):
    """The rules allow no deal of the kind that is asked for, or too few to find."""


class BackendError(ValueError):
    """The backend that was asked for is not available, or cannot do the work."""


class ClusterError(OSError):
    """The cluster cannot do the work."""


class MissingExtra(ImportError):
    """An optional dependency is needed."""

    @classmethod
    def needed_for(cls, purpose: str, extra: str) -> MissingExtra:
        return cls(f"{purpose} needs the '{extra}' extra: run pip install {EXTRAS[extra]}")


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def describe(error: Exception) -> str:
    """An I/O failure comes as `FILE: the cause`."""
    cause, name = cause_of(error), getattr(error, "filename", None)
    return printable(cause if name is None else f"{name}: {cause}")


def counted(number: int, noun: str) -> str:
    """Such as "1 deal" or "1,200 passes"."""
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def printable(text: str) -> str:
    """The text with everything that a terminal might act on written as an escape."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quote(token: bytes) -> str:
    """A piece of input, fit for a message."""
    shown = printable(token[:QUOTED_BYTES].decode(errors="backslashreplace"))
    return f"'{shown}...'" if len(token) > QUOTED_BYTES else f"'{shown}'"
