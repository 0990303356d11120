"""Sentences for students. They are written in English, and `spanish.py` has each one again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from ..errors import plural
from .spanish import SPANISH


class Phrase(str):
    """English text that remembers its template and its values, so that it can be translated.

    A value may be a `Phrase` too, and is then translated along with it.
    """

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> Self:
        phrase = super().__new__(cls, template.format(**values))
        phrase.template = template
        phrase.values = values
        return phrase


class Hint(Phrase):
    """A sentence on where a cause might lie. It is left out once a cause has been found."""


def without_hints(sentences: Sequence[Phrase]) -> list[Phrase]:
    """Returns the sentences that tell what was observed."""
    return [sentence for sentence in sentences if not isinstance(sentence, Hint)]


def translate(text: object, language: str) -> str:
    """Returns a `Phrase` in the language, "en" or "es". Anything else is only made a string."""
    if not isinstance(text, Phrase) or language == "en":
        return str(text)
    values = {name: translate(value, language) for name, value in text.values.items()}
    return SPANISH[text.template].format(**values)


def amount(number: int, noun: str) -> Phrase:
    """Returns a number with its noun, such as "1 deal" or "12 passes"."""
    return Phrase("{number} " + plural(noun, number), number=number)


def in_a_row(sentences: Sequence[Phrase]) -> Phrase:
    """Returns one or more sentences as one phrase."""
    first, *others = sentences
    if not others:
        return first
    return Phrase("{first} {rest}", first=first, rest=in_a_row(others))
