"""Research notes. They are kept in passages, and a passage that names a locked element is withheld."""

import re

from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import fold
from tutor_actors.pedagogy.turn import Turn

_BREAK = re.compile(r"\n[ \t]*\n|\n(?=#+ |[-*•] |\d+[.)] )")
_HEADING = re.compile(r"#+ .*|\*\*.*\*\*:?|.*:")
_SEPARATORS = str.maketrans("_-", "  ")
MAX_HEADING = 200


def passages(text: str) -> list[str]:
    """Paragraphs and list items. Each keeps the heading that it stood under, which may be all that names it."""
    found, heading, bare = [], "", False
    for block in filter(None, map(str.strip, _BREAK.split("\n".join(text.splitlines())))):
        first, _, rest = block.partition("\n")
        if len(first) <= MAX_HEADING and _HEADING.fullmatch(first):
            found += [heading] if bare else []
            heading, block = first, rest.strip()
        bare = not block
        if block:
            found.append(f"{heading}\n{block}".strip())
    return [*found, heading] if bare else found


def _searchable(text: str) -> str:
    return fold(text.translate(_SEPARATORS))


def _names_it(text: str, name: str) -> bool:
    """Whether the name stands there as a word, or its plural. Scripts without spaces need no boundary."""
    at = text.find(name)
    while at >= 0:
        after = text[at + len(name) : at + len(name) + 3]
        edges = (text[at - 1 : at], (after[2:] if after.startswith("es") else after.removeprefix("s"))[:1])
        if not any(edge.isascii() and edge.isalnum() for edge in edges):
            return True
        at = text.find(name, at + 1)
    return False


def _mentions(domain: Domain) -> list[set[int]]:
    derived = domain.derived
    if derived.mentions is None:
        texts = [_searchable(passage) for passage in domain.notes]
        whole = "\n".join(texts)
        known = [(_searchable(name), key) for name, key in (*domain.former_names.items(), *derived.ids.items())]
        names = [(name, key) for name, key in known if name and key in domain.concepts and name in whole]
        derived.mentions = [{key for name, key in names if name in text and _names_it(text, name)} for text in texts]
    mentions: list[set[int]] = derived.mentions
    return mentions


def readable(turn: Turn, domain: Domain, *, about: int | None = None) -> list[str]:
    if not domain.notes:
        return []
    nodes = frontier(turn, domain).nodes
    return [
        passage
        for passage, named in zip(domain.notes, _mentions(domain), strict=True)
        if (about is None or about in named) and not any(nodes[key].locked for key in named)
    ]
