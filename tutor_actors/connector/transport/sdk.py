"""The SDK's entrance to the tools: stdio, and whatever HTTP requests the fast path hands over."""

import sys
from typing import Any

import anyio
import orjson
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from tutor_actors.connector import prompts
from tutor_actors.connector.toolbox import Toolbox, UnknownTool, failure
from tutor_actors.connector.transport.messages import without_half_characters
from tutor_actors.engine import Engine
from tutor_actors.version import NAME, VERSION

Context = ServerRequestContext[Any, Any]


def make_server(engine: Engine, toolbox: Toolbox, *, learner: str = "") -> Server[Any]:
    """Over HTTP the endpoint names the learner. Otherwise `learner` does."""
    listed = [types.Tool.model_validate(tool.listing()) for tool in toolbox.tools.values()]
    schemas = {name: tool.schema for name, tool in toolbox.tools.items()}
    texts = prompts.prompts(engine.settings, toolbox.tools)

    async def list_tools(ctx: Context, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(ctx: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            tool = toolbox.tool(params.name)
        except UnknownTool as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        try:
            caller = learner or _signed_in(ctx)
            result = await engine.supervisor.ask(caller, toolbox.decision(caller, tool, params.arguments))
        except Exception as error:
            return types.CallToolResult(content=[types.TextContent(text=failure(tool, error))], is_error=True)
        text = types.TextContent(text=orjson.dumps(result).decode())
        return types.CallToolResult(content=[text], structured_content=result, is_error=False)

    async def list_prompts(ctx: Context, params: Any) -> types.ListPromptsResult:
        found = [types.Prompt(name=name, description=description) for name, (description, _) in texts.items()]
        return types.ListPromptsResult(prompts=found)

    async def get_prompt(ctx: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name not in texts:
            raise MCPError(types.INVALID_PARAMS, f"Unknown prompt. Known: {', '.join(texts)}.")
        description, text = texts[params.name]
        message = types.PromptMessage(role="user", content=types.TextContent(text=text))
        return types.GetPromptResult(description=description, messages=[message])

    return Server(
        NAME,
        version=VERSION,
        instructions=prompts.instructions(engine.settings),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        get_tool_input_schema=schemas.get,
    )


def _signed_in(ctx: Context) -> str:
    assert ctx.request is not None
    return str(ctx.request.scope["learner"])


class _MendedLines(anyio.AsyncFile[Any]):
    async def readline(self) -> str:
        return without_half_characters(await super().readline()).decode(errors="replace")


async def serve_stdio(engine: Engine, learner: str) -> None:
    server = make_server(engine, Toolbox(engine.settings), learner=learner)
    async with stdio_server(_MendedLines(sys.stdin.buffer)) as (read, write):
        await server.run(read, write, server.create_initialization_options())
