"""What both flows tell the model after a wrong answer."""

from tutor_actors.model.progress import Progress
from tutor_actors.teaching.reports.standing import State

_WORK_THROUGH = "Work through the error with the learner: where it went wrong, and why the right answer is right."
_FILL_GAPS = "Say what the answer got right, and then work through what is missing."
_SPLIT = "If it is too large, add smaller parts as new concepts, and require them with edit_graph."
_STUCK = (
    "The learner is stuck on it. Explain it in a wholly different way. Unless it is the next step, say that it rests "
    f"now and comes back later. {_SPLIT}"
)
CHECK_PREREQUISITE = "The learner is stuck on something that builds on this, so check it."


def after_marking(state: State, *, has_gaps: bool = False) -> str:
    """`has_gaps` is for an answer whose unmet criteria are listed."""
    advice = _FILL_GAPS if has_gaps else _WORK_THROUGH
    return f"{advice} {_STUCK}" if state == "stuck" else advice


def before_asking(state: State, progress: Progress) -> str:
    """What to do before the next question on a concept, if its last answer was wrong."""
    if state == "stuck":
        return f"The learner has been stuck on this: explain it in a wholly different way. {_SPLIT}"
    if progress.fail_run > 1:
        return "The last two answers were wrong: work through the error, and explain it another way."
    return "The last answer was wrong: work through the error, and explain it again." if progress.fail_run else ""
