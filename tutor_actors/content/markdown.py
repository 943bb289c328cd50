"""A course's notes as HTML. Tags in them stay text, and nothing in them is fetched."""

from markdown_it import MarkdownIt
from markupsafe import Markup

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "heading", "lheading"])
# Their alignment would be a style attribute, which the content security policy forbids.
_MARKDOWN.add_render_rule("th_open", lambda *_: "<th>")
_MARKDOWN.add_render_rule("td_open", lambda *_: "<td>")


def to_html(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))
