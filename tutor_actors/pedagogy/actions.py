"""The action selector: what kind of exercise to set on the chosen concept."""

from msgspec import Struct

from tutor_actors.algorithms.irt import sigmoid
from tutor_actors.model.concept import Progress
from tutor_actors.model.domain import Domain
from tutor_actors.model.learner import ActivityType
from tutor_actors.pedagogy import misconceptions
from tutor_actors.pedagogy.rules import FADING
from tutor_actors.pedagogy.selection import Choice

EASIEST, HARDEST = 0.30, 0.85


class Action(Struct, frozen=True, gc=False):
    type: ActivityType
    format: str
    difficulty: float | None  # None: the learner's zone of proximal development
    minutes: int
    task: str


PROBE = Action(
    "DIAGNOSTIC_PROBE", "diagnostic_question", 0.5, 3,
    "Ask one question that shows whether the learner already knows it. Teach nothing and give no hint.",
)  # fmt: skip
DEBUG = Action(
    "DEBUG_MISCONCEPTION", "misconception_targeted", 0.55, 12,
    "Set a problem on which the learner's misconception gives a visibly wrong result. Do not name it.",
)  # fmt: skip
RECALL = Action(
    "RECALL_EXERCISE", "active_recall", 0.65, 8, "Have the learner recall and use it from memory, with no recap."
)
LESSON = Action(
    "NEW_CONCEPT", "introduction", 0.55, 15, "Teach it briefly with one worked example, then ask one question."
)
PRACTICE = Action("PRACTICE", "practice_standard", 0.55, 10, "Set one new exercise on it.")
STRETCH = Action("PRACTICE", "practice_zpd", None, 12, "Set one new exercise at the edge of the learner's reach.")
FEYNMAN = Action(
    "FEYNMAN_PROMPT", "feynman_explanation", 0.50, 15, "Have the learner explain it to a novice. Probe the gaps."
)
TRANSFER = Action(
    "TRANSFER_PROBE", "transfer_novel_context", 0.65, 20, "Set a problem in a context that the learner has not met."
)
CHALLENGE = Action(
    "MASTERY_CHALLENGE", "build_challenge", 0.75, 45, "Have the learner make something with it, unguided."
)
NEW_ANGLES = tuple(
    Action("DEBUGGING_CASE", angle, 0.55, 15, f"Progress has stalled, so change the angle: {task}")
    for angle, task in {
        "debugging": "show a flawed solution, and have the learner find and mend the flaw.",
        "real_world_case": "work through a real case, then ask one question on it.",
        "teaching_exercise": "have the learner teach it to you.",
        "creative_application": "have the learner invent an example of their own.",
    }.items()
)


def on_plateau(progress: Progress) -> bool:
    """Unmastered, with no new high of p in three answers, and not in the middle of a recovery."""
    return progress.stalled >= 3 and progress.attempts >= 4 and progress.clean_run < 2 and not progress.mastered


def select_action(choice: Choice) -> Action:
    node = choice.node
    progress = node.concept.progress
    if node.concept.misconceptions and misconceptions.active(node.concept):
        return DEBUG
    if choice.reason == "probe":
        return PROBE
    if choice.may_review and (node.retention < FADING or (node.is_due and node.mastered)):
        return RECALL
    if on_plateau(progress):
        return NEW_ANGLES[progress.stalled % len(NEW_ANGLES)]
    if progress.p < 0.30:
        return LESSON
    if progress.p < 0.70:
        return PRACTICE
    if not progress.mastered or progress.clean_run < 3:
        return STRETCH
    challenges, explanations = progress.challenges.count("C"), progress.challenges.count("F")
    if explanations < challenges:
        return FEYNMAN
    if challenges and progress.challenges.count("T") < explanations:
        return TRANSFER
    return CHALLENGE


def zpd_difficulty(domain: Domain, progress: Progress, *, aim_logit: float) -> float:
    ability = domain.ability.belief.mean + progress.skill.belief.mean
    return min(HARDEST, max(EASIEST, sigmoid(ability - aim_logit)))
