"""Checking what arrives from outside, in a tool call, a form or a file, before it becomes a request to an action."""
