"""Refusing, straight from the socket, the calls that an overloaded server cannot take.

A refusal that goes through the HTTP parser and a task costs a good part of serving the call, so enough of them leave
no time to serve. This takes only what is plainly one whole, small call on an idle connection. Anything doubtful
goes on to uvicorn, and meets the same limit in the endpoint.
"""

import asyncio
import re
from typing import Any

import orjson
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from tutor_actors.connector.toolbox import Toolbox
from tutor_actors.connector.transport.endpoint import OVERLOADED
from tutor_actors.connector.transport.messages import error_body, id_of, tool_named
from tutor_actors.engine import Engine

MAX_BYTES = 16_384
_PATHS = ("/mcp", "/mcp/")
_FIRST_LINES = tuple(f"POST {path} HTTP/1.1\r\n".encode() for path in _PATHS)
_NEEDS_CARE = re.compile(rb"\n(?:transfer-encoding|origin|expect|upgrade|connection:(?! keep-alive\r))")
_REFUSAL = (
    b"HTTP/1.1 503 Service Unavailable\r\n"
    b"content-type: application/json\r\nretry-after: 1\r\ncontent-length: %d\r\n\r\n%b"
)


def _whole_call(data: bytes) -> object:
    """`None` unless these bytes are exactly one request, which asks for nothing special in its reply."""
    if len(data) > MAX_BYTES or not data.startswith(_FIRST_LINES):
        return None
    head, _, body = data.partition(b"\r\n\r\n")
    head = head.lower() + b"\r\n"
    if head.count(b"content-length") != 1 or b"\r\ncontent-length: %d\r\n" % len(body) not in head:
        return None
    try:
        return None if _NEEDS_CARE.search(head) else orjson.loads(body)
    except orjson.JSONDecodeError:
        return None


class Crowd:
    """What a server's connections share."""

    def __init__(self, engine: Engine) -> None:
        self.inside: set[SheddingProtocol] = set()  # with a call that is read and not yet answered
        self._limit, self._counts = engine.settings.max_waiting_calls, engine.counts
        self.answers_only_from = self._limit - self._limit // 2
        self._answers = {name for name, tool in Toolbox(engine.settings).tools.items() if tool.takes_answers}

    def refusal(self, data: bytes) -> bytes | None:
        message = _whole_call(data)
        if message is None or (len(self.inside) < self._limit and tool_named(message) in self._answers):
            return None
        self._counts["shed"] += 1
        body = error_body(OVERLOADED.status, OVERLOADED.message, id_of(message))
        return _REFUSAL % (len(body), body)


class _OneWrite:
    """A reply's transport. uvicorn writes the head and then the body, and each write is a packet."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._write, self.close, self.is_closing = transport.write, transport.close, transport.is_closing
        self._head: bytes | None = None

    def write(self, data: bytes) -> None:
        if self._head is None and b"\r\ncontent-length: " in data:  # so it is no stream, and its body is at hand
            self._head = data
        else:
            self._write((self._head or b"") + data)
            self._head = b""


class SheddingProtocol(HttpToolsProtocol):
    def __init__(self, crowd: Crowd, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._crowd, self._inside = crowd, crowd.inside
        self._closes_at: float | None = None  # while it is idle
        self._timer: asyncio.TimerHandle | None = None

    def _close_if_idle(self) -> None:
        self._timer = None
        if self._closes_at and (left := self._closes_at - self.loop.time()) > 0:
            self._timer = self.loop.call_later(left, self._close_if_idle)
        elif self._closes_at:
            self.transport.close()

    def _is_between_requests(self) -> bool:
        if self.cycle is None:
            return self.scope is None
        return self.cycle.response_complete and not self.cycle.more_body and self.scope is self.cycle.scope

    def data_received(self, data: bytes) -> None:
        self._closes_at = None
        crowded = len(self._inside) >= self._crowd.answers_only_from
        if crowded and self._is_between_requests() and not self.flow.write_paused and (no := self._crowd.refusal(data)):
            self.transport.write(no)
            self.on_response_complete()
        else:
            super().data_received(data)

    def on_message_complete(self) -> None:
        # Counted only from here, and not while its client is slow to read, so that nobody can hold a place by stalling.
        if self.scope["path"] in _PATHS and not self.cycle.response_complete and not self.flow.write_paused:
            self._inside.add(self)
        if self.scope["method"] == "POST" and not self.cycle.response_started:
            self.cycle.transport = _OneWrite(self.transport)  # type: ignore[assignment]
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._inside.discard(self)
        if self.pipeline or self.transport.is_closing():
            super().on_response_complete()
        else:  # as uvicorn does, but with one timer for a connection, where it makes and cancels one for each request
            self.flow.resume_reading()
            self._closes_at = self.loop.time() + self.timeout_keep_alive
            self._timer = self._timer or self.loop.call_later(self.timeout_keep_alive, self._close_if_idle)
        if self._is_between_requests():  # the last request is half the memory of an idle connection
            self.cycle = self.scope = self.headers = None  # type: ignore[assignment]

    def pause_writing(self) -> None:
        self._inside.discard(self)
        super().pause_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._inside.discard(self)
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)
