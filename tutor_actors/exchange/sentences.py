"""What is said about a file, kept as a key and its values until the reader's language is known."""

from typing import Any

from babel.numbers import format_decimal

from tutor_actors.messages import CATALOGUES, say
from tutor_actors.teaching.names import quoted


def is_worded(key: str) -> bool:
    return key in CATALOGUES["en"]["file"]


class Sentence:
    """Its words are in the messages' section `file`. A value can be another sentence, or a list of names."""

    __slots__ = ("_key", "_values")

    def __init__(self, key: str, /, **values: object) -> None:
        self._key, self._values = key, values

    def __add__(self, other: "Sentence") -> "Sentence":
        return Sentence("both", first=self, second=other)

    def text(self, language: str) -> str:
        return say(language, f"file.{self._key}", **{name: _shown(it, language) for name, it in self._values.items()})


def _shown(value: Any, language: str) -> object:
    if isinstance(value, Sentence):
        return value.text(language)
    if isinstance(value, int):
        return format_decimal(value, locale=language)
    return quoted(value, language) if isinstance(value, list | tuple) else value
