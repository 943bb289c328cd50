"""A mock of Discord's webhook endpoint, which holds posts to its documented limits."""

import asyncio
import socket
from contextlib import asynccontextmanager

from starlette.requests import Request
from starlette.responses import JSONResponse

from tutor_actors.server.http import HttpServer

WEBHOOK = "https://discord.com/api/webhooks/123/s3cret-token"


class MockDiscord:
    def __init__(self, url):
        self.url, self.requests, self.posts = url, [], []
        self.script = []  # the next answers: a status, a (status, body) pair, or "silence"
        self.now = lambda: 0
        self.released = asyncio.Event()

    @property
    def titles(self):
        return [embed["title"] for post in self.posts for embed in post["embeds"]]

    @property
    def texts(self):
        return [embed["description"] for post in self.posts for embed in post["embeds"]]

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        message = await request.json()
        self.requests.append(request)
        answer = self.script.pop(0) if self.script else 200
        if answer == "silence":
            await self.released.wait()
            answer = 500
        status, body = answer if isinstance(answer, tuple) else (answer, {})
        sizes = [(len(embed["title"]), len(embed["description"])) for embed in message["embeds"]]
        if not sizes or sum(map(sum, sizes)) > 6_000 or any(t > 256 or not 0 < d <= 4_096 for t, d in sizes):
            status = 400
        if status == 200:
            self.posts.append(message | {"at": self.now(), "path": request.url.path})
        await JSONResponse(body, status)(scope, receive, send)


@asynccontextmanager
async def mock_discord():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        mock = MockDiscord(f"http://127.0.0.1:{listener.getsockname()[1]}")
        async with HttpServer().running(mock, listener):
            try:
                yield mock
            finally:
                mock.released.set()
