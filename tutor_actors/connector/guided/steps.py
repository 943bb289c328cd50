"""What to teach or review next."""

from pydantic import Field

from tutor_actors.actions import lookup, steps
from tutor_actors.connector.guided.pointers import DECOMPOSE, DONE, shown_drill, to_grade
from tutor_actors.connector.refusals import explain_lock
from tutor_actors.connector.results import available, clip, language_note, then, time_or_none
from tutor_actors.connector.tool import Call, Json, Outcome, TopicArguments, tool
from tutor_actors.inputs.shapes import Short
from tutor_actors.model.calendar import iso_time
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import RUNGS
from tutor_actors.teaching.reports import reviews, standing

_TASKS = (
    "Teach this element, and nothing beyond it. Then ask the learner to recall its main point.",
    'Ask the learner to explain it in their own words. Use check "rubric".',
    "Set a new problem that needs it. Prefer a check that the server marks: any but rubric.",
)
_REVIEW_TASK = "Review: with no recap, set a new problem that needs it."
_DRILL = then("drill", "Freeze the question and its key before you show it to the learner.")


def _element(call: Call, lesson: steps.Lesson) -> Json:
    task = _REVIEW_TASK if lesson.review else _TASKS[lesson.rung]
    if lesson.nearly_mastered:
        task = f"That was right, and mastery needs another pass or two. {task}"
    if lesson.after_a_miss:
        task = f"The last answer was wrong: first explain it another way. {task}"
    element = {
        "name": lesson.concept.name,
        "concept": lesson.concept.heading,
        "summary": lesson.concept.summary,
        "rung": RUNGS[lesson.rung],
        "notes": clip(lesson.notes, budget=12_000),
        "task": f"{task} {language_note(call)}",
    }
    if lesson.misconceptions:
        element["misconceptions"] = lesson.misconceptions[:3]
    return element


def shown_step(call: Call, enrolment: Enrolment, step: steps.Step) -> Json:
    overview, lesson, drill = step.overview, step.lesson, step.drill
    result: Json = {
        "topic_id": enrolment.id,
        "element": lesson and _element(call, lesson),
        "available": available(call, enrolment),
        "done": overview.done,
        "progress": {"mastered": overview.mastered, "total": overview.total},
        "next": _DRILL,
    }
    if drill:
        result["open_drill"], result["next"] = shown_drill(enrolment, drill), to_grade(drill)
    elif not overview.total:
        result["next"] = DECOMPOSE
    elif not lesson:
        held = then(
            "review", f"Today's {call.rules.max_reviews_a_day} reviews are done. Go on only if the learner asks."
        )
        result["next_due"], result["next"] = time_or_none(overview.next_due), held if overview.due else DONE
    if lesson and lesson.needs_a_break:
        result["advice"] = "Over 45 minutes of work: suggest a break. start resumes here."
    elif lesson and lesson.mode != "normal":
        result["tutor_mode"] = lesson.mode
    return result


def _shown_lock(call: Call, enrolment: Enrolment, lock: standing.Lock) -> Json:
    why = "Tell the learner what comes first, and call this without element. If they know it all: placement."
    return {
        "topic_id": enrolment.id,
        "element": None,
        "locked_by": lock.missing,
        "message": explain_lock(lock),
        "available": available(call, enrolment),
        "done": False,
        "next": then("next_step", why),
    }


class NextStep(TopicArguments):
    element: Short = Field("", description="Only if the learner asks for one")


@tool("sets", flow="guided")
def next_step(call: Call, args: NextStep) -> Outcome:
    """The one element to teach now. When the learner asks for another, name it: if it is locked, do not teach it."""
    enrolment = lookup.require(call, args.domain_id)
    wanted = lookup.concept(enrolment, args.element, "element") if args.element.strip() else None

    def shown(step: steps.Step | standing.Lock) -> Json:
        return shown_step(call, enrolment, step) if isinstance(step, steps.Step) else _shown_lock(call, enrolment, step)

    return steps.take(call, enrolment, wanted).then(shown)


class Review(TopicArguments):
    limit: int = Field(10, ge=1, le=200)


@tool("reads", flow="guided")
def review(call: Call, args: Review) -> Outcome:
    """What is due for review across topics, most forgotten first. Drill each with a new question."""
    enrolments = lookup.scope(call, args.domain_id)
    due = reviews.due(call, enrolments)
    rows = (
        {
            "topic_id": each.enrolment.id,
            "topic": each.enrolment.name,
            "element": each.concept,
            "rung": RUNGS[each.rung],
            "retention": round(each.retention, 4),
            "due": iso_time(each.due),
        }
        for each in due
    )
    if due:
        onward = then("drill", "With no recap, drill the first, sending its topic_id.")
    elif learning := next((each for each in enrolments if standing.overview(call, each).unlearned), None):
        onward = then("next_step", f"Nothing is due. There is more to learn in topic_id {learning.id}.")
    else:
        onward = then("start", "Nothing is due. Stop here, or start a new topic if the learner wants one.")
    return {
        "due": clip(rows, limit=args.limit, budget=30_000),
        "due_count": len(due),
        "next_due": time_or_none(reviews.next_due(call, enrolments)),
        "next": onward,
    }
