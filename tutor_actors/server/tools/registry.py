"""The one list of tools, behind every entrance. A tool is a class of arguments and a decision function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import cleandoc
from typing import Any, Literal, TypeVar

from tutor_actors.pedagogy.rules import Rules
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.arguments import Arguments, schema_of

Outcome = Json | Write[Json]
Decide = TypeVar("Decide", bound=Callable[[Turn, Any], Outcome])
Flow = Literal["classic", "guided", "both"]
# "once": the same call sent twice in a row would act twice, so the repeat is given the first result.
Effect = Literal["reads", "sets", "adds", "once"]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    decide: Callable[[Turn, Any], Outcome]
    flow: Flow
    effect: Effect
    destructive: bool
    open_world: bool
    needs_goal: bool

    @cached_property
    def schema(self) -> Json:
        return schema_of(self.arguments)

    def listing(self) -> Json:
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": self.schema,
            "annotations": {
                "readOnlyHint": self.effect == "reads",
                "destructiveHint": self.destructive,
                "idempotentHint": self.effect in ("reads", "sets"),
                "openWorldHint": self.open_world,
            },
        }


TOOLS: dict[str, Tool] = {}


def tool(
    effect: Effect, *, flow: Flow = "classic", destructive: bool = False, open_world: bool = False,
    needs_goal: bool = False,
) -> Callable[[Decide], Decide]:  # fmt: skip
    """Declare a tool. The function's name, docstring and `args` annotation are what clients see."""

    def declare(decide: Decide) -> Decide:
        description = " ".join(cleandoc(decide.__doc__ or "").split())
        TOOLS[decide.__name__] = Tool(
            decide.__name__, description, decide.__annotations__["args"], decide, flow, effect, destructive,
            open_world, needs_goal,
        )  # fmt: skip
        return decide

    return declare


def offered(rules: Rules) -> dict[str, Tool]:
    return {
        name: declared
        for name, declared in TOOLS.items()
        if (rules.toolset == "all" or declared.flow in (rules.toolset, "both"))
        and (rules.goal or not declared.needs_goal)
    }
