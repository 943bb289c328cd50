"""The stages in order: phase, gate and concept, action, then tutor mode, calibration, brief and fade."""

from msgspec import Struct

from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain, Issued
from tutor_actors.model.events import ActivityIssued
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


def _still_holds(turn: Turn, domain: Domain, issued: Issued) -> bool:
    return issued.attempt == (domain.turn, domain.plan, turn.day) and 0 <= turn.now - issued.at <= sessions.SESSION_GAP


def plan(turn: Turn, domain: Domain, *, more_reviews: bool = False) -> Plan | None:
    """The next exercise, or `None` if the domain has no concepts.

    It is held until it is answered or a session's gap passes, so that a review falling due cannot change the
    activity between the question and its answer.
    """
    derived, seq, view = domain.derived, turn.learner.seq, frontier(turn, domain)
    issued, held_seq, held, _ = derived.issued or (domain.issued, 0, None, False)
    if (
        issued
        and not more_reviews
        and _still_holds(turn, domain, issued)
        and (issued.reason != "optional" or not view.due)
    ):
        if held and held_seq == seq:
            assert isinstance(held, Plan)
            return held
        choice = Choice(view.nodes[issued.concept], issued.reason, issued.recall)
        return plan_for(turn, domain, issued.phase, choice, fade.fade(turn))
    fading, current = fade.fade(turn), phase(domain, view)
    chosen = choose(turn, domain, view, current, more_reviews=more_reviews, proactive=fading.proactive_review_enabled)
    if chosen is None:
        return None
    made = plan_for(turn, domain, current, chosen, fading)
    attempt = domain.turn, domain.plan, turn.day
    issued = Issued(attempt, turn.now, made.concept.id, chosen.reason, made.action is actions.RECALL, current)
    derived.issued = issued, seq, made, not view.due and view.next_tick > turn.now + sessions.SESSION_GAP
    return made


def unsaved(turn: Turn) -> list[ActivityIssued]:
    """What to write when the learner leaves memory: each held activity that might not be chosen again."""
    return [
        ActivityIssued(turn.now, domain.id, issued)
        for domain in turn.learner.domains.values()
        if "derived" in domain.__dict__ and domain.derived.issued
        for issued, _, _, certain in [domain.derived.issued]
        if not certain and _still_holds(turn, domain, issued)
    ]
