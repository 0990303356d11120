"""One run of a program on one case, and its result."""

import re
from pathlib import Path
from signal import Signals
from typing import Literal, NamedTuple

from ..errors import printable
from .cases import Case
from .diagnosis import Seen
from .languages.interface import Program, with_own_names
from .phrases import Phrase, in_a_row
from .sandbox import SIGNALLED, Limits, Run, Sandbox

SHOWN = 2000  # characters of what a program or a compiler printed
LONGEST_REMARK = 200  # characters of one line that it wrote to stderr

Result = Literal["AC", "WA", "TLE", "RTE", "OLE"]

# In a program's stderr, this replaces the path of its folder, and so marks the names of its files.
_OWN_FILE = "\0"
_OWN_PLACE = re.compile(rf"{_OWN_FILE}(?P<file>[^:\n]+):(?P<line>\d+)")
_PYTHON_FRAME = re.compile(rf'File "{_OWN_FILE}(?P<file>[^"]+)", line (?P<line>\d+)')
_JAVA_FRAME = re.compile(
    r"""
    \n\t at [ ] (?! java | jdk\. | sun\. ) [^\s(]*    # a method that is not the library's
    \( (?P<file> .+\.java ) : (?P<line> \d+ ) \)
    """,
    re.VERBOSE,
)
_SANITIZER_FAULT = re.compile(
    r"""
      Sanitizer: [ ] (?! DEADLY ) (?P<kind> [\w-]+ )    # AddressSanitizer gives a kind of fault
    | : [ ] runtime [ ] error: [ ] (?P<words> .* )      # and UBSan a sentence
    """,
    re.VERBOSE,
)
# What a sanitizer's words mean. Any others are quoted as they are.
_SANITIZER_WORDS = {
    "buffer-(over|under)flow|out of bounds|insufficient space|container-overflow": Phrase(
        "That line goes outside an array (a buffer overflow)."
    ),
    "use-after": Phrase("That line uses memory that has been freed."),
    "null pointer": Phrase("That line uses a null pointer, or an empty container."),
    "without returning a value": Phrase("That function ends without returning a value."),
    "division by zero|FPE": Phrase("That line divides by zero."),
    "integer overflow|cannot be represented|shift": Phrase(
        "That line computes a number that does not fit its type."
    ),
    "not a valid value": Phrase("That line reads a variable that holds no valid value."),
    "variable length array": Phrase("That line makes an array whose size is not positive."),
    "attempting|dealloc-mismatch|delete-type-mismatch": Phrase(
        "That line frees memory twice, or not in the way that it was allocated."
    ),
    "allocation-size|requested|out-of-memory": Phrase("That line asks for too much memory."),
    "param-overlap": Phrase("That line copies between two stretches of memory that overlap."),
    "SEGV|BUS|misaligned|unknown-crash|pointer index|negative-size": Phrase(
        "That line touches memory that is not the program's own."
    ),
    "ABRT": Phrase("The program aborts at that line."),
}
_ADDRESS = re.compile(r" ?0x\w+")


class Attempt:
    """A finished run of a program on a case. It keeps only the start of the output.

    errors: its stderr, with `_OWN_FILE` before the name of each of the program's files.
    """

    def __init__(self, case: Case, run: Run, limits: Limits, errors: str) -> None:
        self.case = case
        self.limits = limits
        self.seen = Seen(case, run.output)
        self.result = _result_of(run, self.seen)
        self.run = run._replace(output=run.output[:SHOWN])
        self._errors = errors

    @property
    def ended_normally(self) -> bool:
        """Whether the program ended by itself and without an error, whatever it printed."""
        return self.result in ("AC", "WA")

    @property
    def ran_on(self) -> bool:
        """Whether the program had to be stopped, for taking too long or printing too much."""
        return self.result in ("TLE", "OLE")

    def wrong_decks(self) -> list[bytes]:
        """Returns the decks whose lines in the output are wrong."""
        return [self.case.decks[line] for line in self.seen.wrong_lines if line < len(self.case)]

    @property
    def signal(self) -> str | None:
        """The name of the signal that ended the program, if one did."""
        if self.run.code - SIGNALLED in list(Signals):
            return Signals(self.run.code - SIGNALLED).name
        return None

    @property
    def last_words(self) -> str:
        """The line of stderr that names the error, with its place in the program if known."""
        words = _error_line(self._errors).replace(_OWN_FILE, "")[:LONGEST_REMARK]
        if frame := _innermost_frame(self._errors):
            words += f" ({frame['file']}:{frame['line']})"
        return printable(words)

    @property
    def only_exited_badly(self) -> bool:
        """Whether the program chose an exit code other than 0, with no signal and no exception."""
        if self.run.exceeded or self.signal or _innermost_frame(self._errors):
            return False
        return self.run.code != 0

    def sanitizer_finding(self) -> Phrase | None:
        """Returns what a sanitizer reported, or None unless it names a line of the program."""
        report = _SANITIZER_FAULT.search(self._errors)
        if not report:
            return None
        if report["kind"] == "stack-overflow":  # such a build has larger frames and a smaller stack
            return None
        start_of_line = self._errors.rfind("\n", 0, report.start()) + 1
        place = _OWN_PLACE.search(self._errors, start_of_line)
        if not place:
            return None
        fault = _ADDRESS.sub("", report["kind"] or report["words"] or "")  # they vary between runs
        line = printable(f"{place['file']}:{place['line']}")
        finding = Phrase("A run with extra checks finds an error at {place}.", place=line)
        for words, meaning in _SANITIZER_WORDS.items():
            if re.search(words, fault):
                return in_a_row([finding, meaning])
        quoted = Phrase("The checks report: {fault}.", fault=printable(fault[:LONGEST_REMARK]))
        return in_a_row([finding, quoted])


class Runner(NamedTuple):
    """Runs one program on any case."""

    sandbox: Sandbox
    program: Program
    limits: Limits
    folder: Path  # where the program's sources are

    def attempt(self, case: Case, time_limits: float = 1) -> Attempt:
        """Runs the program on the case, with that many times the usual time.

        Its output may exceed the limit by four times the size of the input.
        """
        limits = self.limits._replace(
            seconds=self.limits.seconds * time_limits,
            output=self.limits.output + 4 * len(case.text),
        )
        run = self.sandbox.run(self.program.command, limits, case.text)
        errors = run.errors.decode(errors="replace").replace(f"{self.folder}/", _OWN_FILE)
        return Attempt(case, run, limits, with_own_names(errors, self.program.own_names))


def _result_of(run: Run, seen: Seen) -> Result:
    if run.exceeded == "output":
        return "OLE"
    if run.exceeded == "time":
        # A program that prints without end may run out of time before it fills the limit.
        is_flooding = len(run.output) > (1 << 16) + 4 * len(seen.case.text)
        return "OLE" if is_flooding else "TLE"
    if run.exceeded or run.code:
        return "RTE"
    return "WA" if seen.wrong_lines else "AC"


def _error_line(errors: str) -> str:
    """Returns the line with which Java starts its trace, or else the last, as Python has it."""
    lines = [line.strip() for line in errors.splitlines() if line.strip()]
    for line in lines:
        if line.startswith("Exception in"):
            return line
    return lines[-1] if lines else ""


def _innermost_frame(errors: str) -> re.Match[str] | None:
    """Finds where the program's own code failed. Python lists that frame last, and Java first."""
    if python_frames := list(_PYTHON_FRAME.finditer(errors)):
        return python_frames[-1]
    return _JAVA_FRAME.search(errors)
