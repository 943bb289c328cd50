"""Posting to a Discord webhook, and what its answer means. The URL holds a secret, so it is never logged."""

import asyncio
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import httpx2

from tutor_actors.clock import Clock
from tutor_actors.nudges.pace import Pace, SteadyClock
from tutor_actors.version import VERSION

Outcome = Literal["sent", "retry", "rejected", "dead"]
TIMEOUT_SECONDS = 10.0
MAX_WAIT_SECONDS = 3_600.0
MAX_TITLE, MAX_TEXT, MAX_THREAD_NAME = 256, 4_096, 100
FORUM_NEEDS_A_THREAD = 220_001
CALM, URGENT = 0x3B6EA5, 0xC2571A

log = logging.getLogger(__name__)
for _library in ("httpx2", "httpcore2"):  # they log every URL
    logging.getLogger(_library).setLevel(logging.WARNING)


def _error(response: httpx2.Response) -> dict[str, Any]:
    with suppress(ValueError):
        if not response.is_success and isinstance(body := response.json(), dict):
            return body
    return {}


def _stops_every_webhook(response: httpx2.Response) -> bool:
    """A 429 without Discord's own `retry_after` comes from its edge, which has blocked our address."""
    error = _error(response)
    return response.status_code == 429 and bool(error.get("global") or "retry_after" not in error)


def _wait_seconds(response: httpx2.Response) -> float:
    """How long Discord asks us to wait."""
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
    def __init__(self, api_url: str, clock: Clock | None = None) -> None:
        self._api_url, self._clock = api_url, clock or SteadyClock()
        self._pace = Pace(self._clock)
        self._idle: list[httpx2.AsyncClient] = []
        self._tls = httpx2.create_ssl_context()

    async def _post(self, url: str, message: object, *, by: float) -> httpx2.Response | None:
        """`None` if its turn would not come in time."""
        if not await self._pace.turn(by=by):
            return None
        # A client a delivery: one shared pool does work in proportion to its connections on every request.
        agent = {"User-Agent": f"DiscordBot (https://modelcontextprotocol.io, {VERSION}) tutor-actors"}
        client = self._idle.pop() if self._idle else httpx2.AsyncClient(headers=agent, timeout=None, verify=self._tls)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                response = await client.post(url, json=message)
        finally:
            self._idle.append(client)
        if _stops_every_webhook(response):
            self._pace.hold(max(_wait_seconds(response), 1.0))  # others share our address, so leave them room
        return response

    async def send(
        self,
        webhook: str,
        sections: Sequence[tuple[str, str]],
        *,
        urgent: bool = False,
        link: tuple[str, str] | None = None,
        patience_seconds: float = 10,
    ) -> tuple[Outcome, float]:
        """The outcome, and the seconds to wait before the next post. No request begins after `patience_seconds`."""
        colour = URGENT if urgent else CALM
        embeds: list[dict[str, object]] = [
            {"title": title[:MAX_TITLE], "description": text[:MAX_TEXT], "color": colour} for title, text in sections
        ]
        if link:  # not as the embed's `url`, for which Discord refuses a host such as localhost
            embeds[-1]["fields"] = [{"name": link[0], "value": link[1]}]
        url = f"{self._api_url}/webhooks/{webhook}{'&' if '?' in webhook else '?'}wait=true"
        message, by = {"embeds": embeds, "allowed_mentions": {"parse": []}}, self._clock.now() + patience_seconds
        try:
            response = await self._post(url, message, by=by)
            if response is not None and _error(response).get("code") == FORUM_NEEDS_A_THREAD:
                name = re.sub(r"\\(.)", r"\1", sections[0][0])[:MAX_THREAD_NAME]  # a thread's name is not Markdown
                response = await self._post(url, message | {"thread_name": name}, by=by)
        except (httpx2.HTTPError, TimeoutError) as error:
            log.warning("Discord did not answer: %s", type(error).__name__)
            return "retry", 0.0
        if response is None:
            return "retry", self._pace.held_seconds()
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
