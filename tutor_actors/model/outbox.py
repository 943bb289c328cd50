"""A learner's outbox. It lives in the journal, so the journal's fence decides which process sends a nudge."""

from msgspec import Struct

from tutor_actors.model.records import Ending, Nudge


class Outbox(Struct, omit_defaults=True):
    waiting: dict[int, Nudge] = {}
    last_id: int = 0
    composed: dict[str, int] = {}  # kind: the last day on which the server considered writing one
    sent: dict[str, int] = {}  # kind: the last day on which one was delivered
    delivered: list[Nudge] = []  # the model's last few, so that a repeated call does not send one again
    delivered_at: float = 0.0
    held_until: float = 0.0  # a delivery is under way, or waits to be retried
    failures: int = 0  # in a row
    lost: list[tuple[float, str, Ending]] = []  # the latest nudges that were given up
    webhook_died_at: float | None = None
    alarm: float | None = None
