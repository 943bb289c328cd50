"""The practice app in Chromium, inside a host that is built on the `app-bridge` of MCP Apps."""

import pytest

from tests.support.browser import APP_HOST, open_browser, reach
from tests.support.stock import answer_rows, deck, give
from tests.support.study import answer_all, submit, taught_in_chat

pytestmark = [pytest.mark.browser, pytest.mark.app_host]


@pytest.fixture
async def show(site):
    async with open_browser(site.url, expected="status of 40|ERR_FAILED") as new_page:

        async def show_app(host_context, **arguments):
            page = await new_page()
            await page.route(
                "**/chat", lambda route: route.fulfill(content_type="text/html", body="<body style='margin:0'>")
            )
            await page.goto("/chat")
            await page.add_script_tag(path=APP_HOST)
            given = {"token": await site.token(), "args": arguments, "hostContext": host_context}
            found = await page.evaluate("showApp", given)
            assert found == {"mimeType": "text/html;profile=mcp-app", "hidden": ["practice_step"], "ping": {}}
            return page, page.frames[1]

        yield show_app


async def test_the_same_round_works_in_the_chat(site, show):
    await taught_in_chat(site.tutor)
    page, app = await show({"theme": "dark", "locale": "fr-CA"})
    await reach(app, "[data-focus]")  # it must not take the keyboard from the chat
    await answer_all(app, page.keyboard, "app", looked_at=("mark", "end"))
    background = "getComputedStyle(document.body).backgroundColor"
    assert await app.evaluate(background) == "rgb(18, 21, 26)"
    await page.evaluate("bridge.setHostContext({theme: 'light'})")
    for target in ("[data-say]", ".tutor .more a", "#open"):
        await app.click(target)
    await page.wait_for_function("asked.length == 3")
    said, notes, link = await page.evaluate("asked")
    assert "Powers" in said["content"][0]["text"] and said["content"][0]["text"].startswith("Enseigne-moi")
    assert notes["url"].startswith(f"{site.url}/courses/") and link["url"] == f"{site.url}/study"
    assert await app.evaluate(background) == "rgb(246, 246, 243)"
    assert await app.evaluate("innerHeight >= document.body.offsetHeight")
    assert [each["element"] for each in (await site.tutor("review"))["practised"]["missed"]] == ["Expanding"]


async def test_a_lost_reply_spends_the_token_but_the_app_goes_on_and_counts_once(site, show):
    await give(site.tutor, ".csv", deck(3))
    page, app = await show({}, element="word 2")

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await app.fill("#answer", "SEALED2")
    await page.route("**/mcp", lose_the_reply, times=1)
    await submit(app, page.keyboard)
    assert await app.locator(".verdict.right").count() == 1 and len(await answer_rows(site.tutor)) == 1
    await app.click(".tabs a:has-text('Missed')")
    await app.wait_for_selector("h2:has-text('no recent misses')")
