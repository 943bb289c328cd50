"""A mock of Discord's webhook endpoint, which holds posts to its documented limits."""

import asyncio
import socket
import time
from contextlib import asynccontextmanager

from starlette.requests import Request
from starlette.responses import JSONResponse

from tutor_actors.server.http import HttpServer

WEBHOOK = "https://discord.com/api/webhooks/123/s3cret-token"
GLOBAL_LIMIT = 50  # requests a second from one address


class MockDiscord:
    def __init__(self, url):
        self.url, self.requests, self.posts = url, [], []
        self.script = []  # the next answers: a status, a (status, body) pair, or "silence"
        self.now = lambda: 0
        self.steady_now, self.arrivals, self.over_the_limit = time.monotonic, [], 0
        self.is_forum = False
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
        if self.is_forum != ("thread_name" in message or (self.is_forum and "thread_id" in request.query_params)):
            status, body = 400, {"code": 220_001 if self.is_forum else 220_003}
        now = self.steady_now()
        self.arrivals = [at for at in self.arrivals if at > now - 1]
        if len(self.arrivals) >= GLOBAL_LIMIT:
            self.over_the_limit += 1
            status, body = 429, {"global": True, "retry_after": self.arrivals[0] + 1 - now}
        else:
            self.arrivals.append(now)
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
