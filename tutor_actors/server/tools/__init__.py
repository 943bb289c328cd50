"""Every tool. Importing a module declares its tools, in the order in which clients list them."""

# isort: off
from tutor_actors.server.tools import guided, drills, context, study, domains, goals, corrections  # noqa: F401
from tutor_actors.server.tools import progress, challenges, reflection, profile, closing  # noqa: F401
from tutor_actors.server.tools.registry import Tool, offered

__all__ = ["Tool", "offered"]
