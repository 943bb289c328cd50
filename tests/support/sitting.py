"""A learner on the study page, who sends its forms as the page's script does."""

import html
import re

from tests.support.web import hidden_fields


def text(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


class Sitting:
    def __init__(self, site):
        self.site, self.tutor, self.screen, self.mark = site, site.tutor, "", ""

    async def sign_in(self):
        await self.site.sign_in()
        self.site.http.headers["X-CSRF"] = self.csrf = hidden_fields(await self.site.get("/upload"))["csrf"]

    async def upload(self, name, content, **form):
        page = await self.site.upload(name, content, **form)
        assert page.status_code == 200 and 'id="faults"' not in page.text, page.text
        self.course = (await self.tutor.state()).current().id
        return page

    async def step(self, **fields):
        response = await self.site.post("/study/step", json=fields)
        assert response.status_code == 200
        return response.json()

    @property
    def fields(self):
        found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', self.screen.split("</form>")[0])
        return {name: html.unescape(value) for name, value in found}

    async def open(self, **choice):
        self.screen = (await self.step(**choice))["screen"]
        return self.screen

    async def read_on(self):
        if 'class="card lesson"' in self.screen:
            await self.open(**self.fields)

    @property
    def question(self):
        found = re.search(r'<div class="asked[^>]*>(.*?)</div>', self.screen, re.DOTALL)
        return found and text(found[1])

    @property
    def to_go(self):
        return int(re.search(r'data-to-go="(\d+)"', self.screen)[1])

    @property
    def back(self):
        return re.search(r'class="back" datetime="([^"]+)"', self.screen)[1]

    async def send(self, answer="", **more):
        """Goes on past the mark, which is kept."""
        self.sent = self.fields
        shown = await self.step(**self.sent, answer=answer, **more)
        self.mark, self.screen = shown["screen"], shown.get("following") or shown["screen"]

    async def finish(self, answer_to):
        """Today's practice. Returns the questions, in order."""
        asked = []
        await self.open()
        while await self.read_on() or self.question:
            asked.append(self.question)
            await self.send(answer_to(self.question))
            assert len(asked) < 400
        return asked

    async def next_day(self, days=1):
        self.tutor.clock.advance(days * 86_400)
        await self.sign_in()
