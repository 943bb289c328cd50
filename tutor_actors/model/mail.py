"""A learner's outbox. It lives in the journal, so the journal's fence decides which process sends a post."""

from typing import Literal

from msgspec import Struct

Ending = Literal["sent", "expired", "rejected", "duplicate", "faded", "obsolete"]


class Window(Struct, frozen=True, gc=False):
    day: str  # "monday" to "sunday", or "daily"
    start: str  # HH:MM on the learner's clock
    end: str  # earlier than `start` when the window passes midnight


class Post(Struct, frozen=True, omit_defaults=True, gc=False):
    id: int
    kind: str
    due: float
    expires: float
    text: str
    priority: int = 0
    domain: str = ""
    automatic: bool = False  # written by the server, not the model


class Mail(Struct, omit_defaults=True):
    posts: dict[int, Post] = {}
    last_post_id: int = 0
    composed: dict[str, int] = {}  # kind: the last day on which the server considered writing one
    sent: dict[str, int] = {}  # kind: the last day on which one was delivered
    delivered: list[Post] = []  # the model's last few, so that a repeated call does not send one again
    delivered_at: float = 0.0
    held_until: float = 0.0  # a delivery is under way, or waits to be retried
    failures: int = 0  # in a row
    lost: list[tuple[float, str, Ending]] = []  # the latest posts that were given up
    webhook_died_at: float | None = None
    alarm: float | None = None
