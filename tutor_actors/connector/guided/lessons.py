"""What to teach or review next."""

from pydantic import Field

from tutor_actors.actions import lookup
from tutor_actors.actions.study import lessons
from tutor_actors.connector import misses
from tutor_actors.connector.guided.pointers import DECOMPOSE, DONE, resumed_drill, shown_round, to_grade
from tutor_actors.connector.refusals import explain_lock
from tutor_actors.connector.results import (
    available,
    clip,
    fold_in,
    language_note,
    long_session,
    outlook,
    then,
    time_or_none,
)
from tutor_actors.connector.tool import Call, Json, Outcome, TopicArguments, tool
from tutor_actors.inputs.shapes import Short
from tutor_actors.model.calendar import iso_time
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.progress import Mistake
from tutor_actors.model.records import RUNGS
from tutor_actors.teaching import terms
from tutor_actors.teaching.reports import reviews, standing

_TASKS = (
    "Teach this element, and nothing beyond it. Then ask the learner to recall its main point.",
    'Ask the learner to explain it in their own words. Use check "rubric".',
    "Set a new problem that needs it. Prefer a check that the server marks: any but rubric.",
)
_ASK_AGAIN = "With no more than a short recap, ask a new question on its main point."
_NEW_QUESTION = "Then ask a new question on its main point."
_REVIEW_TASK = "Review: with no recap, set a new problem that needs it."
_ASK_FIRST = "Ask before you teach, as they may know it: with no lesson or hint, set a problem that needs it."
_NEW_FACT = "Teach this fact, and nothing beyond it. Then ask for it from memory, with a check that the server marks."
_OLD_FACT = "Ask for this fact from memory, with a check that the server marks. The question may be one asked before."
_DRILL = then("drill", "Freeze the question and its key before you show it to the learner.")
_REPAIR = then("drill", "First work through the error. Then freeze the next question, on the same element.")
_BY_THEMSELVES = then("practice", "Teach, but ask nothing: the teacher counts only answers that the learner enters.")
_REVIEWS_SPENT = then("review", "Today's reviews are done. Go on only if the learner asks.")
_RESTING = then("review", "What is left must wait for another day: say so, and stop. Call this only for other topics.")
_FROM_STOCK = then("drill", "It has stocked questions, so send only element. For a round, send only count.")


def _before_stock(lesson: lessons.Lesson) -> str:
    """What to teach first, if anything. A card's only content may be its key, which is hidden until then."""
    untaught = lesson.concept.kind == "fact" and not (lesson.concept.summary or lesson.notes)
    if lesson.state == "new" and not lesson.ask_first and not untaught:
        return "Teach this element, and nothing beyond it."
    return misses.before_asking(lesson.state, lesson.progress)


def _task(lesson: lessons.Lesson, *, stocked: bool) -> str:
    progress, fact = lesson.progress, lesson.concept.kind == "fact"
    if stocked:
        first = _before_stock(lesson)
        return f"{first} Then ask its stocked question." if first else "With no lesson, ask its stocked question."
    if lesson.ask_first:
        return _ASK_FIRST
    if progress.fail_run:
        question = _OLD_FACT if fact else _TASKS[lesson.rung] if lesson.rung else _NEW_QUESTION
        return f"{misses.before_asking(lesson.state, progress)} {question}"
    if fact:
        task = _NEW_FACT if lesson.state == "new" else _OLD_FACT
    else:
        task = _ASK_AGAIN if progress.attempts and not lesson.rung else _TASKS[lesson.rung]
        task = _REVIEW_TASK if progress.mastered else task
    if progress.applied and progress.clean_run and not progress.mastered:
        return f"The last answer was right, and mastery needs another pass or two. {task}"
    return f"{misses.CHECK_PREREQUISITE} {task}" if lesson.checks_a_prerequisite else task


def _mistake(mistake: Mistake) -> Json:
    return {"at": iso_time(mistake.at), "question": mistake.question, "answer": mistake.answer}


def _element(call: Call, lesson: lessons.Lesson, *, stocked: bool) -> Json:
    progress = lesson.progress
    element: Json = {
        "name": lesson.concept.name,
        "concept": lesson.concept.heading,
        "kind": lesson.concept.kind,
        "standing": lesson.state,
        "summary": lesson.concept.summary,
        "rung": RUNGS[lesson.rung],
        "notes": clip(lesson.notes, budget=12_000),
        "task": f"{_task(lesson, stocked=stocked)} {language_note(call)}",
    }
    if lesson.ask_first:
        element["ask_first"] = True
    if progress.asked:
        element["recent_questions"] = [each.question for each in progress.asked]
    if progress.mistake and progress.mistake.question:
        element["last_mistake"] = _mistake(progress.mistake)
    if lesson.misconceptions:
        element["misconceptions"] = lesson.misconceptions[:3]
    return element


def shown_step(call: Call, enrolment: Enrolment, step: lessons.Step) -> Json:
    overview, lesson, drill = step.overview, step.lesson, step.drills[0] if step.drills else None
    stocked = bool(lesson and lesson.stocked)
    result: Json = {
        "topic_id": enrolment.id,
        "element": lesson and _element(call, lesson, stocked=stocked),
        "available": available(call, enrolment),
        "done": overview.done,
        "progress": {"mastered": overview.mastered, "total": overview.total},
        **fold_in(lesson.fold_in if lesson and not stocked else []),
        **outlook(call, enrolment),
        "next": _FROM_STOCK if stocked else _REPAIR if lesson and lesson.progress.fail_run else _DRILL,
    }
    if lesson and terms.is_entered_only(enrolment):
        result["next"] = _BY_THEMSELVES
    elif drill:
        result["open_drill"], result["next"] = resumed_drill(enrolment, drill), to_grade(drill)
        result |= shown_round(enrolment, step.drills)
        if drill.is_stocked and not drill.given and lesson and _before_stock(lesson):
            result["next"] = then("grade", f"First teach, as the element's task says. {result['next']['why']}")
    elif not enrolment.course.concepts:
        result["next"] = DECOMPOSE
    elif not lesson:
        result["next_due"] = time_or_none(overview.next_due)
        result["next"] = _REVIEWS_SPENT if overview.due else _RESTING if overview.unlearned else DONE
    if lesson and lesson.needs_a_break:
        result["advice"] = f"{long_session(call)}: suggest a break. start resumes here."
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

    def shown(step: lessons.Step | standing.Lock) -> Json:
        return (
            shown_step(call, enrolment, step) if isinstance(step, lessons.Step) else _shown_lock(call, enrolment, step)
        )

    return lessons.take(call, enrolment, wanted).then(shown)


class Review(TopicArguments):
    limit: int = Field(10, ge=1, le=200)
    missed: bool = Field(False, description="Also list the last wrong answers")


@tool("reads", flow="guided")
def review(call: Call, args: Review) -> Outcome:
    """What is due for review across topics, most forgotten first. Drill each with a new question."""
    enrolments = lookup.scope(call, args.domain_id)
    count = reviews.count_due(call, enrolments)
    rows = (
        {
            "topic_id": each.enrolment.id,
            "topic": each.enrolment.name,
            "element": each.concept,
            "standing": each.state,
            "rung": RUNGS[each.rung],
            "retention": round(each.retention, 4),
            "due": iso_time(each.due),
        }
        for each in reviews.due(call, enrolments)
    )
    first = next(reviews.due(call, enrolments), None)
    if first and first.enrolment.course.ids[first.concept] in first.enrolment.course.questions:
        here = f"With no recap, send only topic_id {first.enrolment.id} and count: a stocked round."
        onward = then("drill", f"{here} Or offer practice, which is quicker: the learner answers there directly.")
    elif count:
        onward = then(
            "drill", "With no recap, drill the first, sending its topic_id. next_step gives its past questions."
        )
    elif learning := next((each for each in enrolments if standing.overview(call, each).unlearned), None):
        onward = then("next_step", f"Nothing is due. There is more to learn in topic_id {learning.id}.")
    else:
        onward = then("start", "Nothing is due. Stop here, or start a new topic if the learner wants one.")
    missed = (
        {"topic_id": each.enrolment.id, "element": each.concept, "standing": each.state, **_mistake(each.mistake)}
        for each in (reviews.missed(call, enrolments) if args.missed else ())
    )
    return {
        "due": clip(rows, limit=args.limit, budget=30_000),
        **({"missed": clip(missed, limit=args.limit, budget=12_000)} if args.missed else {}),
        "due_count": count,
        "next_due": time_or_none(reviews.next_due(call, enrolments)),
        "next": onward,
    }
