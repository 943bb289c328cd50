"""At most one motivation brief an activity: signals and an instruction, never finished text."""

from tutor_actors.model.calendar import DAY, HOUR
from tutor_actors.model.concept import Concept, Progress
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import sessions
from tutor_actors.pedagogy.actions import LESSON, Action, on_plateau
from tutor_actors.pedagogy.turn import Json, Turn

AXES = ("financial", "employment", "intellectual", "innovation")
INSTRUCTIONS = {
    "milestone": "Mark this progress soberly, in one sentence, and tie it to the whole.",
    "competence_value": "In one sentence, say what this skill gains on that axis. Invent no figure, quote nothing.",
    "growth_mindset": "In one sentence, credit effort and strategy, never talent.",
    "affect_reframe": "In one sentence, acknowledge how it felt, then reframe it.",
    "plateau_recontext": "In one sentence, offer a concrete new angle.",
    "why_this_exercise": "In one sentence, link this exercise to the concept and the learner's goal.",
}


def interest_phase(progress: Progress) -> str:
    if progress.p > 0.85 or (progress.days >= 3 and progress.initiated > 0.6 * progress.attempts):
        return "individual"
    return "emerging" if progress.p >= 0.5 else "sustained" if progress.days >= 3 else "triggered"


def _value_framing(domain: Domain) -> Json:
    axes = [axis for axis in AXES if axis in domain.framings] or AXES
    axis = axes[domain.pace.value_briefs % len(axes)]
    return {"axis": axis, "statement": domain.framings[axis]} if domain.framings else {"axis": axis}


def _hard_feeling(turn: Turn) -> Json | None:
    for affect in reversed(turn.learner.affects[-2:]):
        if turn.age(affect.at) > DAY:
            break
        for dimension, value, worst in (
            ("satisfaction", affect.satisfaction, 2),
            ("difficulty", affect.difficulty, 1),
            ("energy", affect.energy, 1),
        ):
            if 0 < value <= worst:
                hours = int(max(0, turn.now - affect.at) / HOUR)
                return {"session_id": affect.session_id, "dimension": dimension, "value": value, "hours_ago": hours}
        if affect.satisfaction:  # an opening check-in alone does not hide how the last session ended
            break
    return None


def _signals(turn: Turn, domain: Domain, concept: Concept, action: Action, goal: str) -> Json | None:
    progress, pace = concept.progress, domain.pace
    practised = sessions.concepts_practised(turn, domain)
    # The milestone is the last answer's: anti-repeat, or mastery, has usually moved on from its concept.
    if pace.crossed and practised and (last := domain.concepts.get(pace.latest[0])):
        delta = {
            "concept": last.name,
            "mastery_now": round(last.progress.p, 4),
            "mastery_was": round(pace.p_before, 4),
            "threshold": pace.crossed,
        }
        return {"kind": "milestone", "progress_delta": delta}
    early = practised <= 1
    if early and (progress.days <= 1 or progress.days % 5 == 0):
        return {"kind": "competence_value", "value_framing": _value_framing(domain)}
    if (failure := progress.failure) and turn.age(failure.at) <= DAY:
        hours = int(max(0, turn.now - failure.at) / HOUR)
        context = {"concept": concept.name, "hints_requested": failure.hints, "hours_ago": hours}
        if failure.error_type:
            context["error_type"] = failure.error_type
        if failure.misconception:
            context["misconception_type"] = failure.misconception
        return {"kind": "growth_mindset", "failure_context": context}
    if turn.learner.affects and (feeling := _hard_feeling(turn)):
        return {"kind": "affect_reframe", "affect_context": feeling}
    if on_plateau(progress):
        return {"kind": "plateau_recontext"}
    return {"kind": "why_this_exercise"} if goal and (early or action is LESSON) else None


def brief(turn: Turn, domain: Domain, concept: Concept, action: Action) -> Json:
    goal = domain.goal or turn.learner.profile.objective
    found = _signals(turn, domain, concept, action, goal)
    if found is None:
        return {"kind": ""}
    found["interest_phase"] = interest_phase(concept.progress)
    found["instruction"] = INSTRUCTIONS[found["kind"]]
    if goal:
        found["goal_link"] = goal
    return found
