"""Checks the `.ans` files beside the user's tests, which may have been made for other rules."""

import os
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from ..backend.resources import Resources
from ..errors import InputError, UsageError, counted
from ..files.inputs import Input, NamedFile
from ..files.sources import Meter, Source
from ..pipeline.jobs import Job, Options
from ..pipeline.shapes import Archive, classify
from ..pipeline.tasks import Check
from ..text.signatures import SUFFIXES
from .cases import Case
from .checking import Checked, compare


def check_answer_files(
    inputs: Iterable[Input], tests: Sequence[Case], resources: Resources
) -> None:
    """Raises `UsageError` unless each test's `.ans`, if it has one, holds the true verdicts.

    inputs: the files and the archives that the tests were read from.
    """
    by_name = {test.name: test for test in tests}
    by_stem = {_stem(test.name): test for test in tests}
    for file in inputs:
        if file.name in by_name:
            path = f"{_stem(file.path or '')}.ans"
            if file.path and path != file.path and os.path.isfile(path):
                _check(NamedFile(path, path), by_name[file.name], resources)
        elif tests:
            for member in _members(file, tests[0], resources):
                is_answer = _uncompressed(member.name).endswith(".ans")
                if is_answer and member.name not in by_name and _stem(member.name) in by_stem:
                    _check(member, by_stem[_stem(member.name)], resources)


def _members(archive: Input, test: Case, resources: Resources) -> Iterator[Input]:
    """Yields every file in the archive that a test comes from."""
    job = Job(Check(test.rules), Options(globs=["*"]), resources)
    with archive.open(Meter()) as contents:
        shape = classify(archive, contents, job)
        if isinstance(shape, Archive) and isinstance(contents, Source):
            yield from (
                one for one in shape.members(archive, contents, job) if isinstance(one, Input)
            )


def _check(answers: Input, test: Case, resources: Resources) -> None:
    try:
        result = compare(answers, BytesIO(test.outcomes.won), resources)
    except InputError as error:
        raise UsageError(f"{answers.name}: {error.reason}") from None
    if not result.accepted:
        remedy = "if it was made for other rules, give them with --draw, --passes or --ranks"
        raise UsageError(f"{answers.name}: {_difference(result, test)}: {remedy}")


def _difference(result: Checked, test: Case) -> str:
    if result.first_wrong_deal is None:
        return f"expected {counted(len(test), 'verdict')}, found more"
    found = "nothing" if result.found is None else f"'{result.found}'"
    return f"deal {result.first_wrong_deal}: expected {result.expected}, found {found}"


def _stem(name: str) -> str:
    """Returns what a test and its answers share: "data/1" for data/1.in.gz and data/1.ans."""
    return os.path.splitext(_uncompressed(name))[0]


def _uncompressed(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    return stem if suffix.lower() in SUFFIXES else name
