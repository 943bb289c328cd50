"""The HTTP server. It mounts the connector, the pages and OAuth, and reports health and metrics."""
