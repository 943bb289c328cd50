"""The next step of a topic, as the guided tools show it."""

from tutor_actors.model.concept import RUNGS, Concept
from tutor_actors.model.domain import Domain, Drill
from tutor_actors.pedagogy import drills, metacognition, misconceptions, notes, pipeline, sessions
from tutor_actors.pedagogy.frontier import Frontier, frontier
from tutor_actors.pedagogy.turn import Json, Turn
from tutor_actors.server.tools.results import clip, language_note, then, time_or_none

_TASKS = (
    "Teach this element, and nothing beyond it. Then ask the learner to recall its main point.",
    'Ask the learner to explain it in their own words. Use check "rubric".',
    "Set a new problem that needs it. Prefer a check that the server marks: choice, number or text.",
)
_REVIEW_TASK = "Review: with no recap, set a new problem that needs it."
_DRILL = then("drill", "Freeze the question and its key before you show it to the learner.")
_GRADE = then("grade", "Show the question, wait for the learner, then send their answer uncorrected.")
_GRADE_RUBRIC = then("grade", "Show the question, wait for the learner, then send their words, with criteria_met.")
DECOMPOSE = then("decompose", "Break the topic into small elements, each with what it requires.")
DONE = then("review", "All mastered and nothing due: say when to return, and stop. Call this only for other topics.")


def to_grade(drill: Drill) -> Json:
    return _GRADE_RUBRIC if drill.rubric else _GRADE


def available(view: Frontier) -> list[str]:
    return clip([node.name for node in (*view.started, *view.fresh[:50])], budget=3_000)


def shown_drill(domain: Domain, drill: Drill) -> Json:
    """Never the key."""
    shown: Json = {
        "drill_id": drill.id,
        "element": domain.concepts[drill.concept].name,
        "rung": RUNGS[drill.rung],
        "check": drill.check,
        "question": drill.question,
        "options": list(drill.options),
    }
    if drill.rubric:
        shown["criteria_count"] = len(drill.rubric)
    return shown


def _element(turn: Turn, domain: Domain, concept: Concept) -> Json:
    rung, progress = drills.rung_of(concept), concept.progress
    task = _REVIEW_TASK if progress.mastered else _TASKS[rung]
    if progress.applied and progress.clean_run and not progress.mastered:
        task = f"That was right, and mastery needs another pass or two. {task}"
    if progress.fail_run and not progress.mastered:
        task = f"The last answer was wrong: first explain it another way. {task}"
    element = {
        "name": concept.name,
        "concept": concept.heading,
        "summary": concept.summary,
        "rung": RUNGS[rung],
        "notes": clip(notes.readable(turn, domain, about=concept.id), budget=12_000),
        "task": f"{task} {language_note(turn)}",
    }
    if concept.misconceptions and (active := misconceptions.active(concept)):
        element["misconceptions"] = [known.label for known in active[:3]]
    return element


def step(turn: Turn, domain: Domain, wanted: Concept | None = None) -> Json:
    """`wanted` has passed the gate."""
    view, drill = frontier(turn, domain), drills.open_drill(turn, domain)
    result: Json = {
        "topic_id": domain.id,
        "element": None,
        "available": available(view),
        "done": bool(domain.concepts) and not view.unlearned and not view.due,
        "progress": {"mastered": view.mastered, "total": len(domain.concepts)},
        "next": _DRILL,
    }
    if drill and (wanted is None or wanted.id == drill.concept):
        result["open_drill"], result["next"] = shown_drill(domain, drill), to_grade(drill)
        if drill.probe:
            return result
        wanted = domain.concepts[drill.concept]
    if wanted is None:
        plan = pipeline.plan(turn, domain)
        if plan is None:
            return result | {"next": DECOMPOSE}
        if plan.choice.reason == "optional":
            held = then("review", "Today's 20 reviews are done. Go on only if the learner asks.")
            return result | {"next_due": time_or_none(view.next_due()), "next": held if view.due else DONE}
        wanted = plan.concept
    result["element"] = _element(turn, domain, wanted)
    if sessions.is_overloaded(turn):
        result["advice"] = "Over 45 minutes of work: suggest a break. start resumes here."
    elif (mode := metacognition.tutor_mode(turn)) != "normal":
        result["tutor_mode"] = mode
    return result
