"""A learner's own course, from a file."""

import pytest

from tests.support.stock import deck
from tests.support.web import BROWSER, hidden_fields, problems_of, text_of
from tutor_actors.web import uploads


@pytest.fixture
async def upload(site):
    await site.account()
    await site.sign_in()
    hidden = hidden_fields(await site.get("/upload"))

    async def send(file_name, content, **fields):
        return await site.post("/upload", data=hidden | fields, files={"file": (file_name, content)}, headers=BROWSER)

    return send


async def test_a_deck_larger_than_a_form_becomes_a_course_and_is_replaced_only_on_request(site, upload):
    page = await upload("<b>Words.csv", deck(4_000), history="on")
    assert "“<b>Words” is ready Concepts: 4,000. Questions: 4,000." in text_of(page)
    assert "<b>Words" not in page.text

    page = await upload("other.csv", deck(3), name=" <B>words ")
    assert "You already have a course named “<b>Words”" in problems_of(page)["name"]
    assert "Concepts: 3." in text_of(await upload("other.csv", deck(3), name="<b>Words", replace="on"))
    assert [len(each.course.concepts) for each in (await site.tutor.state()).active()] == [3]


async def test_what_cannot_be_taken_is_explained_and_changes_nothing(site, upload, monkeypatch):
    page = await upload("c.md", "# C\n## a\nRequires: <i>b\n## c\nRequires: d\n", name="Kept")
    assert "The file has 2 faults, so nothing was changed Line 3" in text_of(page)
    assert (page.status_code, 'value="Kept"' in page.text, "<i>" in page.text) == (400, True, False)
    assert (await upload("a.csv", deck(1), csrf="stale")).status_code == 403
    for _ in range(uploads.A_MINUTE - 2):
        assert problems_of(await upload("", "")) == {"file": "Choose a file."}
    assert (await upload("a.csv", deck(1))).status_code == 429
    monkeypatch.setattr(uploads, "MAX_MEGABYTES", 1)
    assert "over 1 MB" in problems_of(await upload("a.csv", "x" * 1_100_000))["file"]
    site.http.cookies.clear()
    assert (await upload("a.csv", deck(1))).headers["location"].startswith("/signin")
    assert not (await site.tutor.state()).enrolments
