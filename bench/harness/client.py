"""A lean MCP client on one HTTP connection. The SDK's would cost several times the server that it is measuring."""

import asyncio
from typing import Any, cast
from urllib.parse import urlsplit

import httptools
import orjson

Json = dict[str, Any]
LEGACY, MODERN = "2025-11-25", "2026-07-28"
_META = {"io.modelcontextprotocol/protocolVersion": MODERN, "io.modelcontextprotocol/clientCapabilities": {}}


class Failed(Exception):
    pass


class _Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._parser, self._body = httptools.HttpResponseParser(self), b""
        self.reply: asyncio.Future[tuple[int, bytes]] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        if self.reply and not self.reply.done():
            self.reply.set_result((self._parser.get_status_code(), self._body))
        self._body = b""

    def connection_lost(self, error: Exception | None) -> None:
        if self.reply and not self.reply.done():
            self.reply.set_exception(Failed("connection lost"))


class Client:
    def __init__(self, url: str, token: str, era: str = LEGACY) -> None:
        self._url, self.era = urlsplit(url), era
        self._head = (
            f"POST {self._url.path.rstrip('/') or '/mcp'} HTTP/1.1\r\nHost: {self._url.netloc}\r\n"
            f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\n"
            "Accept: application/json, text/event-stream\r\n"
        ).encode()
        self._connection: _Connection | None = None

    async def connect(self) -> _Connection:
        if self._connection is None or self._connection.transport.is_closing():
            url, secure = self._url, self._url.scheme == "https"
            try:
                _, self._connection = await asyncio.get_running_loop().create_connection(
                    _Connection, url.hostname, url.port or (443 if secure else 80), ssl=secure or None
                )
            except OSError as error:
                raise Failed("cannot connect") from error
        return self._connection

    async def post(self, tool: str, arguments: Json) -> bytes:
        params, routing = {"name": tool, "arguments": arguments}, f"MCP-Protocol-Version: {self.era}\r\n"
        if self.era == MODERN:
            params["_meta"], routing = _META, f"{routing}Mcp-Method: tools/call\r\nMcp-Name: {tool}\r\n"
        body = orjson.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        return await self.send(self._head + routing.encode(), body)

    async def send(self, head: bytes, body: bytes) -> bytes:
        connection = await self.connect()
        connection.reply = asyncio.get_running_loop().create_future()
        connection.transport.write(b"%bContent-Length: %d\r\n\r\n%b" % (head, len(body), body))
        try:
            status, reply = await connection.reply
        except asyncio.CancelledError:
            self.close()
            raise
        if status != 200:
            raise Failed(f"HTTP {status}")
        return reply

    async def call(self, tool: str, arguments: Json) -> Json:
        message = orjson.loads(await self.post(tool, arguments))
        if "error" in message:
            raise Failed(message["error"]["message"])
        if message["result"].get("isError"):
            raise Failed(message["result"]["content"][0]["text"])
        return message["result"]["structuredContent"]

    async def set_goal(self, answers: int) -> None:
        """So that the day does not end in the middle of a run. An older revision may have no such setting."""
        await self.post("update_learner_profile", {"daily_answers": answers})

    def close(self) -> None:
        if self._connection:
            self._connection.transport.abort()
