"""What can be wrong with input, and how it is put into a message."""

from __future__ import annotations

import os
import sys

QUOTED_BYTES = 20
EXTRAS = {  # by their packages, which can be installed without a copy of this one
    "plot": "matplotlib",
    "parquet": "pyarrow",
    "dask": '"dask[distributed]" "fsspec[http]" aiohttp-retry',
}


class Advice(str):
    """Words that name one of the library's keywords, with the command's own version beside them.

    Adding text with `+` keeps both versions. An f-string keeps only the library's.

    >>> for_command("if this is a table, " + Advice("try column=", "try --column"))
    'if this is a table, try --column'
    """

    in_command: str

    def __new__(cls, in_library: str, in_command: str) -> Advice:
        advice = super().__new__(cls, in_library)
        advice.in_command = in_command
        return advice

    def __add__(self, after: str) -> Advice:
        return Advice(f"{self}{after}", f"{self.in_command}{for_command(after)}")

    def __radd__(self, before: str) -> Advice:
        return Advice(f"{before}{self}", f"{for_command(before)}{self.in_command}")

    def __reduce__(self) -> tuple[type[Advice], tuple[str, str]]:
        return Advice, (str(self), self.in_command)


def for_command(words: str) -> str:
    """The words as the command prints them: with flags in place of any keywords."""
    return words.in_command if isinstance(words, Advice) else words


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
        # Both versions are held as plain strings, so that stored pickles need no other class.
        self.reason = str(reason)
        self._reason_in_command = for_command(reason)
        self.name = name
        self.line = line
        self.column = column
        self.deal = deal
        super().__init__(self.reason, name, line, column, deal)

    def __str__(self) -> str:
        return _placed(self, self.reason)


class InputError(InputProblem, ValueError):
    """Input that cannot be judged. `deal`, `line` and `column` are None where they do not apply."""

    __module__ = "fastsolitario"  # where pickles look for it


class InputWarning(InputProblem, UserWarning):
    """Input that was judged, but may not be what was meant."""

    __module__ = "fastsolitario"  # where pickles look for it

    def as_error(self) -> InputError:
        """Returns an `InputError` with the same reason and place."""
        return InputError(reason_of(self), self.name, self.line, self.column, self.deal)


UnjudgedText = UnjudgedDeals = InputWarning  # as some stored pickles name it


class StaleAnswers(UserWarning):
    """An input was not answered, so its old `.ans` is still there."""


class ChangedCells(UserWarning):
    """The guard against formulas and control characters has changed some kept cells."""


class UsageError(Exception):
    """Arguments that parse, but cannot be carried out."""


class NoSuchDeal(UsageError, ValueError):
    """The rules allow no deal of the kind that is asked for, or too few to find."""


class BackendError(ValueError):
    """The backend that was asked for is not available, or cannot do the work."""


class ClusterError(OSError):
    """The cluster cannot do the work."""


class MissingExtra(ModuleNotFoundError):
    """An optional dependency is needed, or a module that this Python was built without.

    If one file needs it, `filename` and `strerror` hold the message's two parts, as in an OSError.
    """

    filename: str | None = None
    strerror: str | None = None

    @classmethod
    def needed_for(cls, purpose: str, missing: str) -> MissingExtra:
        """Returns the error that says how to install what is missing: an extra, or one package."""
        what = f"the '{missing}' extra" if missing in EXTRAS else missing
        command = _command_to_install(EXTRAS.get(missing, missing))
        return cls(f"{purpose} needs {what}: run {command}")

    def about(self, name: str) -> MissingExtra:
        """Returns the same error, with the name of the file that met it."""
        error = MissingExtra(f"{printable(name)}: {self}")
        error.filename = name
        error.strerror = str(self)
        return error


def _command_to_install(packages: str) -> str:
    """Returns a command that adds packages to this very environment, as a bare `pip` may not."""
    parent, environment = os.path.split(sys.prefix)
    # `pipx run` has its environments in another folder, which `pipx inject` does not reach.
    if os.path.basename(parent) == "venvs" and os.path.exists(f"{sys.prefix}/pipx_metadata.json"):
        return f"pipx inject {_as_word(environment)} {packages}"
    python = _as_word(sys.executable or "python")
    if _is_made_by_uv():  # which puts no pip in an environment
        return f"uv pip install --python {python} {packages}"
    return f"{python} -m pip install {packages}"


def _is_made_by_uv() -> bool:
    try:
        with open(f"{sys.prefix}/pyvenv.cfg", "rb") as settings:
            return any(line.startswith(b"uv =") for line in settings)
    except OSError:
        return False


def _as_word(text: str) -> str:
    """The text as one word of a command, for this system's shell."""
    if os.name == "nt":
        return f'"{text}"' if " " in text else text
    import shlex

    return shlex.quote(text)


def reason_of(problem: InputProblem) -> Advice:
    """The problem's reason in both its versions, from which to make another problem."""
    return Advice(problem.reason, problem._reason_in_command)


def forget_frames(error: Exception) -> None:
    """Makes an error cheap to keep. Its traceback would keep every frame and their buffers."""
    error.__traceback__ = None
    error.__context__ = None


def cause_of(error: Exception) -> str:
    """Why something failed, without the name of any file."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def describe(error: Exception) -> str:
    """The command's message for an error or a warning. An I/O failure is `FILE: the cause`."""
    if isinstance(error, InputProblem):
        return printable(_placed(error, error._reason_in_command))
    if len(error.args) == 1 and isinstance(error.args[0], Advice):
        return printable(error.args[0].in_command)
    cause = for_command(cause_of(error))
    name = getattr(error, "filename", None)
    return printable(cause if name is None else f"{name}: {cause}")


def _placed(problem: InputProblem, reason: str) -> str:
    """Such as "a.in:4:14: deal 2: the reason". Whatever is not known is left out."""
    place = ":".join(str(part) for part in (problem.name, problem.line, problem.column) if part)
    deal = f"deal {problem.deal}" if problem.deal else ""
    return ": ".join(part for part in (printable(place), deal, reason) if part)


def plural(noun: str, number: int) -> str:
    """The noun as it is written after that number."""
    if number == 1:
        return noun
    return f"{noun}es" if noun.endswith("s") else f"{noun}s"


def counted(number: int, noun: str) -> str:
    """Such as "1 deal" or "1,200 passes"."""
    return f"{number:,} {plural(noun, number)}"


def printable(text: str) -> str:
    """The text with everything that a terminal might act on written as an escape."""
    if text.isprintable():
        return str(text)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quote(token: bytes) -> str:
    """A piece of input, fit for a message."""
    shown = printable(token[:QUOTED_BYTES].decode(errors="backslashreplace"))
    return f"'{shown}...'" if len(token) > QUOTED_BYTES else f"'{shown}'"
