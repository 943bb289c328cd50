"""What happens when a learner's alarm rings: which posts to write, drop or send, and when to ring again.

A delivery is claimed by holding the outbox for a lease, in the journal. The fence lets only one process do that,
and if it dies the lease runs out and another takes over. The decision that records a delivery claims the next.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.errors import Refusal
from tutor_actors.messages import say
from tutor_actors.model import events as ev
from tutor_actors.model.apply import apply_to_mail
from tutor_actors.model.calendar import DAY, HOUR, MINUTE, learner_day, local_time
from tutor_actors.model.mail import Ending, Post
from tutor_actors.pedagogy import fade, posts, windows
from tutor_actors.pedagogy.turn import Turn, Write

LEASE = 60.0
RETRY_WAITS = (1.0, 5.0, 25.0, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE)
MAX_QUEUED = 50
SLOTS = {"daily_motivation": 8, "mirror_message": 12, "olm": 13, "daily_recap": 21}
WAKING_HOURS = (8, 22)
# How long a post stays worth sending; any other kind lasts a day.
USEFUL_FOR = {"daily_motivation": 4 * HOUR, "olm": 6 * HOUR, "daily_recap": 3 * HOUR}
ALERT_USEFUL_FOR = 2 * HOUR
ALERT_PRIORITY = 5


class Delivery(Struct, frozen=True):
    webhook: str
    post_ids: tuple[int, ...]
    sections: tuple[tuple[str, str], ...]  # title and text
    urgent: bool
    claimed_until: float


class Report(Struct, frozen=True):
    delivery: Delivery
    outcome: Literal["sent", "retry", "rejected", "dead"]
    wait_seconds: float = 0.0


def _alarm(turn: Turn, at: float | None) -> ev.AlarmSet:
    """Never over a day ahead, so that the supervisor can tell one that a wrong clock has set."""
    return ev.AlarmSet(turn.now, None if at is None else min(at, turn.now + DAY))


def wake_by(turn: Turn, at: float) -> list[ev.Event]:
    alarm = turn.learner.mail.alarm
    return [_alarm(turn, at)] if alarm is None or at < alarm else []


def look_soon(turn: Turn) -> list[ev.Event]:
    """After something that may raise a metacognitive alert. The delay keeps it out of the session."""
    return wake_by(turn, turn.now + 30 * MINUTE) if turn.learner.profile.webhook else []


def queue(
    turn: Turn, kind: str, text: str, *, domain: str, due: float, expires: float | None, priority: int
) -> tuple[Post, list[ev.Event]]:
    mail = turn.learner.mail
    if expires is None:
        expires = windows.next_opening(turn.learner.profile, due) + USEFUL_FOR.get(kind, DAY)
    post = Post(mail.last_post_id + 1, kind, due, expires, text, priority, domain)
    for waiting in (*mail.posts.values(), *mail.delivered):
        if replace(waiting, id=post.id) == post:
            return waiting, []
    if sum(waiting.expires > turn.now for waiting in mail.posts.values()) >= MAX_QUEUED:
        raise Refusal(f"At most {MAX_QUEUED} messages may wait. Queue this one after some have been sent.")
    return post, [ev.PostQueued(turn.now, post), *wake_by(turn, due)]


class _Ring:
    """Works on a copy of the outbox, so that each step sees the last while the learner stays untouched."""

    def __init__(self, turn: Turn) -> None:
        mail = turn.learner.mail
        self.turn, self.now, self.profile = turn, turn.now, turn.learner.profile
        self.mail = replace(mail, posts=dict(mail.posts), composed=dict(mail.composed), sent=dict(mail.sent))
        self.events: list[ev.Event] = []
        self.reachable = bool(self.profile.webhook) and not self.profile.do_not_disturb
        self.frequency = fade.fade(turn).webhook_frequency
        self.wake_times: list[float] = []

    def emit(self, event: ev.MailEvent) -> None:
        self.events.append(event)
        apply_to_mail(self.mail, event)

    def end(self, post_id: int, ending: Ending) -> None:
        if post_id in self.mail.posts:
            self.emit(ev.PostEnded(self.now, post_id, ending, self.turn.day))

    def settle(self, report: Report) -> None:
        if report.outcome == "retry":
            wait = max(report.wait_seconds, RETRY_WAITS[min(self.mail.failures, len(RETRY_WAITS) - 1)])
            self.emit(ev.MailHeld(self.now, self.now + wait, self.mail.failures + 1))
            return
        if report.outcome != "dead":
            for post_id in report.delivery.post_ids:
                self.end(post_id, report.outcome)
        elif report.delivery.webhook == self.profile.webhook:
            self.events.append(ev.WebhookDied(self.now))
            self.reachable = False
        self.emit(ev.MailHeld(self.now, self.now + report.wait_seconds, 0))

    def faded(self, kind: str) -> bool:
        """A reminder is something that the learner asked for, so it never fades."""
        if kind == "reminder" or self.frequency == "daily":
            return False
        return self.frequency == "off" or self.turn.days_since(self.mail.sent.get(kind, 0)) < 7

    def sent_today(self, kind: str) -> bool:
        return kind != "reminder" and self.turn.is_today(self.mail.sent.get(kind, 0))

    def write(self, kind: str, texts: list[tuple[str, str]], *, expires: float, priority: int = 0) -> None:
        self.emit(ev.PostConsidered(self.now, kind, self.turn.day))
        for domain, text in texts if not self.faded(kind) and not self.sent_today(kind) else ():
            post = Post(self.mail.last_post_id + 1, kind, self.now, expires, text, priority, domain, True)
            self.emit(ev.PostQueued(self.now, post))

    def considered(self, kind: str) -> bool:
        return self.turn.is_today(self.mail.composed.get(kind, 0))

    def compose_daily(self) -> None:
        today, timezone = self.turn.day, self.profile.timezone
        live = [post for post in self.mail.posts.values() if post.expires > self.now]
        queued = {post.kind for post in live if learner_day(post.due, timezone) <= today}
        for kind, hour in SLOTS.items():
            for day in range(today, today + 9):
                at = windows.slot(self.profile, day, hour, or_earlier=kind != "daily_recap")
                if at is not None and at > self.now:
                    self.wake_times.append(at)
                    break
                if at is not None and not self.considered(kind) and kind not in queued:
                    expires = at + USEFUL_FOR.get(kind, DAY)
                    if self.now < expires:
                        self.write(kind, posts.daily(self.turn, kind), expires=expires)

    def civil(self, at: float) -> float:
        """The first time from `at` at which an alert may be sent."""
        if self.profile.preferred_windows:
            return windows.next_opening(self.profile, at)
        day, timezone = learner_day(at, self.profile.timezone), self.profile.timezone
        asleep = at >= local_time(day, timezone, hour=WAKING_HOURS[1])
        return max(at, local_time(day + asleep, timezone, hour=WAKING_HOURS[0]))

    def compose_alerts(self) -> None:
        found = posts.metacognitive(self.turn)
        critical_at = posts.critical_at(self.turn)
        if critical_at is not None and critical_at > self.now:
            self.wake_times.append(self.civil(critical_at))
        elif critical_at is not None and (text := posts.forgetting(self.turn)):
            found["forgetting"] = text
        for kind, text in found.items():
            if self.considered(kind):
                continue
            if (at := self.civil(self.now)) > self.now:
                self.wake_times.append(at)
            else:
                self.write(kind, [("", text)], expires=self.now + ALERT_USEFUL_FOR, priority=ALERT_PRIORITY)

    def ready(self) -> list[Post]:
        """Drop what is no longer worth sending, and return what may go now, first things first."""
        found = []
        for post in list(self.mail.posts.values()):
            domain = self.turn.learner.domains.get(post.domain)
            opening = windows.next_opening(self.profile, max(post.due, self.now))
            if post.expires <= self.now:
                self.end(post.id, "expired")
            elif post.domain and (domain is None or domain.archived):
                self.end(post.id, "obsolete")
            elif not self.reachable or opening > self.now:
                self.wake_times.append(min(opening, post.expires) if self.reachable else post.expires)
            elif self.sent_today(post.kind):
                self.end(post.id, "duplicate")
            elif self.faded(post.kind):
                self.end(post.id, "faded")
            else:
                found.append(post)
        return sorted(found, key=lambda post: (-post.priority, post.due, post.id))

    def title(self, post: Post) -> str:
        title = say(self.profile.language, f"title.{post.kind}")
        return f"{title}: {posts.plain(self.turn.learner.domains[post.domain].name)}" if post.domain else title

    def claim(self, ready: list[Post]) -> Delivery:
        first = ready[0]
        together = [post for post in ready if post.kind == "olm"] if first.kind == "olm" else [first]
        together = together[: posts.MAX_OLM_DOMAINS]
        self.emit(ev.MailHeld(self.now, self.now + LEASE, self.mail.failures))
        return Delivery(
            self.profile.webhook,
            tuple(post.id for post in together),
            tuple((self.title(post), post.text) for post in together),
            first.automatic and first.priority == ALERT_PRIORITY,
            self.now + LEASE,
        )


def ring(turn: Turn, report: Report | None = None) -> Write[Delivery | None]:
    """Record how the last delivery went, if there was one, and claim the next, if one is due."""
    work, delivery = _Ring(turn), None
    if report:
        work.settle(report)
    if turn.age(work.mail.held_until) >= 0:
        if work.reachable:
            work.compose_daily()
            work.compose_alerts()
        if ready := work.ready():
            delivery = work.claim(ready)
    held = work.mail.held_until
    work.emit(_alarm(turn, held if turn.age(held) < 0 else min(work.wake_times, default=None)))
    return Write(work.events, lambda: delivery)
