"""Posting to a Discord webhook, and what its answer means. The URL holds a secret, so it is never logged."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import httpx2

from tutor_actors.version import VERSION

Outcome = Literal["sent", "retry", "rejected", "dead"]
TIMEOUT_SECONDS = 10.0
MAX_WAIT_SECONDS = 3_600.0
MAX_TITLE, MAX_TEXT = 256, 4_096
CALM, URGENT = 0x3B6EA5, 0xC2571A

log = logging.getLogger(__name__)
for _library in ("httpx2", "httpcore2"):  # they log every URL
    logging.getLogger(_library).setLevel(logging.WARNING)


def _wait_seconds(response: httpx2.Response) -> float:
    """How long Discord asks us to leave this webhook alone."""
    asked: list[str | float] = [response.headers.get("retry-after", 0)]
    if response.headers.get("x-ratelimit-remaining") == "0":
        asked.append(response.headers.get("x-ratelimit-reset-after", 0))
    if response.status_code == 429:
        with suppress(ValueError, KeyError, TypeError):
            asked.append(float(response.json()["retry_after"]))
    longest = 0.0
    for seconds in asked:
        with suppress(ValueError):
            longest = max(longest, float(seconds))
    return min(longest, MAX_WAIT_SECONDS)


class Discord:
    def __init__(self, api_url: str) -> None:
        self._api_url = api_url
        self._idle: list[httpx2.AsyncClient] = []
        self._tls = httpx2.create_ssl_context()

    async def _post(self, url: str, message: object) -> httpx2.Response:
        # A client a delivery: one shared pool does work in proportion to its connections on every request.
        agent = {"User-Agent": f"DiscordBot (https://modelcontextprotocol.io, {VERSION}) tutor-actors"}
        client = self._idle.pop() if self._idle else httpx2.AsyncClient(headers=agent, timeout=None, verify=self._tls)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await client.post(url, json=message)
        finally:
            self._idle.append(client)

    async def send(
        self, webhook: str, sections: Sequence[tuple[str, str]], *, urgent: bool = False
    ) -> tuple[Outcome, float]:
        """The outcome, and the seconds to wait before the next post."""
        colour = URGENT if urgent else CALM
        embeds = [
            {"title": title[:MAX_TITLE], "description": text[:MAX_TEXT], "color": colour} for title, text in sections
        ]
        url = f"{self._api_url}/webhooks/{webhook}{'&' if '?' in webhook else '?'}wait=true"
        try:
            response = await self._post(url, {"embeds": embeds, "allowed_mentions": {"parse": []}})
        except (httpx2.HTTPError, TimeoutError) as error:
            log.warning("Discord did not answer: %s", type(error).__name__)
            return "retry", 0.0
        status = response.status_code
        if response.is_success:
            return "sent", _wait_seconds(response)
        log.warning("Discord answered %d", status)
        if status == 429 or status >= 500:
            return "retry", _wait_seconds(response)
        return "dead" if status in (401, 404) else "rejected", 0.0

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()
