"""The stages in order: phase, gate and concept, action, then tutor mode, calibration, brief and fade."""

from msgspec import Struct

from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import actions, fade, metacognition, motivation, sessions
from tutor_actors.pedagogy.actions import Action
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.phase import Phase, phase
from tutor_actors.pedagogy.selection import Choice, choose
from tutor_actors.pedagogy.turn import Json, Turn


class Plan(Struct, gc=False):
    phase: Phase
    choice: Choice
    concept: Concept
    action: Action
    difficulty: float
    minutes: int
    mode: metacognition.Mode
    brief: Json
    fade: fade.Fade


def plan_for(turn: Turn, domain: Domain, current: Phase, choice: Choice, fading: fade.Fade) -> Plan:
    concept, action = choice.node.concept, actions.select_action(choice)
    difficulty, minutes = action.difficulty, action.minutes
    if difficulty is None:
        aim_logit = fade.AIM_LOGITS[fading.zpd_aggressiveness]
        difficulty = actions.zpd_difficulty(domain, concept.progress, aim_logit=aim_logit)
    mode = metacognition.tutor_mode(turn)
    if mode == "lighter":
        difficulty, minutes = difficulty * 0.7, max(min(5, minutes), int(minutes * 0.6))
    elif mode == "scaffolding":
        difficulty *= 0.75
    difficulty += 0.1 * metacognition.bias(turn.learner)
    difficulty = min(actions.HARDEST, max(actions.EASIEST, difficulty))
    brief = {"kind": ""} if fading is fade.HIGH else motivation.brief(turn, domain, concept, action)
    if fading is fade.MID and brief["kind"]:
        brief["instruction"] = "Be brief."
    return Plan(current, choice, concept, action, round(difficulty, 4), minutes, mode, brief, fading)


def plan(turn: Turn, domain: Domain, *, more_reviews: bool = False) -> Plan | None:
    """The next exercise, or `None` if the domain has no concepts.

    Its concept is held until it is answered or a session's gap passes, so that a review falling due cannot change
    the activity between the question and its answer.
    """
    derived, seq, attempt = domain.derived, turn.learner.seq, (domain.turn, domain.plan, turn.day)
    if derived.issued and not more_reviews:
        held_attempt, since, held_seq, held = derived.issued
        if held_attempt == attempt and 0 <= turn.now - since <= sessions.SESSION_GAP:
            assert isinstance(held, Plan)
            if held.choice.reason != "optional" or not frontier(turn, domain).due:
                return held if held_seq == seq else plan_for(turn, domain, held.phase, held.choice, fade.fade(turn))
    view, fading = frontier(turn, domain), fade.fade(turn)
    current = phase(domain, view)
    choice = choose(turn, domain, view, current, more_reviews=more_reviews, proactive=fading.proactive_review_enabled)
    if choice is None:
        return None
    made = plan_for(turn, domain, current, choice, fading)
    derived.issued = (attempt, turn.now, seq, made)
    return made
