"""How each event changes a learner. Only bookkeeping happens here: every judgement is already in the event."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from tutor_actors.model import events as ev
from tutor_actors.model.calendar import DAY
from tutor_actors.model.concept import Concept, Misconception
from tutor_actors.model.domain import DAWN, FAILED, WON, Domain, Tally
from tutor_actors.model.learner import Learner, Recent, Undo
from tutor_actors.model.mail import Mail
from tutor_actors.model.receipts import Receipt

# These are part of the storage format: an old journal may rely on anything that was kept. Raise them; never lower.
KEEP_ANSWERS = 20
KEEP_NOTE_CHARACTERS = 300
KEEP_DAYS = 30
KEEP_SAMPLES = 30  # of affect and calibration
KEEP_PREDICTIONS = 50
KEEP_PER_CONCEPT = 20  # misconceptions, transfer scores
KEEP_REPORTS = 20
KEEP_DELETED_DOMAINS = 200
KEEP_DORMANT_CONCEPTS = 2_000

E = TypeVar("E", bound=ev.Event)
_HANDLERS: dict[type, Callable[[Learner, Any], None]] = {}


def apply(learner: Learner, event: ev.Event) -> None:
    if isinstance(event, ev.MailEvent):
        apply_to_mail(learner.mail, event)
    else:
        _HANDLERS[type(event)](learner, event)
    learner.seq += 1


def _handles(handler: Callable[[Learner, E], None]) -> None:
    _HANDLERS[handler.__annotations__["event"]] = handler


def _trim(oldest_first: dict[Any, Any], keep: int) -> None:
    while len(oldest_first) > keep:
        del oldest_first[next(iter(oldest_first))]


def _focus(learner: Learner, domain_id: str) -> Domain:
    domain = learner.domains[domain_id] = learner.domains.pop(domain_id)
    return domain


@_handles
def _imported(learner: Learner, event: ev.Imported) -> None:
    learner.id = event.learner_id


@_handles
def _profile_set(learner: Learner, event: ev.ProfileSet) -> None:
    mail = learner.mail
    if event.webhook_given:
        mail.webhook_died_at = None
    if mail.failures and event.profile.webhook != learner.profile.webhook:
        mail.failures, mail.held_until = 0, 0.0
    learner.profile = event.profile


@_handles
def _domain_created(learner: Learner, event: ev.DomainCreated) -> None:
    domain = Domain(event.domain, event.name, event.at, event.guided, event.scheduler)
    domain.entry_entropy = event.entry_entropy
    if event.inherits:
        old = learner.deleted.pop(event.inherits)
        _abandon_drill(old)
        domain.dormant = old.dormant | {concept.name: concept for concept in old.concepts.values()}
        _trim(domain.dormant, KEEP_DORMANT_CONCEPTS)
        # Deleting and remaking a topic must wipe neither the evidence nor the record of how it was come by.
        for name in (
            "next_concept_id", "ability", "abandoned", "spent_day", "spent_questions", "probes", "edits",
            "undone_failures",
        ):  # fmt: skip
            setattr(domain, name, getattr(old, name))
    learner.domains[domain.id] = domain


@_handles
def _domain_described(learner: Learner, event: ev.DomainDescribed) -> None:
    domain = learner.domains[event.domain]
    domain.goal, domain.framings = event.goal, event.framings


@_handles
def _domain_focused(learner: Learner, event: ev.DomainFocused) -> None:
    _focus(learner, event.domain)


@_handles
def _domain_archived(learner: Learner, event: ev.DomainArchived) -> None:
    domain = learner.domains[event.domain] if event.archived else _focus(learner, event.domain)
    domain.archived = event.archived
    domain.forget_derived()


@_handles
def _domain_deleted(learner: Learner, event: ev.DomainDeleted) -> None:
    domain = learner.domains.pop(event.domain)
    domain.forget_derived()
    if learner.undo and learner.undo.domain == domain.id:
        learner.undo = None
    if not event.erase:
        learner.deleted[domain.id] = domain
        _trim(learner.deleted, KEEP_DELETED_DOMAINS)


def _interrupt_placement(domain: Domain) -> None:
    """A probe was picked for what it would settle, so it does not outlast the edges that it was picked on."""
    domain.probe = None
    if domain.drill and domain.drill.probe:
        _abandon_drill(domain)
    if domain.probes and domain.probes[-1].outcome == "passed":
        domain.probes = [*domain.probes[:-1], replace(domain.probes[-1], outcome="helped")]


@_handles
def _graph_changed(learner: Learner, event: ev.GraphChanged) -> None:
    domain = learner.domains[event.domain]
    if event.removed or any(new.requires != domain.concepts.get(new.id, new).requires for new in event.concepts):
        _interrupt_placement(domain)
    for concept_id in event.removed:
        concept = domain.concepts.pop(concept_id)
        domain.dormant[concept.name] = concept
        domain.relevance.pop(concept_id, None)
        if domain.drill and domain.drill.concept == concept_id:
            _abandon_drill(domain)
        if learner.undo and (learner.undo.domain, learner.undo.concept) == (domain.id, concept_id):
            learner.undo = None
    for new in event.concepts:
        old = domain.concepts.get(new.id) or domain.dormant.pop(new.name, new)
        if old.name != new.name:
            domain.former_names[old.name] = new.id
        domain.concepts[new.id] = replace(
            new, progress=old.progress, misconceptions=old.misconceptions, transfers=old.transfers
        )
        domain.next_concept_id = max(domain.next_concept_id, new.id + 1)
    _trim(domain.dormant, KEEP_DORMANT_CONCEPTS)
    _trim(domain.former_names, KEEP_DORMANT_CONCEPTS)
    if domain.plan not in domain.concepts:
        domain.plan = None
    domain.edits = [*domain.edits, *((event.at, report) for report in event.reports)][-KEEP_REPORTS:]
    domain.graph_version += 1
    domain.forget_derived()


@_handles
def _relevance_set(learner: Learner, event: ev.RelevanceSet) -> None:
    domain = learner.domains[event.domain]
    domain.relevance.update(event.scores)
    domain.relevance_version, domain.relevance_at = domain.graph_version, event.at
    domain.forget_derived()


def _count(tallies: list[Tally], counted: Tally, sign: int = 1) -> None:
    """What was counted on a later day, by a clock that has since been put back, is moved to this one."""
    ahead = []
    while tallies and tallies[-1].day > counted.day:
        ahead.append(tallies.pop())
    if not tallies or tallies[-1].day < counted.day:
        tallies.append(Tally(counted.day))
        del tallies[:-KEEP_DAYS]
    for misdated in ahead:
        _add(tallies[-1], misdated, 1)
    _add(tallies[-1], counted, sign)


def _add(total: Tally, counted: Tally, sign: int) -> None:
    total.answers += sign * counted.answers
    total.initiated += sign * counted.initiated
    total.sessions += sign * counted.sessions
    total.initiated_sessions += sign * counted.initiated_sessions
    total.known_answers += sign * counted.known_answers
    total.known_hints += sign * counted.known_hints
    total.repeats += sign * counted.repeats
    total.proactive += sign * counted.proactive
    total.reviews += sign * counted.reviews
    total.active_seconds += sign * counted.active_seconds


def _count_in_domain(domain: Domain, counted: Tally, session: int, sign: int = 1) -> None:
    """A session counts for each domain that it reaches, whichever it began in."""
    if session != domain.session and not counted.sessions:
        counted = replace(counted, sessions=1, initiated_sessions=counted.initiated)
    _count(domain.tallies, counted, sign)


def _note_misconception(concept: Concept, event: ev.Answered) -> None:
    old = next((known for known in concept.misconceptions if known.label == event.misconception), None)
    new = Misconception(
        label=event.misconception,
        detail=event.misconception_detail or (old.detail if old else ""),
        count=old.count + 1 if old else 1,
        first_at=old.first_at if old else event.at,
        last_at=event.at,
        successes_then=event.progress.successes,
    )
    others = [known for known in concept.misconceptions if known is not old]
    concept.misconceptions = (*others, new)[-KEEP_PER_CONCEPT:]


def _calibrate(learner: Learner, at: float, day: int, delta: float) -> None:
    learner.calibrations.append((at, day, delta))
    del learner.calibrations[:-KEEP_SAMPLES]


def _spend_question(domain: Domain, day: int, digest: int) -> None:
    if domain.spent_day != day:
        domain.spent_day, domain.spent_questions = day, set()
    domain.spent_questions.add(digest)


def _close_drill(domain: Domain, receipt: Receipt, words: ev.Words, day: int) -> None:
    domain.drill = None
    domain.abandoned.pop(receipt.concept, None)
    if receipt.success:
        _spend_question(domain, day, words.question_digest)


def _abandon_drill(domain: Domain) -> None:
    if domain.drill:
        domain.abandoned[domain.drill.concept] = domain.drill.at
        domain.drill = None


@_handles
def _answered(learner: Learner, event: ev.Answered) -> None:
    receipt, session, words = event.receipt, event.session, event.words
    domain = _focus(learner, receipt.domain)
    concept = domain.concepts[receipt.concept]
    _count(learner.tallies, event.counted)
    _count_in_domain(domain, event.counted, session.number)
    if domain.session != session.number:
        domain.session, domain.session_marks = session.number, {}
    mark = domain.session_marks.get(concept.id, 0)
    learner.undo = Undo(
        domain.id, concept.id, event.attempt_id, receipt.success, words.question_digest if words else 0,
        concept.progress, concept.misconceptions, domain.ability, domain.pace, learner.session, mark,
        event.counted, receipt.calibration_delta is not None, domain.plan,
    )  # fmt: skip
    if concept.progress.seen_day != session.day:
        domain.p_at_dawn[session.day] = domain.p_at_dawn.get(session.day, b"") + DAWN.pack(
            concept.id, concept.progress.p
        )
        _trim(domain.p_at_dawn, KEEP_DAYS)

    concept.progress, domain.ability, domain.pace = event.progress, event.ability, event.pace
    learner.session = session
    domain.session_marks[concept.id] = mark | (WON if receipt.success else FAILED)
    domain.turn += 1
    domain.plan = domain.probe = None
    domain.mark_changed(concept.id)
    learner.recent.append(
        Recent(
            event.at, domain.id, concept.id, event.type, receipt.success, event.seconds, event.confidence,
            event.error_type, event.notes[:KEEP_NOTE_CHARACTERS],
        )
    )  # fmt: skip
    del learner.recent[:-KEEP_ANSWERS]
    if event.misconception:
        _note_misconception(concept, event)
    if event.attempt_id:
        learner.receipts[event.attempt_id] = receipt
    if receipt.calibration_delta is not None:
        _calibrate(learner, event.at, session.day, receipt.calibration_delta)
    if words:
        _close_drill(domain, receipt, words, session.day)


@_handles
def _answer_undone(learner: Learner, event: ev.AnswerUndone) -> None:
    undo, learner.undo = learner.undo, None
    assert undo is not None
    domain = learner.domains[undo.domain]
    concept = domain.concepts[undo.concept]
    concept.progress, concept.misconceptions = undo.progress, undo.misconceptions
    domain.ability, domain.pace = undo.ability, undo.pace
    if domain.plan is None and undo.plan in domain.concepts:
        domain.plan = undo.plan
    _count(learner.tallies, undo.counted, -1)
    _count_in_domain(domain, undo.counted, domain.session, -1)
    learner.session = undo.session
    domain.session_marks[concept.id] = undo.session_mark
    if not undo.session_mark:
        del domain.session_marks[concept.id]
    domain.turn += 1
    domain.undone_failures += not undo.success
    domain.mark_changed(concept.id)
    undone = learner.recent.pop()
    if undo.calibrated:
        learner.calibrations = [sample for sample in learner.calibrations if sample[0] != undone.at]
    if undo.attempt_id:
        learner.receipts.void_last()
    if undo.question_digest:
        _spend_question(domain, event.day, undo.question_digest)
    _abandon_drill(domain)  # it was set for a rung that no longer holds


@_handles
def _progress_set(learner: Learner, event: ev.ProgressSet) -> None:
    domain = learner.domains[event.domain]
    for concept_id, progress in event.progress.items():
        domain.concepts[concept_id].progress = progress
    learner.undo = None
    domain.forget_derived()


@_handles
def _plan_accepted(learner: Learner, event: ev.PlanAccepted) -> None:
    _focus(learner, event.domain).plan = event.concept


@_handles
def _activity_issued(learner: Learner, event: ev.ActivityIssued) -> None:
    learner.domains[event.domain].issued = event.issued


@_handles
def _session_closed(learner: Learner, event: ev.SessionClosed) -> None:
    learner.closed_session, learner.closed_at = learner.session.number, event.at


@_handles
def _intention_set(learner: Learner, event: ev.IntentionSet) -> None:
    learner.intention = event.intention


@_handles
def _affect_recorded(learner: Learner, event: ev.AffectRecorded) -> None:
    others = [affect for affect in learner.affects if affect.id != event.affect.id]
    learner.affects = sorted([*others, event.affect], key=lambda affect: affect.id)[-KEEP_SAMPLES:]


@_handles
def _predicted(learner: Learner, event: ev.Predicted) -> None:
    learner.predictions[event.id] = event.prediction
    _trim(learner.predictions, KEEP_PREDICTIONS)


@_handles
def _prediction_scored(learner: Learner, event: ev.PredictionScored) -> None:
    prediction = learner.predictions[event.id] = replace(learner.predictions[event.id], actual=event.actual)
    _calibrate(learner, event.at, event.day, prediction.predicted - event.actual)


@_handles
def _transfer_scored(learner: Learner, event: ev.TransferScored) -> None:
    concept = learner.domains[event.domain].concepts[event.concept]
    concept.transfers = (*concept.transfers, event.transfer)[-KEEP_PER_CONCEPT:]


@_handles
def _researched(learner: Learner, event: ev.Researched) -> None:
    domain = learner.domains[event.domain]
    domain.notes.extend(event.notes)
    domain.sources.extend(event.sources)
    domain.forget_derived()


@_handles
def _drill_opened(learner: Learner, event: ev.DrillOpened) -> None:
    domain = _focus(learner, event.domain)
    _abandon_drill(domain)
    domain.drill = event.drill
    if not event.drill.probe:
        domain.probe = None


@_handles
def _probe_picked(learner: Learner, event: ev.ProbePicked) -> None:
    _focus(learner, event.domain).probe = event.concept


@_handles
def _probed(learner: Learner, event: ev.Probed) -> None:
    domain = _focus(learner, event.receipt.domain)
    domain.probe = learner.undo = None
    domain.probes = [*(probe for probe in domain.probes if probe.at > event.at - DAY), event.probe]
    _close_drill(domain, event.receipt, event.words, event.day)
    learner.receipts[event.drill_id] = event.receipt


@_handles
def _webhook_died(learner: Learner, event: ev.WebhookDied) -> None:
    learner.profile = replace(learner.profile, webhook="")
    learner.mail.webhook_died_at = event.at


def apply_to_mail(mail: Mail, event: ev.MailEvent) -> None:
    match event:
        case ev.PostQueued(post=post):
            mail.posts[post.id], mail.last_post_id = post, post.id
        case ev.PostConsidered():
            mail.composed[event.kind] = event.day
        case ev.PostEnded():
            post = mail.posts.pop(event.id)
            if event.ending == "sent":
                mail.sent[post.kind], mail.delivered_at = event.day, event.at
                mail.delivered = mail.delivered if post.automatic else [*mail.delivered[-2:], post]
            elif not post.automatic or mail.failures or event.ending == "rejected":
                mail.lost = [*mail.lost, (event.at, post.kind, event.ending)][-KEEP_REPORTS:]
        case ev.MailHeld():
            mail.held_until, mail.failures = event.until, event.failures
        case ev.AlarmSet():
            mail.alarm = event.alarm
