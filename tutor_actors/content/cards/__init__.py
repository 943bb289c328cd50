"""Anki's cards as HTML. It is a stranger's markup, so only the sandbox in `web/study/` may show it."""
