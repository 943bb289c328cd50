"""A planned exercise, as the classic tools show it."""

from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import alerts, metacognition, misconceptions, pipeline, sessions
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.turn import Json, Turn
from tutor_actors.server.tools.results import SET_UP, carry_on, clip, language_note, then, time_or_none

_REASONS = {
    "plan": "The learner chose it.",
    "misconception": "A misconception is active.",
    "review": "It is due for review.",
    "probe": "Finding out what the learner already knows.",
    "learn": "Its prerequisites are mastered, and it has the most to teach.",
    "optional": "Nothing is left for now, so this is optional.",
}
_HINTS = {"full": "", "partial": " Give at most one hint.", "none": " Give no hints."}
_RECORD = then(
    "record_interaction",
    "Set this exercise, wait for the answer, then record it with attempt_id and want_next=true.",
)
_OPTIONAL = then("record_session_close", "Nothing is left for now. Close, unless the learner wants the challenge.")
_CLOSE = then("record_session_close", "Over 45 minutes of work: recap and close. A new session may follow a break.")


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


def setup_activity() -> Json:
    activity = _no_exercise("SETUP_DOMAIN", "", "The learner has no active domain.", SET_UP["why"])
    return {"needs_domain_setup": True, "activity": activity, "next": SET_UP}


def describe(turn: Turn, plan: pipeline.Plan) -> Json:
    concept, action = plan.concept, plan.action
    prompt = f'Concept: "{concept.name}". {action.task}{_HINTS[plan.fade.hint_level]} {language_note(turn)}'
    if concept.misconceptions and (active := misconceptions.active(concept)):
        prompt += f" Misconceptions to confront without naming them: {'; '.join(m.label for m in active[:3])}."
    return {
        "type": action.type,
        "concept": concept.name,
        "difficulty_target": plan.difficulty,
        "format": action.format,
        "estimated_minutes": plan.minutes,
        "rationale": _REASONS[plan.choice.reason],
        "prompt_for_llm": prompt,
    }


def next_activity(turn: Turn, domain: Domain, *, more_reviews: bool = False) -> Json:
    plan = pipeline.plan(turn, domain, more_reviews=more_reviews)
    if plan is None:
        return setup_activity() | {"domain_id": domain.id, "next": carry_on(turn, domain)}
    learner, view, concept = turn.learner, frontier(turn, domain), plan.concept
    result: Json = {
        "domain_id": domain.id,
        "attempt_id": f"{domain.id}.{domain.turn}",
        "activity": describe(turn, plan),
        "phase": plan.phase,
        "done": not view.unlearned and not view.due,
        "needs_domain_setup": False,
        "session_concepts_done": sessions.concepts_practised(turn, domain),
        "tutor_mode": plan.mode,
        "motivation_brief": plan.brief,
        "metacognitive_mirror": metacognition.mirror(turn, learner.tallies),
        "active_misconceptions": [],
        "known_misconception_types": [],
        "alerts": alerts.pressing(turn, domain, view, concept),
        "next": _RECORD,
    }
    if concept.misconceptions:
        active = (misconceptions.describe(concept, known) for known in misconceptions.active(concept))
        result["active_misconceptions"] = clip(active, budget=10_000)
        result["known_misconception_types"] = sorted(known.label for known in concept.misconceptions)
    if result["metacognitive_mirror"]:
        result["mirror_instruction"] = "Once a session, relay it word for word, without judging."
    if not view.unlearned:
        result["next_due"] = time_or_none(view.next_due())
    if plan.choice.reason == "optional":
        result["next"] = _OPTIONAL
        if view.due:
            result["reviews_waiting"] = f"{len(view.due)} are held for another day. more_reviews=true serves them."
    if turn.rules.fade:
        result["autonomy_score"] = round(metacognition.autonomy(turn, learner.tallies).score, 4)
        result["autonomy_trend"] = metacognition.autonomy_trend(learner)
        result["fade_params"] = {name: getattr(plan.fade, name) for name in plan.fade.__struct_fields__}
    if domain.guided:
        result["activity"]["prompt_for_llm"] = "This topic takes evidence only from drills. Call next_step."
        result["next"] = then("next_step", "This topic is guided: get its next element there.")
    elif sessions.is_overloaded(turn):
        result["activity"] = _no_exercise("CLOSE_SESSION", "session_overload", "Time for a break.", _CLOSE["why"])
        result["motivation_brief"], result["next"] = {"kind": ""}, _CLOSE
    return result
