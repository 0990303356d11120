"""`judge --answers`: a file of verdicts for each input. One bad input does not stop the rest."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ..backend.results import Outcomes
from ..engine.reader import Reader
from ..engine.tasks import Judge
from ..errors import InputError, UsageError, counted, describe
from ..sources.compression import SUFFIXES
from ..sources.inputs import Input
from ..sources.paths import as_descriptor, is_url
from ..system.pipes import is_terminal
from .inputs import named_inputs, open_reader
from .options import rules_in
from .output import complain
from .progress import Bar
from .saving import Originals, open_entry


def write_answers(args: Namespace) -> int:
    if "-" in (*args.files, args.output):
        raise UsageError("--answers needs named files or folders, not standard input or output")
    with open_reader(args, bar := Bar(args)) as reader:
        answers = Answers(
            reader, Judge(rules=rules_in(args)), bar, args.output, Originals(args.files)
        )
        for given in named_inputs(args):
            answers.answer_all(given)
    if answers.failed or (is_terminal(sys.stderr) and not args.quiet):
        complain(f"{counted(answers.written, 'file')} answered, {answers.failed:,} failed")
    return answers.code


class Answers:
    def __init__(
        self, reader: Reader, task: Judge, bar: Bar, folder: str | None, inputs: Originals
    ) -> None:
        self.reader, self.bar, self.folder, self.inputs = reader, bar, folder, inputs
        self.task = task
        self.claimed: set[str] = set()
        self.written = self.failed = self.code = 0

    def answer_all(self, given: Input) -> None:
        with self._reported(), closing(self.reader.files([given], self.task)) as files:
            for file, batches in files:
                folder = self._folder(given, file)
                with self._reported():
                    self._write(self._claim(folder, file), batches)

    def _folder(self, given: Input, file: Input) -> str:
        """The one that this file's answers must not leave."""
        if self.folder is not None:
            return self.folder
        path = given.path or ""
        if given.is_folder():
            return path
        if file.inner is not None or is_url(path) or as_descriptor(path):
            raise UsageError(f"{given.name}: --answers needs -o FOLDER for an archive or a URL")
        return os.path.dirname(path)

    def _claim(self, folder: str, file: Input) -> str:
        """The path for the file's answers."""
        stem, suffix = os.path.splitext(file.inner or os.path.basename(file.name))
        stem = os.path.splitext(stem)[0] if suffix.lower() in SUFFIXES else stem
        path = os.path.join(folder, f"{stem}.ans")
        if "\0" in stem or (os.name == "nt" and ":" in stem):  # that names a drive or a stream
            raise InputError("no file can have such a name", file.name)
        real = _resolved(*os.path.split(path))
        is_inside = real.startswith(_resolved(folder, ""))
        if not is_inside or os.path.isabs(stem) or ".." in stem.split("/"):
            raise InputError(f"its answers would be written outside {folder or '.'}", file.name)
        if real in self.claimed:
            raise InputError(f"{path} is for the answers of an earlier input", file.name)
        try:
            self.inputs.protect(path, path)
        except UsageError:
            raise InputError(f"its answers would overwrite the input {path}", file.name) from None
        self.claimed.add(real)
        return path

    def _write(self, path: str, batches: Iterator[Outcomes]) -> None:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open_entry(path) as write:
            for outcomes in batches:
                write(self.reader.resources.backend.spell_verdicts(outcomes.won))
        self.written += 1

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self.bar.clear()
            complain(describe(error) if isinstance(error, OSError) else str(error))
            self.failed += 1
            self.code = max(self.code, 2 if isinstance(error, OSError) else 1)


def _resolved(folder: str, name: str) -> str:
    """The path of that entry, with its folder's links followed, and Windows' case folded."""
    return os.path.normcase(os.path.join(os.path.realpath(folder), name))
