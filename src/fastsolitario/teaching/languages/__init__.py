"""The table of languages that can be graded. `interface.py` says what each of them supplies."""

from pathlib import PurePath

from .interface import Language
from .java import JAVA
from .native import CPP, C
from .python import PYTHON

# If a submission has equally good programs in two languages, the earlier one here is graded.
LANGUAGES = (CPP, C, JAVA, PYTHON)


def language_of(path: str) -> Language | None:
    """Returns the language that a file's suffix stands for, or None if the file is no source."""
    suffix = PurePath(path).suffix
    for spelling in (suffix, suffix.lower()):  # the exact one first, since .C is C++ and .c is C
        for language in LANGUAGES:
            if spelling in language.suffixes:
                return language
    return None
