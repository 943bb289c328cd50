"""In Chromium, with no assistant and default settings, a new user finishes a course by keyboard."""

import re
from datetime import UTC, datetime

import pytest

from tests.journeys import authors
from tests.journeys.courses import SELF_JUDGED
from tests.support import data
from tests.support.browser import enter, open_browser, press, reach
from tests.support.clock import HOUR
from tests.support.courses import EXAMPLES
from tests.support.study import submit
from tests.support.web import running_site
from tutor_actors.config import Settings

pytestmark = pytest.mark.browser

MAX_VISITS, MAX_SCREENS = 20, 150


async def shown(page, selector):
    return " ".join((await page.text_content(selector)).split())


async def sign_up_and_upload(page, file):
    await page.goto("/")
    await press(page, 'main a[href^="/create"]')
    await enter(page)
    await press(page, '#now a[href="/upload"]')
    await page.set_input_files("#file", file)
    await press(page, "main form button")
    await press(page, "[value=add]")
    await press(page, '#ready a[href^="/study"]')


async def sit(page, answer):
    """To the end of today. `answer` presses the keys for a question."""
    for _ in range(MAX_SCREENS):
        if await page.locator(".card.ending").count():
            return
        await page.wait_for_selector("#screen [data-focus]:focus")
        if await page.locator("form[data-onward], button[value=knew]").count():
            await submit(page, page.keyboard)
        else:
            await answer(page)
    raise AssertionError("The sitting does not end")


async def reply(page, text):
    if lists := await page.locator("select.part").all():
        for each, match in zip(lists, re.findall("→ ([^;]+)", text), strict=True):
            await each.select_option(match)
        await reach(page, ".acts button:not([value])")
        await submit(page, page.keyboard)
    elif options := await page.locator(".option").evaluate_all("found => found.map(each => each.value)"):
        await submit(page, page.keyboard, str(options.index(text) + 1))
    else:
        await page.keyboard.type(text if await page.locator(".typed").count() else "")
        await submit(page, page.keyboard)


async def finish(tmp_path, clock, file, answer):
    """How many concepts there are, once all are mastered."""
    default = Settings.model_fields["mcp_rate_limit"].default
    async with running_site(tmp_path / "site.db", clock, mcp_rate_limit=default) as site, open_browser(site.url) as new:
        page = await new()
        await sign_up_and_upload(page, file)
        for _ in range(MAX_VISITS):
            await sit(page, answer)
            assert not await page.locator(".card.tutor").count()
            day = datetime.fromisoformat(await page.get_attribute(".ending time.back", "datetime"))
            await press(page, 'header nav a[href="/"]')
            mastered, total = map(int, re.findall(r"\d+", await shown(page, ".course .spread span")))
            if mastered == total:
                return total
            clock.advance(day.replace(tzinfo=UTC).timestamp() + 9 * HOUR - clock.now())
            await page.reload()
            if await page.locator("#password").count():  # a sign-in lasts two weeks
                await enter(page)
            await press(page, '#now a[href^="/study"]')
    raise AssertionError(f"{mastered} of {total} are mastered after {MAX_VISITS} days")


@pytest.mark.parametrize(("file", "course"), [("fractions.md", authors.fractions), ("elements.csv", authors.elements)])
async def test_a_new_user_finishes_each_example(tmp_path, clock, file, course):
    concepts = course().concepts

    async def answer(page):
        wording = await shown(page, ".asked")
        (question,) = (each for concept in concepts for each in concept.questions if each.is_worded(wording))
        clock.advance(10)
        await reply(page, question.right(wording))
        assert question.check in SELF_JUDGED or await page.locator(".verdict.right").count()

    assert await finish(tmp_path, clock, EXAMPLES / file, answer) == len(concepts)


@pytest.mark.data
@pytest.mark.parametrize("file", ["questions-kinds.gift", "questions-numbers.gift"])
async def test_a_new_user_learns_each_gift_sample_from_its_keys(tmp_path, clock, file):
    """They give up on a question that they have not met, and remember its key. The third sample has one question."""
    keys = {}

    async def answer(page):
        options = await page.locator(".option").evaluate_all("found => found.map(each => each.value).sort()")
        question = await shown(page, ".asked"), *options
        clock.advance(10)
        if question in keys:
            await reply(page, keys[question])
            assert await page.locator(".verdict.right").count(), (question, keys[question])
        else:
            await reach(page, "button[value=give_up]")
            await submit(page, page.keyboard)
            keys[question] = await shown(page, ".verdict .key")

    assert await finish(tmp_path, clock, data.FOLDER / file, answer) == 1
