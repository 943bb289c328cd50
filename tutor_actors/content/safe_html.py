"""An author's HTML, with only the tags that give text its shape. Nothing in it runs, styles the page or is fetched."""

import re
from collections.abc import Callable

import nh3

_TAGS = """a abbr audio b blockquote br caption cite code dd del div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i
    img ins kbd li mark ol p pre q rp rt ruby s samp small source strike strong sub sup table tbody td tfoot th thead tr
    tt u ul var video math mfrac mi mn mo mover mroot mrow msqrt msub msubsup msup mtable mtd mtext mtr munder
    munderover"""
TAGS = frozenset(_TAGS.split())
ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start", "type"},
    **{tag: {"src"} for tag in ("audio", "video", "source")},
    **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
}
UNSEEN = {"script", "style", "title", "annotation", "svg", "iframe", "object", "select", "textarea"}
TAG = re.compile(r'<(/?)([a-z0-9]+)((?: [a-z-]+="[^"]*")*)>')  # as the sanitiser writes them
_SOURCE = re.compile(r' (?:src|href)="([^"]*)"')
_ALT = re.compile(r' alt="([^"]*)"')
_WEB = re.compile(r"https?://", re.IGNORECASE)
_VERBATIM = ("code", "pre", "kbd", "samp", "tt", "math")
_CLEANER = nh3.Cleaner(
    tags=set(TAGS), clean_content_tags=UNSEEN, attributes=ATTRIBUTES | {"*": set()}, url_schemes={"http", "https"}
)


def source_in(attributes: str) -> str:
    """Still escaped."""
    return found[1] if (found := _SOURCE.search(attributes)) else ""


def shown(html: str, text: Callable[[str], str], file: Callable[[str, str], str]) -> str:
    """`text` sets what is not code, and `file` a picture or a sound, by its name and description. Both come escaped."""
    pieces, verbatim = TAG.split(_CLEANER.clean(html)), 0
    parts = [text(pieces[0])]
    for at in range(1, len(pieces), 4):
        closing, name, attributes, after = pieces[at : at + 4]
        verbatim += (-1 if closing else 1) * (name in _VERBATIM)
        if name in ("img", "audio", "video", "source"):
            alt = _ALT.search(attributes)
            parts.append(file(source, alt[1] if alt else "") if (source := source_in(attributes)) else "")
        elif name == "a" and not _WEB.match(source_in(attributes)):
            parts.append(f"<{closing}a>")
        else:  # a heading in a question is none of the page's
            parts.append(f"<{closing}{'p' if re.fullmatch('h[1-6]', name) else name}{attributes}>")
        parts.append(after if verbatim else text(after))
    return "".join(parts)
