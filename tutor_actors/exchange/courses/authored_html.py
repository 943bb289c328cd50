"""HTML from another program as a course keeps it: as text if that loses nothing, or else between `[html]` marks."""

import base64
import binascii
import html
import re
from collections.abc import Callable

import nh3

from tutor_actors.content import markup, safe_html
from tutor_actors.content.safe_html import TAG

Finder = Callable[[str], str]  # the name to show a picture or a sound by, or nothing if it cannot be shown

_UNUSED = """acronym address article aside bdi bdo big body button center col colgroup details dfn embed font footer
    form head header html input label link main meta nav nobr nolink option section semantics span summary tex time
    track wbr mstyle mspace mpadded xml"""
_KNOWN = safe_html.TAGS | safe_html.UNSEEN | frozenset(_UNUSED.split())
_ANY_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)(?=([^<>]*>)?)")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")
_STYLES = {"underline": "u", "line-through": "s", "bold": "b", "italic": "i", "super": "sup", "monospace": "code"}
_SIGNS = {"code": "`", "b": "**", "strong": "**", "i": "*", "em": "*", "img": ""}
_BLOCKS = "p|div|br|li|[uod]l|d[td]|t[rdh]|table|thead|tbody|blockquote|hr|h[1-6]"
_AROUND_BLOCKS = re.compile(rf" ?(</?(?:{_BLOCKS})\b[^<>]*>) ?")
_EMPTY = re.compile(r"<(p|div|b|i|u|strong|em)>(?:&nbsp;|<br>| )*</\1>")
_ONE_BLOCK = re.compile(r"<(p|div)>((?:(?!</?(?:p|div)>).)*)</\1>", re.DOTALL)
_BREAK = re.compile(r"</?(?:p|div)>|<br>")
_DISPLAY = re.compile(r"\$\$[^$]{1,3000}\$\$|\\[\[(](?:(?!\\[\[(]).){1,3000}?\\[\])]")
_PLAYED = re.compile(r"\.(?:mp3|wav|ogg|m4a|mp4|webm)$", re.IGNORECASE)
_DATA = re.compile(r"data:\w+/(\w+)[\w+;=-]*;base64,(.*)", re.DOTALL)
_CLEANER = nh3.Cleaner(
    tags={*safe_html.TAGS, "span"},
    clean_content_tags=safe_html.UNSEEN,
    attributes=safe_html.ATTRIBUTES | {"span": {"style"}, "*": set()},
    url_schemes={"http", "https", "data"},
    link_rel=None,
)


def has_tags(text: str) -> bool:
    """For a text that may or may not be HTML. The `<p>` of "What does <p> do?" is never closed."""
    tags = (each for each in _ANY_TAG.finditer(text) if each[3] and each[2].lower() in _KNOWN)
    return any(each[1] or each[2].lower() in ("br", "img", "hr") for each in tags) or bool(_ENTITY.search(text))


def inside(source: str) -> tuple[str, bytes] | None:
    """A name and the bytes for a `data:` address."""
    try:
        return (f"file.{found[1]}", base64.b64decode(found[2])) if (found := _DATA.match(source)) else None
    except (binascii.Error, ValueError):
        return None


def _escaped_if_unknown(tag: re.Match[str]) -> str:
    """So that `List<String>` and `a<b` keep their words. Word's own tags have a colon."""
    return tag[0] if tag[3] and (tag[2].lower() in _KNOWN or ":" in tag[2]) else f"&lt;{tag[0][1:]}"


def _tidied(written: str, find: Finder) -> str:
    pieces = TAG.split(_CLEANER.clean(_ANY_TAG.sub(_escaped_if_unknown, written)))
    parts, closers, verbatim = [re.sub(r"[ \t\n]+", " ", pieces[0])], list[str](), 0
    for at in range(1, len(pieces), 4):
        closing, name, attributes, after = pieces[at : at + 4]
        tag, source = f"<{closing}{name}{attributes}>", safe_html.source_in(attributes)
        verbatim += (-1 if closing else 1) * (name == "pre")
        if name == "span" and closing:
            tag = closers.pop() if closers else ""
        elif name == "span":
            names = [each for style, each in _STYLES.items() if style in attributes]
            tag = "".join(f"<{each}>" for each in names)
            closers.append("".join(f"</{each}>" for each in reversed(names)))
        elif name == "a" and _PLAYED.search(source) and (found := find(html.unescape(source))):
            tag = f'<audio src="{html.escape(found)}"></audio><a>'
        elif source and name != "a":
            found = find(html.unescape(source))
            tag = tag.replace(f'src="{source}"', f'src="{html.escape(found)}"') if found else ""
        parts += [tag, after if verbatim else re.sub(r"[ \t\n]+", " ", after)]
    text = _DISPLAY.sub(lambda formula: _BREAK.sub(" ", formula[0]), _AROUND_BLOCKS.sub(r"\1", "".join(parts)))
    for _ in range(3):
        text = _EMPTY.sub(lambda empty: " " * (empty[1] not in ("p", "div") and " " in empty[0]), text).strip()
        text = whole[2] if (whole := _ONE_BLOCK.fullmatch(text)) else text
    return re.sub(r"\A(?:<br>|&nbsp;| )+|(?:<br>|&nbsp;| ){1,50}\Z", "", text)


def _words(tidied: str) -> str:
    lines = (html.unescape(TAG.sub("", line)).replace("\xa0", " ").rstrip() for line in _BREAK.split(tidied))
    return "\n".join(filter(None, lines)).strip()


def _with_signs(tidied: str) -> str:
    """With `code`, emphasis and pictures as Markdown has them, if they would all show. A chat reads those better."""
    names = [name for closing, name, _ in TAG.findall(_BREAK.sub("", tidied)) if not closing]
    if not _SIGNS.keys() >= set(names):
        return ""

    def sign(tag: re.Match[str]) -> str:
        return f"![](&lt;{safe_html.source_in(tag[3])}>)" if tag[2] == "img" else _SIGNS.get(tag[2], tag[0])

    text = _words(TAG.sub(sign, tidied))
    shown = [name for name in re.findall(r"<(\w+)", markup.rich(text)) if name in _SIGNS]
    is_same = [_SIGNS[each] for each in shown] == [_SIGNS[each] for each in names]
    return text if is_same and not re.search(r'[*`]| alt="[^"]', tidied) else ""


def words_of(text: str) -> str:
    """Of what `kept` gave, for a place that can show no tags."""
    return _words(text[len("[html]") : -len("[/html]")]) if text.startswith("[html]") else text


def kept(written: str, find: Finder) -> str:
    if "<" not in written and "&" not in written:
        return " ".join(written.split())
    tidied = _tidied(written, find)
    if not TAG.search(_BREAK.sub("", tidied)):
        return _words(tidied)
    return _with_signs(tidied) or "[html]" + re.sub(r"\[(?=/?html\])", "&#91;", tidied) + "[/html]"
