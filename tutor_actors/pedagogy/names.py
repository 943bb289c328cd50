"""Finding domains and concepts by what a caller typed."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from itertools import islice
from typing import Generic, TypeVar

from tutor_actors.errors import Refusal
from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy.turn import Turn

T = TypeVar("T")
SHOWN = 8


def clean(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def fold(name: str) -> str:
    """The form in which names are compared when they do not match exactly."""
    return " ".join(unicodedata.normalize("NFC", name.casefold()).split())


def quoted(names: Iterable[str]) -> str:
    shown = [f'"{name}"' for name in islice(names, SHOWN + 1)]
    return ", ".join(shown[:SHOWN]) + (" and more" if len(shown) > SHOWN else "")


def nearest(name: str, known: Collection[str]) -> list[str]:
    # difflib is quadratic in the length of a name, and this runs on the event loop.
    short = {fold(candidate)[:40]: candidate for candidate in known}
    target = fold(name)[:40]
    letters = set(target)
    likely = sorted(short, key=lambda candidate: len(letters.symmetric_difference(candidate)))[:100]
    return [short[match] for match in get_close_matches(target, likely, n=3, cutoff=0.5)]


class Names(Generic[T]):
    """Matches a name exactly, or else ignoring case and spacing if just one fits."""

    def __init__(self, exact: Mapping[str, T]) -> None:
        self._exact = exact
        self._folded: dict[str, list[str]] = {}

    def matches(self, name: str) -> list[str]:
        name = clean(name)
        if name in self._exact:
            return [name]
        if not self._folded:
            for known in self._exact:
                self._folded.setdefault(fold(known), []).append(known)
        return self._folded.get(fold(name), [])

    def find(self, name: str, where: str) -> T:
        matches = self.matches(name)
        if len(matches) == 1:
            return self._exact[matches[0]]
        if matches:
            raise Refusal(f'{where}: "{name}" could be {quoted(matches)}. Send one of them exactly.')
        close = nearest(name, self._exact)
        hint = f"Nearest: {quoted(close)}" if close else f"Known: {quoted(self._exact) or 'none yet'}"
        raise Refusal(f'{where}: unknown concept "{name}". {hint}. Use a name that the graph has.')


def find_concept(domain: Domain, name: str, argument: str = "concept") -> Concept:
    ids = domain.derived.ids
    return domain.concepts[ids.get(name) or Names(ids).find(name, argument)]


def find_domain(turn: Turn, domain_id: str, *, archived: bool = False) -> Domain | None:
    """The domain with that id, or the default one (if any) when there is no id."""
    if not domain_id.strip():
        return turn.learner.default_domain()
    domain = turn.learner.domains.get(domain_id.strip())
    if domain is None:
        known = [f"{known.id} ({known.name})" for known in turn.learner.all_domains()[:SHOWN]]
        raise Refusal(f'domain not found: "{domain_id}". Send one of these ids: {", ".join(known) or "none yet"}.')
    if domain.archived and not archived:
        raise Refusal(f'domain not found: "{domain.name}" is archived. Call unarchive_domain to bring it back.')
    return domain


def scope(turn: Turn, domain_id: str) -> list[Domain]:
    """The domain with that id, or all the active ones when there is no id."""
    domain = find_domain(turn, domain_id) if domain_id else None
    return [domain] if domain else turn.learner.active_domains()
