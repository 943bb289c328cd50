"""Getting calls to the toolbox, over HTTP or stdio. Nothing here knows a tool by name."""
