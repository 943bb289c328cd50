"""What a reader would see in a piece of HTML."""

import re
from collections.abc import Iterator
from contextlib import suppress

import tinycss2
from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from tutor_actors.content.cards import sounds

Rules = tuple[tuple[str, bool], ...]  # a selector, and whether it hides or shows. A later one wins

MAX_RULES = 300
_BREAKS = {"br", "div", "p", "li", "tr", "hr", "pre", "ul", "ol", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_BREAKS |= {"section", "header", "footer", "article", "main", "center", "dt", "dd", "summary", "figcaption", "table"}
_DRAWINGS = {"svg", "canvas", "object", "video", "embed"}
_UNSEEN = {"script", "style", "template", "noscript", "title", "rp", "iframe", "audio", "-comment", *_DRAWINGS}
_AROUND = {"sup": ("^(", ")"), "sub": ("_(", ")"), "td": (" ", ""), "th": (" ", ""), "rt": ("(", ")")}
_SHORT_SCRIPT = re.compile(r"([_^])\((\d+|\w)\)")
_SPACES, _DOUBLE_SPACES = re.compile(r"[ \t\r\n]+"), re.compile("  +")
_MARKUP = re.compile(r"[<&\n\t\r\xa0]|  |\[sound:|\[anki:")
_DISPLAY = re.compile(r"(?<![\w-])(?:display|visibility)\s*:\s*([\w-]+)", re.IGNORECASE)


class Seen(Struct, frozen=True, gc=False):
    text: str
    picture: bool = False
    sound: bool = False
    pictures: tuple[str, ...] = ()  # the sources of those that have one


def _hides(declarations: str) -> bool | None:
    values = _DISPLAY.findall(declarations.lower())
    return values[-1] in ("none", "hidden", "collapse") if values else None


def hiding_rules(css: str) -> Rules:
    """Those that hold on any screen, with the most specific last."""
    rules = []
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (hides := _hides(tinycss2.serialize(rule.content))) is not None:
            selectors = tinycss2.serialize(rule.prelude).split(",")
            rules += [(each.strip(), hides) for each in selectors if ":" not in each.replace(":not(", "")]
    rules.sort(key=lambda rule: (rule[0].count("#"), rule[0].count(".") + rule[0].count("["), len(rule[0].split())))
    return tuple(rules[:MAX_RULES]) if any(hides for _, hides in rules) else ()


def _hidden_by(rules: Rules, tree: LexborHTMLParser) -> dict[int, bool]:
    hidden: dict[int, bool] = {}
    for selector, hides in rules:
        with suppress(SelectolaxError):
            hidden |= {node.mem_id: hides for node in tree.css(selector)}
    return hidden


def _walk(root: LexborNode, hidden: dict[int, bool], *, readings: bool) -> Iterator[str | LexborNode]:
    """Its text, and its pictures and players, in order."""
    pending: list[tuple[LexborNode | str, bool]] = [(root, False)]
    while pending:
        node, is_verbatim = pending.pop()
        if isinstance(node, str):
            yield node
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            yield text.replace(" ", "\xa0") if is_verbatim else _SPACES.sub(" ", text)
        elif node.is_element_node and (readings or tag != "rt"):
            own = node.attributes
            hides = _hides(style) if (style := own.get("style")) else None
            if hidden.get(node.mem_id, "hidden" in own) if hides is None else hides:
                continue
            if tag in ("img", "audio") or tag in _DRAWINGS:
                yield node
            if tag not in _UNSEEN:
                before, after = ("\n", "\n") if tag in _BREAKS else _AROUND.get(tag, ("", ""))
                inner = list(node.iter(include_text=True))
                if tag == "details" and "open" not in own:
                    inner = [each for each in inner if each.tag == "summary"]
                yield before
                pending += [(after, False), *((each, is_verbatim or tag == "pre") for each in reversed(inner))]


def seen(html: str, rules: Rules = (), *, classes: str = "", readings: bool = True) -> Seen:
    """`classes` are those of the page's body. The `readings` of ruby are given in brackets."""
    if not _MARKUP.search(html):
        return Seen(html.strip())
    html, heard = sounds.TAGS.subn("", html)
    tree = LexborHTMLParser(f'<body class="{classes}"><div id="qa">{html}')
    found = list(_walk(tree.body, _hidden_by(rules, tree), readings=readings)) if tree.body else []
    whole = _DOUBLE_SPACES.sub(" ", "".join(each for each in found if isinstance(each, str)))
    lines = (line.strip(" ").replace("\xa0", " ").rstrip() for line in whole.split("\n"))
    text = "\n".join(filter(None, lines)).strip()
    text = _SHORT_SCRIPT.sub(r"\1\2", text) if "<su" in html else text
    media = [each for each in found if not isinstance(each, str)]
    sources = tuple(source for each in media if each.tag == "img" and (source := each.attributes.get("src")))
    is_heard = bool(heard) or any(each.tag == "audio" for each in media)
    return Seen(text, any(each.tag != "audio" for each in media), is_heard, sources)
