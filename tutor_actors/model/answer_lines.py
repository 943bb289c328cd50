"""How an answer with several parts is sent and stored: each part on a line of its own."""

from collections.abc import Sequence

BLANK = "—"  # a part that was left out


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def joined(given: Sequence[str]) -> str:
    """As one answer, which is empty if they all are."""
    lines = [on_one_line(each) for each in given]
    return "\n".join(line or BLANK for line in lines) if any(lines) else ""
