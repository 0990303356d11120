"""What grading finds out about one program."""

from dataclasses import dataclass, field


@dataclass
class Report:
    """One program's grade. The fields are those of `grade --json`, as docs/grading.md has them."""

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
