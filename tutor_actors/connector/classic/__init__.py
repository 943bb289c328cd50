"""The tools of Tutor MCP v0.3, with which the model marks. They call a course a domain."""
