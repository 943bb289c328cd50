"""A course's notes as HTML, with their mathematics set. Tags in them stay text, and nothing in them is fetched."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from tutor_actors.content import markup

_FORMULA = re.compile(markup.MATHEMATICS, re.DOTALL)


def _formula(state: StateInline, silent: bool) -> bool:
    """Past the limit, a formula is left as it was written."""
    if state.env["formulas"] <= 0 or not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.env["formulas"] -= 1
        latex, display = found[found.lastindex or 0], found.lastgroup in markup.DISPLAYED
        state.push("html_inline", "", 0).content = str(markup.formula(latex, display=display))
    state.pos = found.end()
    return True


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "heading", "lheading"])
_MARKDOWN.inline.ruler.before("escape", "formula", _formula)
# Their alignment would be a style attribute, which the content security policy forbids.
_MARKDOWN.add_render_rule("th_open", lambda *_: "<th>")
_MARKDOWN.add_render_rule("td_open", lambda *_: "<td>")


def to_html(text: str, *, max_formulas: int = 2_000) -> Markup:
    return Markup(_MARKDOWN.render(text, {"formulas": max_formulas}))
