"""The next activity, as the classic tools show it."""

from msgspec.structs import asdict

from tutor_actors.actions.study import exercises
from tutor_actors.connector import misses, signals
from tutor_actors.connector.results import (
    SET_UP,
    carry_on,
    clip,
    fold_in,
    language_note,
    long_session,
    outlook,
    then,
    time_or_none,
)
from tutor_actors.connector.tool import Call, Json
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.records import Reason
from tutor_actors.teaching.reflection import metacognition, sessions
from tutor_actors.teaching.reports import alerts, day, standing, troubles

_NEW_ANGLE = "Progress has stalled, so change the angle:"
TASKS = {  # by the exercise's format
    "diagnostic_question": (
        "Ask one question that shows whether the learner already knows it. Teach nothing and give no hint."
    ),
    "misconception_targeted": (
        "Set a problem on which the learner's misconception gives a visibly wrong result. Do not name it."
    ),
    "active_recall": "Have the learner recall and use it from memory, with no recap.",
    "introduction": "Teach it briefly with one worked example, then ask one question.",
    "practice_standard": "Set one new exercise on it.",
    "practice_zpd": "Set one new exercise at the edge of the learner's reach.",
    "feynman_explanation": "Have the learner explain it to a novice. Probe the gaps.",
    "transfer_novel_context": "Set a problem in a context that the learner has not met.",
    "build_challenge": "Have the learner make something with it, unguided.",
    "debugging": f"{_NEW_ANGLE} show a flawed solution, and have the learner find and mend the flaw.",
    "real_world_case": f"{_NEW_ANGLE} work through a real case, then ask one question on it.",
    "teaching_exercise": f"{_NEW_ANGLE} have the learner teach it to you.",
    "creative_application": f"{_NEW_ANGLE} have the learner invent an example of their own.",
}
RATIONALES: dict[Reason, str] = {
    "agreed": "The learner chose it.",
    "repair": "The last answer was wrong.",
    "prerequisite": "The learner is stuck on something that builds on it.",
    "misconception": "A misconception is active.",
    "review": "It is due for review.",
    "probe": "Finding out what the learner already knows.",
    "learn": "Its prerequisites are mastered, and it is next in the course.",
    "early": "There is time to spare, so it is reviewed before it is due.",
    "optional": "Nothing is left for now, so this is optional.",
}
_HINTS = {"full": "", "partial": " Give at most one hint.", "none": " Give no hints."}
_RECORD = then(
    "record_interaction", "Set this exercise, wait for the answer, then record it with attempt_id and want_next=true."
)
_OPTIONAL = then("record_session_close", "Nothing is left for now. Close, unless the learner wants the challenge.")


def _no_exercise(kind: str, form: str, rationale: str, prompt: str) -> Json:
    return {
        "type": kind,
        "concept": "",
        "difficulty_target": 0,
        "format": form,
        "estimated_minutes": 0,
        "rationale": rationale,
        "prompt_for_llm": prompt,
    }


SETUP_ACTIVITY = {
    "needs_domain_setup": True,
    "activity": _no_exercise("SETUP_DOMAIN", "", "The learner has no active domain.", SET_UP["why"]),
    "next": SET_UP,
}


def describe(call: Call, enrolment: Enrolment, assigned: exercises.Assignment, state: standing.State) -> Json:
    activity = assigned.activity
    name, exercise, progress = activity.concept.name, activity.exercise, activity.choice.node.progress
    task = TASKS[exercise.format]
    if first := misses.before_asking(state, progress):
        task = f"{first} Use a new question. {task}"
    prompt = f'Concept: "{name}". {task}{_HINTS[activity.fade.hint_level]} {language_note(call)}'
    if beliefs := progress.misconceptions and troubles.active_on(call, enrolment, activity.concept):
        labels = "; ".join(belief.misconception.label for belief in beliefs[:3])
        prompt += f" Misconceptions to confront without naming them: {labels}."
    return {
        "type": exercise.type,
        "concept": name,
        "difficulty_target": activity.difficulty,
        "format": exercise.format,
        "estimated_minutes": activity.minutes,
        "rationale": RATIONALES[activity.choice.reason],
        "prompt_for_llm": prompt,
    }


def next_activity(call: Call, enrolment: Enrolment, *, more_reviews: bool = False) -> Json:
    assigned = exercises.assignment(call, enrolment)
    if assigned is None:
        return SETUP_ACTIVITY | {"domain_id": enrolment.id, "next": carry_on(call, enrolment)}
    activity, overview = assigned.activity, standing.overview(call, enrolment)
    state, mirror = standing.state(call, enrolment, activity.concept), metacognition.mirror(call, call.learner.tallies)
    result: Json = {
        "domain_id": enrolment.id,
        "attempt_id": assigned.attempt_id,
        "activity": describe(call, enrolment, assigned, state),
        "standing": state,
        **fold_in(assigned.fold_in),
        **outlook(call, enrolment),
        "phase": activity.phase,
        "done": overview.done,
        "needs_domain_setup": False,
        "session_concepts_done": sessions.concepts_practised(call, enrolment),
        "tutor_mode": activity.mode,
        "motivation_brief": signals.shown_brief(activity.brief, activity.concept.name, activity.fade),
        "metacognitive_mirror": signals.shown_mirror(mirror),
        "active_misconceptions": [],
        "known_misconception_types": [],
        "alerts": list(map(signals.shown_alert, alerts.pressing(call, enrolment, activity.concept))),
        "next": _RECORD,
    }
    if known := activity.choice.node.progress.misconceptions:
        beliefs = troubles.active_on(call, enrolment, activity.concept)
        result["active_misconceptions"] = clip(map(signals.shown_misconception, beliefs), budget=10_000)
        result["known_misconception_types"] = sorted(each.label for each in known)
    if mirror:
        result["mirror_instruction"] = "Once a session, relay it word for word, without judging."
    if not overview.unlearned:
        result["next_due"] = time_or_none(overview.next_due)
    if activity.choice.reason == "optional":
        result["next"] = _OPTIONAL
    if day.is_over(call) and not more_reviews:
        result["day_over"] = "Their daily goal is met. Offer to close. If they go on, send more_reviews=true."
    if call.rules.fade:
        result["autonomy_score"] = round(metacognition.autonomy(call, call.learner.tallies).score, 4)
        result["autonomy_trend"] = metacognition.autonomy_trend(call.learner)
        result["fade_params"] = asdict(activity.fade)
    if enrolment.guided:
        result["activity"]["prompt_for_llm"] = "This topic takes evidence only from drills. Call next_step."
        result["next"] = then("next_step", "This topic is guided: get its next element there.")
    elif sessions.is_overloaded(call):
        why = f"{long_session(call)}: recap and close. A new session may follow a break."
        result["activity"] = _no_exercise("CLOSE_SESSION", "session_overload", "Time for a break.", why)
        result["motivation_brief"], result["next"] = signals.NO_BRIEF, then("record_session_close", why)
    return result
