"""The guided flow, from opening a topic to choosing its next element."""

from typing import Annotated

from pydantic import Field

from tutor_actors.errors import Refusal
from tutor_actors.model import events as ev
from tutor_actors.model.calendar import iso_time
from tutor_actors.model.concept import RUNGS
from tutor_actors.model.domain import Domain, Scheduler, Source
from tutor_actors.pedagogy import drills, gate, notes, placement, sessions, standing
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.graph import MAX_CONCEPTS, Draft, new_domain
from tutor_actors.pedagogy.names import clean, find_concept, find_domain, fold, nearest, scope
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.arguments import Name, Offset, Paragraph, Short, Strict, TopicArguments
from tutor_actors.server.tools.context import recent_answers
from tutor_actors.server.tools.domains import Names, described
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import START, clip, language_note, notices, page, then, time_or_none
from tutor_actors.server.tools.steps import DECOMPOSE, DONE, available, shown_drill, step, to_grade

MAX_NOTE_CHARACTERS = 100_000
MAX_SOURCES = 200
_RESEARCH = then("research", "Find out what the topic holds, and save notes. If you know it well, go to decompose.")
_NEXT_STEP = then("next_step", "Get the element to teach. If the learner asks to test out, call placement.")
_BRIEF = (
    "Find out: the topic's main ideas, which depends on which, the usual mistakes, and an example of each. Write "
    "one paragraph an element, naming it, so that each is given back when its element is taught."
)


def require_topic(turn: Turn, topic_id: str) -> Domain:
    domain = find_domain(turn, topic_id)
    if domain is None:
        raise Refusal("There is no topic yet. Call start with the topic's name.")
    return domain


def focus(turn: Turn, domain: Domain) -> list[ev.Event]:
    """Later calls without a topic_id go to the topic that was last worked on."""
    return [] if domain is turn.learner.default_domain() else [ev.DomainFocused(turn.now, domain.id)]


class Start(TopicArguments):
    topic: Short = Field("", description="Omit to resume the last")
    goal: Paragraph = Field("", description="Why the learner wants it")
    scheduler: Scheduler | None = Field(None, description="For a new topic. Default: fsrs")


def _known_topic(turn: Turn, name: str) -> Domain | None:
    matches = [domain for domain in reversed(turn.learner.domains.values()) if fold(domain.name) == fold(name)]
    return min(matches, key=lambda d: (d.archived, d.name != clean(name), not d.guided), default=None)


def _topics(turn: Turn) -> list[Json]:
    rows = (
        {"topic_id": domain.id, "topic": domain.name, **({"archived": True} if domain.archived else {})}
        for domain in reversed(turn.learner.domains.values())
    )
    return clip(rows, limit=200, budget=14_000)


def _onward(turn: Turn, domain: Domain) -> Json:
    view = frontier(turn, domain)
    if not domain.concepts:
        return DECOMPOSE if domain.notes else _RESEARCH
    if placement.is_under_way(turn, domain):
        return then("placement", "Placement is under way. To study instead, call next_step.")
    return _NEXT_STEP if view.unlearned or view.due or view.misconceived else DONE


def _opened(turn: Turn, domain: Domain, args: Start, *, resumed: bool) -> Json:
    view, drill = frontier(turn, domain), drills.open_drill(turn, domain)
    trust, left_off = standing.on_trust(domain), recent_answers(turn, [domain])
    result = {
        "topic_id": domain.id,
        "topic": domain.name,
        "resumed": resumed,
        "goal": domain.goal,
        "scheduler": domain.scheduler,
        "progress": {"mastered": view.mastered, "total": len(domain.concepts)},
        "due_count": len(view.due),
        "next_due": time_or_none(view.next_due()),
        "left_off": left_off[0] if left_off else None,
        "open_drill": drill and shown_drill(domain, drill),
        "edits": clip(trust["edits"], limit=5),
        "undone_failures": trust["undone_failures"],
        "instruction": language_note(turn),
        **notices(turn),
        "next": to_grade(drill) if drill else _onward(turn, domain),
    }
    if not args.topic.strip():
        result["topics"] = _topics(turn)
    others = [other.name for other in turn.learner.active_domains() if other is not domain]
    if not resumed and (similar := nearest(domain.name, others)):
        result["similar_topics"] = similar
        result["message"] = "If the learner meant one of similar_topics, delete_domain this one and start that."
    if args.scheduler not in (None, domain.scheduler):
        result["message"] = f"The scheduler is chosen once, so this topic keeps {domain.scheduler}."
    return result


@tool("sets", flow="guided")
def start(turn: Turn, args: Start) -> Outcome:
    """Begin here to tutor on any subject. Opens a new topic, or resumes one by name; with no name, resumes the last.
    Then follow each result's next."""
    named = bool(args.topic.strip()) and not args.domain_id
    domain = _known_topic(turn, args.topic) if named else find_domain(turn, args.domain_id, archived=True)
    resumed = domain is not None
    events: list[ev.Event]
    if domain is not None:
        events = [ev.DomainArchived(turn.now, domain.id, False)] if domain.archived else focus(turn, domain)
    elif named:
        created, domain = new_domain(turn, args.topic, guided=True, scheduler=args.scheduler or "fsrs")
        events = [created]
    else:
        return {"topic_id": None, "resumed": False, "topics": _topics(turn), **notices(turn), "next": START}
    rested = turn.age(turn.learner.session.last_at) > sessions.PAUSE
    if sessions.is_live(turn) and (rested or sessions.is_overloaded(turn)):
        events.append(ev.SessionClosed(turn.now))
    topic_id = domain.id
    return Write(
        [*events, *described(turn, domain, args.goal)],
        lambda: _opened(turn, turn.learner.domains[topic_id], args, resumed=resumed),
    )


class Citation(Strict):
    title: Short = ""
    url: Paragraph = ""


class Research(TopicArguments):
    notes: str = Field("", max_length=20_000, description="One paragraph an element, naming it and no later one")
    sources: list[Citation] = Field(default_factory=list, max_length=50)
    offset: Offset = 0


@tool("sets", flow="guided")
def research(turn: Turn, args: Research) -> Outcome:
    """Save your notes on the topic; the server fetches nothing. Without notes: what to find out, and what is saved."""
    domain = require_topic(turn, args.domain_id)
    onward = _NEXT_STEP if domain.concepts else DECOMPOSE
    if not args.notes.strip() and not args.sources:
        readable = notes.readable(turn, domain)
        rows, more = page(readable[args.offset :], args.offset, len(readable), budget=24_000)
        return {
            "topic_id": domain.id,
            "brief": _BRIEF,
            "notes": rows,
            "withheld": notes.withheld(turn, domain),
            "sources": clip(({"title": s.title, "url": s.url} for s in notes.open_sources(turn, domain)), budget=8_000),
            **more,
            "next": onward if domain.notes or domain.concepts else then("research", "Send your notes."),
        }
    saved = set(domain.notes)
    passages = tuple(text for text in dict.fromkeys(notes.passages(args.notes)) if text not in saved)
    cited = dict.fromkeys(Source(source.title.strip(), source.url.strip()) for source in args.sources)
    sources = tuple(source for source in cited if source not in domain.sources and (source.title or source.url))
    if sum(map(len, (*saved, *passages))) > MAX_NOTE_CHARACTERS or len(domain.sources) + len(sources) > MAX_SOURCES:
        raise Refusal(
            f"A topic holds at most {MAX_NOTE_CHARACTERS:,} characters of notes and {MAX_SOURCES} sources. "
            "Send less, or put the rest in the elements' summaries."
        )
    events = [ev.Researched(turn.now, domain.id, passages, sources)] if passages or sources else []
    result = {"topic_id": domain.id, "saved": True, "passages_added": len(passages), "next": onward}
    return Write([*focus(turn, domain), *events], lambda: result)


class Element(Strict):
    name: Name
    concept: Short = Field("", description="A heading that groups elements")
    summary: Paragraph = Field("", description="What to teach; hidden while locked")
    requires: Names = Field(default_factory=list, description="Names of its direct prerequisites")


class Decomposition(TopicArguments):
    elements: Annotated[list[Element], Field(min_length=1, max_length=MAX_CONCEPTS, fail_fast=True)]


@tool("once", flow="guided")
def decompose(turn: Turn, args: Decomposition) -> Outcome:
    """Break the topic into small elements, each with the elements that it requires. Call again to add more."""
    domain = require_topic(turn, args.domain_id)
    draft = Draft(turn, domain)
    draft.add([(element.name, element.concept, element.summary) for element in args.elements])
    for element in args.elements:
        draft.require(element.name, element.requires)
    return Write(
        [*focus(turn, domain), draft.event()],
        lambda: {
            "topic_id": domain.id,
            "added": len(args.elements),
            "available": available(frontier(turn, domain)),
            "next": _NEXT_STEP,
        },
    )


class NextStep(TopicArguments):
    element: Short = Field("", description="Only if the learner asks for one")


@tool("sets", flow="guided")
def next_step(turn: Turn, args: NextStep) -> Outcome:
    """The one element to teach now. When the learner asks for another, name it: if it is locked, do not teach it."""
    domain = require_topic(turn, args.domain_id)
    wanted = find_concept(domain, args.element, "element") if args.element.strip() else None
    if wanted and (missing := gate.locked_by(turn, domain, wanted)):
        why = "Tell the learner what comes first, and call this without element. If they know it all: placement."
        return {
            "topic_id": domain.id,
            "element": None,
            "locked_by": missing,
            "message": gate.explain_lock(turn, domain, wanted),
            "available": available(frontier(turn, domain)),
            "done": False,
            "next": then("next_step", why),
        }
    events = focus(turn, domain)
    if domain.probe is not None and not drills.open_drill(turn, domain):
        events.append(ev.ProbePicked(turn.now, domain.id, None))  # a lesson follows, so no probe may
    return Write(events, lambda: step(turn, domain, wanted)) if events else step(turn, domain, wanted)


class Review(TopicArguments):
    limit: int = Field(10, ge=1, le=200)


@tool("reads", flow="guided")
def review(turn: Turn, args: Review) -> Outcome:
    """What is due for review across topics, most forgotten first. Drill each with a new question."""
    views = [(domain, frontier(turn, domain)) for domain in scope(turn, args.domain_id)]
    due = [(domain, node) for domain, view in views for node in view.due]
    due.sort(key=lambda pair: (pair[1].retention, pair[1].due))
    rows = (
        {
            "topic_id": domain.id,
            "topic": domain.name,
            "element": node.name,
            "rung": RUNGS[drills.rung_of(node.concept)],
            "retention": round(node.retention, 4),
            "due": iso_time(node.due),
        }
        for domain, node in due
    )
    if due:
        onward = then("drill", "With no recap, drill the first, sending its topic_id.")
    elif learning := next((domain for domain, view in views if view.unlearned), None):
        onward = then("next_step", f"Nothing is due. There is more to learn in topic_id {learning.id}.")
    else:
        onward = then("start", "Nothing is due. Stop here, or start a new topic if the learner wants one.")
    return {
        "due": clip(rows, limit=args.limit, budget=30_000),
        "due_count": len(due),
        "next_due": time_or_none(min((view.scheduled[0].due for _, view in views if view.scheduled), default=None)),
        "next": onward,
    }
