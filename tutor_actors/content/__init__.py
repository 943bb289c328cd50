"""The one renderer of what authors write: Markdown, mathematics and code."""
