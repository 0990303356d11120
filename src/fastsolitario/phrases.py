"""Sentences for students. They are written in English, and `spanish.py` has each one again."""

from __future__ import annotations

from .spanish import SPANISH


class Phrase(str):
    """The English text, which still knows its template. A value may be a `Phrase` too."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> Phrase:
        phrase = super().__new__(cls, template.format(**values))
        phrase.template, phrase.values = template, values
        return phrase


def translate(text: object, language: str) -> str:
    """Anything but a `Phrase` stays as it is."""
    if not isinstance(text, Phrase) or language == "en":
        return str(text)
    values = {name: translate(value, language) for name, value in text.values.items()}
    return SPANISH[text.template].format(**values)


def amount(number: int, noun: str) -> Phrase:
    """Such as "1 deal" or "12 passes"."""
    plural = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return Phrase(f"{{number}} {noun}{plural}", number=number)
