"""What kind of exercise to set on the chosen concept."""

from msgspec import Struct

from tutor_actors.model.records import ActivityType
from tutor_actors.teaching.mastery import misconceptions
from tutor_actors.teaching.mastery.update import on_plateau
from tutor_actors.teaching.rules import Rules
from tutor_actors.teaching.scheduling.selection import Choice


class Exercise(Struct, frozen=True, gc=False):
    type: ActivityType
    format: str
    difficulty: float | None  # None: at the edge of the learner's reach
    minutes: int


PROBE = Exercise("DIAGNOSTIC_PROBE", "diagnostic_question", 0.5, 3)
DEBUG = Exercise("DEBUG_MISCONCEPTION", "misconception_targeted", 0.55, 12)
RECALL = Exercise("RECALL_EXERCISE", "active_recall", 0.65, 8)
LESSON = Exercise("NEW_CONCEPT", "introduction", 0.55, 15)
PRACTICE = Exercise("PRACTICE", "practice_standard", 0.55, 10)
STRETCH = Exercise("PRACTICE", "practice_zpd", None, 12)
FEYNMAN = Exercise("FEYNMAN_PROMPT", "feynman_explanation", 0.50, 15)
TRANSFER = Exercise("TRANSFER_PROBE", "transfer_novel_context", 0.65, 20)
CHALLENGE = Exercise("MASTERY_CHALLENGE", "build_challenge", 0.75, 45)
NEW_ANGLES = tuple(
    Exercise("DEBUGGING_CASE", angle, 0.55, 15)
    for angle in ("debugging", "real_world_case", "teaching_exercise", "creative_application")
)


def is_recall(choice: Choice) -> bool:
    node = choice.node
    is_review = not node.progress.fail_run and (node.is_due or choice.reason == "early")
    return choice.reason == "prerequisite" or (choice.may_review and node.progress.mastered and is_review)


def exercise_for(rules: Rules, choice: Choice) -> Exercise:
    progress = choice.node.progress
    if misconceptions.active(rules, progress):
        return DEBUG
    if choice.reason == "probe":
        return PROBE
    if is_recall(choice):
        return RECALL
    if on_plateau(rules, progress):
        return NEW_ANGLES[progress.stalled % len(NEW_ANGLES)]
    if progress.p < rules.lesson_below:
        return LESSON
    if progress.p < rules.practice_below or progress.fail_run:
        return PRACTICE
    if not progress.mastered or progress.clean_run < 3:
        return STRETCH
    challenges, explanations = progress.challenges.count("C"), progress.challenges.count("F")
    if explanations < challenges:
        return FEYNMAN
    if challenges and progress.challenges.count("T") < explanations:
        return TRANSFER
    return CHALLENGE
