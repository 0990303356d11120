"""What grading finds out about one program."""

from dataclasses import dataclass, field


@dataclass
class Report:
    """One program's grade. Its fields are the columns of stored sheets, so new ones go last.

    program: its path.
    result: that of the first test that it fails, or None with an `error`.
    passed, tests: the tests that it passed, and the tests in all. That is no measure of merit: one
        that always prints GANA passes more than a right one that also prints a prompt.
    seconds: the CPU time of its slowest run.
    input: the smallest failing input found, or None if it is right or only slow.
    mistake: what its failures amount to.
    test: the name of the first test that it fails.
    expected, found: the right output for `input`, and the start of the program's.
    detail: how a run ended, and what to do about it; or what the compiler said.
    error: why it could not be graded.
    observed: facts that claim no cause, and what a sanitizer found.
    entry: the file or the class that was run.
    student: a name for its author, which no other row has.
    """

    program: str
    result: str | None = None
    passed: int = 0
    tests: int = 0
    seconds: float = 0.0
    input: str | None = None
    mistake: str | None = None
    test: str | None = None
    expected: str | None = None
    found: str | None = None
    detail: str | None = None
    error: str | None = None
    observed: list[str] = field(default_factory=list)
    entry: str | None = None
    student: str = ""

    @property
    def has_news(self) -> bool:
        """Whether there is more to tell than that the program was accepted."""
        return self.result != "AC" or bool(self.observed)
