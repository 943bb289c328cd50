"""What a call costs with no tutor behind it: `floor`, a bare ASGI echo on our uvicorn, or `sdk`, the SDK's defaults."""

import asyncio
import logging
import sys
from typing import Any

import uvloop
from starlette.types import Receive, Scope, Send

from tutor_actors.config import Settings
from tutor_actors.server.http import HttpServer, calm_the_collector, listen


async def echo(scope: Scope, receive: Receive, send: Send) -> None:
    body = (await receive()).get("body", b"")
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": body})


async def floor() -> None:
    async with HttpServer().running(echo, listen(Settings.load())):
        calm_the_collector()
        await asyncio.Event().wait()


async def sdk() -> None:
    from mcp.server.mcpserver import MCPServer

    server = MCPServer("echo")
    logging.disable(logging.INFO)

    @server.tool(name="echo")
    async def echo_tool(concept: str = "", success: bool = True, attempt_id: str = "") -> dict[str, Any]:
        return {"concept": concept, "success": success, "attempt_id": attempt_id}

    app = server.streamable_http_app()
    async with server.session_manager.run(), HttpServer().running(app, listen(Settings.load())):
        await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run({"floor": floor, "sdk": sdk}[sys.argv[1]]())
