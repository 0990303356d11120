"""Why a submission cannot be graded, in words for the student who handed it in."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from ..errors import InputError
from .phrases import Phrase, in_a_row

MOST_NAMES = 3  # of the files that were found in place of a program

_ARCHIVES = (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".png", ".jpg", ".jpeg")
_COMPILED = (".exe", ".class", ".jar", ".o", ".obj", ".pyc")


class Ungradable(InputError):
    """A submission cannot be graded. Unlike `reason`, the `phrase` can be translated."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.phrase = phrase


class NoProgram(Ungradable):
    """A submission holds no program, but only the files at these paths.

    disguised: the path of one that would be a source without its last suffix, if there is any.
    """

    def __init__(self, paths: Iterable[str], disguised: str | None = None) -> None:
        files = [PurePosixPath(path) for path in sorted(paths)]
        if disguised:
            file = PurePosixPath(disguised)
            template = "Rename {name} to {better}, and hand it in again."
            advice = Phrase(template, name=file.name, better=file.stem)
        else:
            advice = _advice(files)
        super().__init__(in_a_row([_found(files), advice]))


def _found(files: list[PurePosixPath]) -> Phrase:
    if not files:
        return Phrase("It holds no files.")
    names = [file.name for file in files[:MOST_NAMES]]
    if len(files) > MOST_NAMES:
        names.append("...")
    template = "No program in C, C++, Java or Python was found, only this: {names}."
    return Phrase(template, names=", ".join(names))


def _advice(files: list[PurePosixPath]) -> Phrase:
    """Returns what to hand in instead of these files."""
    hand_in = Phrase("Hand in your source files (.c, .cpp, .java or .py), loose or in a .zip.")
    suffixes = {file.suffix.lower() for file in files}
    if suffixes.intersection(_ARCHIVES):
        why = Phrase("The only kinds of archive that can be opened are zip and tar.")
    elif suffixes.intersection(_DOCUMENTS):
        why = Phrase("Code in a document or a picture cannot be compiled.")
    elif suffixes.intersection(_COMPILED):
        why = Phrase("Compiled files are not enough.")
    elif any(file.name == "onlinetext.html" for file in files):
        why = Phrase("Text that is typed into Moodle is not graded.")
    else:
        return hand_in
    return in_a_row([why, hand_in])


def check_count(found: int, most: int, what: Phrase) -> None:
    """Raises `Ungradable` if a submission has too many of something."""
    if found > most:
        raise too_much(most, what)


def too_much(most: int, what: Phrase) -> Ungradable:
    """Returns the error for a submission that is over one of its limits."""
    template = "A submission may have at most {most} {what}. Hand in only your source files."
    return Ungradable(Phrase(template, most=most, what=what))
