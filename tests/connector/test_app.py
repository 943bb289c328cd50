"""The practice app in Chromium, inside a host that is built on the `app-bridge` of MCP Apps."""

import pytest

from tests.support.browser import APP_HOST, look, open_browser, reach
from tests.support.in_parts import course
from tests.support.stock import answer_rows, deck, give, product
from tests.support.study import answer_all, submit, taught_in_chat

pytestmark = [pytest.mark.browser, pytest.mark.app_host]

TEXT = ["content", "isError"]
NO_META = [*TEXT, "structuredContent"]
SILENT = {"input": None, "result": None}


@pytest.fixture
async def show(site):
    async with open_browser(site.url, expected="status of 40|ERR_FAILED") as new_page:

        async def show_app(host_context, habits=None, **arguments):
            page = await new_page()
            await page.route(
                "**/chat", lambda route: route.fulfill(content_type="text/html", body="<body style='margin:0'>")
            )
            await page.goto("/chat")
            await page.add_script_tag(path=APP_HOST)
            given = {"token": await site.token(), "args": arguments, "hostContext": host_context, "habits": habits}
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


@pytest.fixture
async def words(site):
    await give(site.tutor, ".csv", deck(3))


async def opened_link(page, app):
    await app.click("#open")
    await page.wait_for_function("asked.length")
    return await page.evaluate("asked.pop().url")


@pytest.mark.parametrize(
    ("habits", "word", "calls"),
    [
        pytest.param({"result": TEXT}, 2, 1, id="only the text"),
        pytest.param({"result": NO_META}, 2, 1, id="no _meta"),
        pytest.param({"input": None, "result": TEXT}, 2, 1, id="only the text, and no input"),
        pytest.param({"result": None}, 2, 1, id="only the input"),
        pytest.param(SILENT, 0, 1, id="nothing"),
        pytest.param({"echoes": "after"}, 2, 0, id="echoes"),
        pytest.param({"echoes": "before", "result": TEXT}, 2, 1, id="echoes, and only the text"),
        pytest.param({"echoes": "after"} | SILENT, 0, 1, id="nothing but echoes"),
    ],
)
async def test_whatever_the_host_tells_it_the_app_opens_once_and_keeps_its_link(site, show, words, habits, word, calls):
    page, app = await show({}, habits, element="word 2")
    await app.wait_for_selector(f".asked:has-text('word {word}')")
    assert "SEALED" not in await app.content()
    await app.fill("#answer", f"SEALED{word}")
    await submit(app, page.keyboard)
    chosen = {"element": "word 2"} if word else {}
    assert await opened_link(page, app) == (await site.tutor("practice", **chosen))["url"]
    assert await app.locator(".verdict.right").count() == 1 and len(await answer_rows(site.tutor)) == 1
    assert await page.evaluate("called") == ["practice"] * calls + ["practice_step"] * 2


@pytest.mark.parametrize("typed", ["", "SEA"])
async def test_a_choice_that_comes_late_is_followed_unless_the_learner_has_begun(show, words, typed):
    page, app = await show({}, SILENT, element="word 2")
    await app.wait_for_selector(".asked:has-text('word 0')")
    if typed:
        await app.fill("#answer", typed)
    await page.evaluate("notify(['arguments'], ['content']).then(() => bridge.request({method: 'ping'}))")
    await app.wait_for_selector(f".asked:has-text('word {0 if typed else 2}')")
    assert await app.input_value("#answer") == typed
    assert await page.evaluate("called") == ["practice", "practice_step"] * (1 if typed else 2)


@pytest.mark.parametrize(
    ("habits", "knows_the_choice"),
    [
        pytest.param({"result": TEXT, "replies": NO_META}, True, id="no _meta anywhere"),
        pytest.param({"replies": TEXT}, True, id="no _meta in replies"),
        pytest.param({"replies": None}, True, id="calls are refused"),
        pytest.param({"result": TEXT, "capabilities": {}}, True, id="no calls and no links"),
        pytest.param({"replies": None} | SILENT, False, id="nothing at all"),
    ],
)
async def test_where_the_app_cannot_run_it_says_so_and_gives_the_link(site, show, words, habits, knows_the_choice):
    page, app = await show({}, habits, element="word 2")
    await app.wait_for_selector("#status:has-text('cannot run in this chat')")
    chosen = {"element": "word 2"} if knows_the_choice else {}
    assert await app.locator("#address").is_visible()
    assert await app.input_value("#address") == (await site.tutor("practice", **chosen))["url"]
    assert await app.locator("#open").is_visible() == ("capabilities" not in habits)
    assert len(await page.evaluate("called")) <= 2


async def test_a_refused_call_is_not_made_again_and_leaves_the_link(site, show, words):
    page, app = await show({"locale": "fr"}, {"result": TEXT}, element="no such word")
    await app.wait_for_selector("#status:has-text('pas pu s’ouvrir')")
    assert await opened_link(page, app) == f"{site.url}/study" and await page.evaluate("called") == []
    await look(app, "app-not-opened")


async def test_a_cancelled_call_opens_nothing(show, words):
    page, app = await show({}, {"cancels": True, "capabilities": {"serverTools": {}}}, element="word 2")
    await app.wait_for_selector("#status:has-text('could not be opened')")
    assert await app.locator("#address").is_visible() and await page.evaluate("called") == []


async def test_a_link_that_the_host_will_not_open_is_given_to_copy(site, show, words):
    page, app = await show({}, {"refuses": True})
    await app.wait_for_selector("#answer")
    assert not await app.locator("#address").is_visible()
    await app.click("#open")
    await app.wait_for_selector("#address:focus")
    selected = "field => field.value.slice(field.selectionStart, field.selectionEnd)"
    assert await app.eval_on_selector("#address", selected) == f"{site.url}/study"
    await look(app, "app-address")
    assert len(await page.evaluate("asked")) == 1


async def test_a_line_that_the_chat_will_not_take_is_selected_and_not_called_sent(site, show):
    await taught_in_chat(site.tutor, ("Products",))
    page, app = await show({}, {"refuses": True})
    await app.fill("#answer", product(await app.inner_text(".asked")))
    await submit(app, page.keyboard)
    await submit(app, page.keyboard)
    await app.click("[data-say]")
    await app.wait_for_function("() => String(getSelection()).includes('Powers')")
    assert await app.inner_text("[data-say]") == "Send"


async def test_a_hosts_own_style_sheet_may_come_first(show, words):
    style = "body { padding: 0 20px; background: transparent }"
    _, app = await show({"theme": "dark"}, {"style": style})
    await app.wait_for_selector("#answer")
    body = "(({backgroundColor, padding}) => [backgroundColor, padding])(getComputedStyle(document.body))"
    assert await app.evaluate(body) == ["rgb(18, 21, 26)", "0px"]


async def test_a_mark_can_be_corrected_in_the_app(site, show, words):
    page, app = await show({}, element="word 2")
    await app.fill("#answer", "in other words")
    await submit(app, page.keyboard)
    await submit(app, page.keyboard, "r")
    assert await app.locator(".verdict.right").count() == 1
    assert [(row["correct"], row["vouched_by"]) for row in await answer_rows(site.tutor)] == [("1", "self-rated")]


async def test_each_gap_has_its_box_in_the_app(site, show):
    await give(site.tutor, ".json", course())
    page, app = await show({}, element="Water")
    await app.fill("[data-part='0']", "boils")
    await app.select_option("[data-part='2']", "gas")
    await app.fill("[data-part='1']", "100")
    await submit(app, page.keyboard)
    assert await app.locator(".verdict.right").count() == 1
