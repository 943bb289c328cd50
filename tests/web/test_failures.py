"""A browser gets a page with a way out, and a program gets JSON."""

import re

import pytest

from tests.support.web import BROWSER, text_of
from tutor_actors.teaching.reports import habits


@pytest.mark.parametrize(
    ("method", "path", "more", "status", "words"),
    [
        ("GET", "/nowhere", {}, 404, "no page at this address"),
        ("GET", "/static/nothing.js", {}, 404, "no page at this address"),
        ("GET", "/metrics", {}, 404, "no page at this address"),
        ("GET", "/signout", {}, 405, "cannot be opened that way"),
        ("GET", "/token", {}, 405, "cannot be opened that way"),
        ("GET", "/authorize", {}, 400, "Go back to the app"),
        ("GET", "/mcp", {}, 200, "add this address to your assistant"),
        ("POST", "/signin", {}, 403, "Open the page again"),
        ("POST", "/signin", {"data": {"email": "x" * 70_000}}, 413, "too large"),
        ("POST", "/signin", {"files": {"email": b"x"}}, 400, "could not do that"),
    ],
)
async def test_a_browser_gets_a_page_with_a_way_out(site, method, path, more, status, words):
    page = await site.http.request(method, path, headers=BROWSER, **more)
    assert page.status_code == status and words in text_of(page) and "Go to the home page" in text_of(page)


async def test_a_program_still_gets_json(site):
    assert (await site.get("/nowhere")).json()["error"] == "not_found"
    assert (await site.get("/mcp", headers={"Accept": "text/event-stream"})).status_code == 401


async def test_under_another_name_a_browser_is_shown_the_right_address(site):
    page = await site.get("/", headers=BROWSER | {"Host": "other.example", "Accept-Language": "fr"})
    assert page.status_code == 421 and f'href="{site.url}"' in page.text and "ne répond pas" in page.text


async def test_a_failure_keeps_the_readers_menu_and_language_and_a_crash_is_a_page_too(site, monkeypatch):
    await site.account()
    await site.sign_in()
    await site.tutor("update_learner_profile", language="Français")
    page = await site.get("/nowhere", headers=BROWSER)
    assert "Réglages" in page.text and "pas de page" in page.text
    monkeypatch.setattr(habits, "answers_today", lambda ctx: 1 / 0)
    page = await site.get("/", headers=BROWSER)
    assert page.status_code == 500 and "Une erreur" in page.text and "division" not in page.text


async def test_static_files_are_kept_only_under_their_digest(site):
    page = await site.get("/signin")
    script = re.search(r'<script src="(.*?)"', page.text)[1]
    assert "script-src 'self';" in page.headers["content-security-policy"]
    kept = [(await site.get(each)).headers["cache-control"] for each in (script, script + "0", "/static/style.css")]
    assert kept == ["max-age=31536000, immutable", "no-cache", "no-cache"]
