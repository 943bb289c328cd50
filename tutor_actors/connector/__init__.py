"""The MCP face. Its reader is a model: every result says what to call next, and every refusal how to fix the call."""
