"""Matching what someone typed against known names."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import islice

from tutor_actors.messages import say
from tutor_actors.model.names import NameIndex, fold
from tutor_actors.refusals import Refused

SHOWN = 8
MAX_COMPARED = 2_000


def some(names: Iterable[str]) -> tuple[str, ...]:
    """As many as `quoted` needs."""
    return tuple(islice(names, SHOWN + 1))


def quoted(names: Iterable[str], language: str = "en") -> str:
    shown = [say(language, "file.quoted", name=name) for name in some(names)]
    listed = ", ".join(shown[:SHOWN])
    return say(language, "file.and_more", names=listed) if len(shown) > SHOWN else listed


def nearest(name: str, known: Collection[str]) -> list[str]:
    # difflib is quadratic in the length of a name, and this runs on the event loop.
    if len(known) > MAX_COMPARED:  # a slip seldom spoils both ends of a name
        start, end = name[: len(name) // 2], name[len(name) // 2 :]
        known = list(islice((each for each in known if start in each or end in each), MAX_COMPARED))
    short = {fold(candidate)[:40]: candidate for candidate in known}
    target = fold(name)[:40]
    letters = set(target)
    likely = sorted(short, key=lambda candidate: len(letters.symmetric_difference(candidate)))[:100]
    return [short[match] for match in get_close_matches(target, likely, n=3, cutoff=0.5)]


def find(ids: NameIndex, name: str, field: str) -> int:
    """The one concept that it matches. `field` says where the name was given, for a refusal."""
    matches = ids.matches(name)
    if len(matches) == 1:
        return ids[matches[0]]
    if matches:
        raise Refused("ambiguous_concept", field=field, name=name, matches=matches)
    raise Refused("unknown_concept", field=field, name=name, nearest=nearest(name, ids), known=some(ids))
