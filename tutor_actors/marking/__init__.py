"""The server's marking of drills."""
