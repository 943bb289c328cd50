"""Reading a page as a person and their browser do."""

import csv
import io
import re
from datetime import date

from selectolax.lexbor import LexborHTMLParser


def parse(html):
    return LexborHTMLParser(html).root


def text(node, selector=None):
    """On one line. It is empty if there is no such element."""
    found = node.css_first(selector) if selector else node
    return " ".join(found.text().split()) if found else ""


def attribute(node, selector, name):
    found = node.css_first(selector)
    return found.attributes.get(name) if found else None


def numbers(node, selector=None):
    return [int(each) for each in re.findall(r"\d+", text(node, selector))]


def day_named(node):
    """For coming back."""
    named = attribute(node, "time.back", "datetime")
    return named and date.fromisoformat(named)


def need(node, selector):
    found = node.css_first(selector)
    assert found, f"there is no {selector} in: {text(node, 'main') or text(node)}"[:500]
    return found


def fields(form):
    """What a browser sends, besides the button."""
    found = {}
    for each in form.css("input[name], textarea[name], select[name]"):
        given = each.attributes
        if each.tag == "select":
            found[given["name"]] = attribute(each, "[selected]", "value") or attribute(each, "option", "value") or ""
        elif given.get("type") in ("checkbox", "radio"):
            found |= {given["name"]: given.get("value") or "on"} if "checked" in given else {}
        elif given.get("type") != "file":
            found[given["name"]] = each.text() if each.tag == "textarea" else given.get("value") or ""
    return found


def pressing(form, name, value=None):
    """The field of a button that the form must have."""
    button = need(form, f'button[name="{name}"]' + (f'[value="{value}"]' if value else ""))
    return {name: button.attributes.get("value") or ""}


def table(content):
    return list(csv.DictReader(io.StringIO(content.removeprefix("\ufeff"))))
