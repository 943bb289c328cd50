"""The names of a course's concepts, indexed exactly and loosely."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def clean(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def fold(name: str) -> str:
    """The form in which names are compared when they do not match exactly."""
    return " ".join(unicodedata.normalize("NFC", name.casefold()).split())


def sort_key(text: str) -> str:
    """Without case, width or Latin accents. Other marks, as in kana, make another letter."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'").replace("œ", "oe"))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", letters))


class NameIndex(dict[str, int]):
    """Each concept's id by its name. Change it only by these methods, which keep `folded` in step."""

    def __init__(self) -> None:
        self.folded: dict[str, tuple[str, ...]] = {}

    def copy(self) -> "NameIndex":
        new = NameIndex()
        new.update(self)
        new.folded = self.folded.copy()
        return new

    def matches(self, name: str) -> list[str]:
        """The name itself, or else those that differ from it only in case and spacing."""
        name = clean(name)
        return [name] if name in self else list(self.folded.get(fold(name), ()))

    def add(self, name: str, concept_id: int) -> None:
        if name not in self:
            key = fold(name)
            self.folded[key] = (*self.folded.get(key, ()), name)
        self[name] = concept_id

    def reorder(self, same: dict[str, int]) -> None:
        self.clear()
        self.update(same)

    def discard(self, name: str) -> None:
        if self.pop(name, None) is not None:
            key = fold(name)
            if others := tuple(each for each in self.folded.pop(key) if each != name):
                self.folded[key] = others
