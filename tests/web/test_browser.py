"""The pages in Chromium. With SCREENSHOTS set to a folder, each is saved there."""

import os
import shutil
from pathlib import Path

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import AuthorizationCodeResult, OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata
from playwright.async_api import async_playwright

from tests.support import data
from tests.support.clock import DAY, HOUR, MINUTE
from tests.support.tutor import ANA, flat
from tests.support.web import PASSWORD

pytestmark = pytest.mark.browser
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1100, "height": 800}
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
FRACTIONS = {
    "Parts of a whole": [],
    "Multiples": [],
    "Factors": [],
    "Equivalent fractions": ["Parts of a whole", "Multiples"],
    "Simplifying": ["Equivalent fractions", "Factors"],
    "Common denominators": ["Equivalent fractions"],
    "Comparing": ["Common denominators"],
    "Adding": ["Common denominators"],
    "Multiplying": ["Simplifying"],
    "Mixed numbers": ["Adding"],
    "Dividing": ["Multiplying"],
    "Word problems": ["Mixed numbers", "Dividing"],
}


@pytest.fixture
async def new_page(site):
    """A page that fails the test on any console error, such as a breach of the content security policy."""
    complaints = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)

        async def make(**options):
            page = await browser.new_page(base_url=site.url, **{"viewport": PHONE} | options)
            page.on("console", lambda line: "status of 40" in line.text or complaints.append(line.text))
            page.on("request", lambda request: request.url.startswith(site.url) or complaints.append(request.url))
            return page

        yield make
        await browser.close()
    assert complaints == []


async def look(page, name):
    assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if folder := os.environ.get("SCREENSHOTS"):
        await page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


async def enter(page, password=PASSWORD):
    form = page.locator("form").first
    await form.locator("input[type=email]").fill(ANA)
    await form.locator("input[type=password]").fill(password)
    async with page.expect_navigation():
        await form.locator("button").first.click()


async def signed_in(site, new_page, **options):
    page = await new_page(**options)
    await page.goto("/")
    await enter(page)
    return page


class Memory:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


async def test_the_sdks_oauth_client_goes_from_a_401_through_a_refresh(site, new_page, clock):
    page, memory, visits = await new_page(java_script_enabled=False), Memory(), []

    async def open_in_browser(url):
        visits.append(url)
        await page.goto(url)
        assert "<script>" in await page.locator("#consent").inner_text()
        await look(page, "consent")
        await page.get_by_text("Create one").click()
        await look(page, "create")
        await enter(page)

    async def wait_for_callback():
        return AuthorizationCodeResult(**httpx2.URL(page.url).params)

    metadata = OAuthClientMetadata(client_name="<script>", redirect_uris=[f"{site.url}/callback"])
    auth = OAuthClientProvider(f"{site.url}/mcp", metadata, memory, open_in_browser, wait_for_callback)
    async with (
        httpx2.AsyncClient(auth=auth) as http,
        Client(streamable_http_client(f"{site.url}/mcp", http_client=http)) as client,
    ):
        await client.call_tool("start", {"topic": "Sums"})
        first = memory.tokens
        clock.advance(HOUR + MINUTE)
        auth.context.token_expiry_time = 1  # the client's own clock, moved likewise
        assert (await client.call_tool("start")).structured_content["topic"] == "Sums"
    assert len(visits) == 1 and memory.tokens.refresh_token != first.refresh_token


async def test_sign_in_and_settings_in_french(site, new_page):
    await site.account()
    await site.token()
    page = await new_page(locale="fr-FR", color_scheme="dark")
    await page.goto("/")
    await enter(page, "wrong password")
    assert "incorrect" in await page.get_by_role("alert").inner_text()
    await look(page, "signin-fr-dark")
    await enter(page)
    await page.get_by_text("Réglages").click()
    await page.get_by_label("Fuseau horaire").select_option("Europe/Paris")
    await page.get_by_label("De", exact=True).first.fill("18:00")
    await page.get_by_label("À", exact=True).first.fill("19:30")
    await page.get_by_text("Enregistrer").first.click()
    assert await page.get_by_role("status").inner_text() == "Enregistré."
    await look(page, "settings-fr-dark")
    assert (await site.tutor("get_availability_model"))["preferred_windows"] == [
        {"day": "daily", "start": "18:00", "end": "19:30"}
    ]


async def study_for_days(tutor, days, answers_a_day):
    for day in range(days):
        for n in range(answers_a_day):
            right, concept = (day + n) % 7 != 3, (await tutor.activity())["concept"]
            await tutor.answer(concept, right, predicted_mastery=3 + n % 3)
        tutor.clock.advance(DAY)


async def test_the_progress_page(site, new_page, clock):
    await site.account()
    await site.tutor.domain(
        {"concepts": list(FRACTIONS), "prerequisites": FRACTIONS}, "Fractions", personal_goal="Help with homework"
    )
    await study_for_days(site.tutor, 8, 5)
    clock.advance(12 * DAY)
    await study_for_days(site.tutor, 1, 2)
    await site.tutor.answer(
        (await site.tutor("next_step"))["available"][0], False, misconception_type="Adds the denominators"
    )
    for name, options in {"progress": {"viewport": DESKTOP}, "progress-phone-dark": {"color_scheme": "dark"}}.items():
        page = await signed_in(site, new_page, **options)
        await look(page, name)
        shapes = await page.eval_on_selector_all(".node use", "marks => marks.map(mark => mark.getAttribute('href'))")
        assert len(shapes) == 12 and set(shapes) == {"#mastered", "#available", "#locked", "#fading"}


async def test_hostile_names_stay_text(site, new_page):
    names = ["<img src=x onerror=alert(1)>", "=1+1", '"/></svg><script>', "W" * 200]
    await site.account()
    await site.tutor.domain(flat(*names), names[0], personal_goal=names[2])
    await site.tutor.answer(names[0], False, misconception_type=names[2])
    page = await signed_in(site, new_page)
    await look(page, "hostile")
    assert await page.locator("img, script").count() == 0
    assert await page.locator(".node > title").all_text_contents() == [f"{name}: Available" for name in names]


@pytest.mark.data
async def test_392_concepts_fit_a_phone(site, new_page):
    await site.account()
    await site.tutor.domain(data.read_json("graph-metacademy.json"), "Machine learning")
    await study_for_days(site.tutor, 20, 40)
    for name, viewport in {"392-phone": PHONE, "392": DESKTOP}.items():
        page = await signed_in(site, new_page, viewport=viewport)
        await look(page, name)
        assert await page.locator(".node").count() == await page.locator("details li").count() == 392
        assert (await page.locator(".map > svg").bounding_box())["width"] <= viewport["width"]
