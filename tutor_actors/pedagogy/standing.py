"""Where the learner stands on each concept, as the dashboard, the terminal and the progress page show it."""

from typing import Literal

from tutor_actors.model.calendar import iso_time
from tutor_actors.model.concept import Progress
from tutor_actors.model.domain import Domain
from tutor_actors.pedagogy import misconceptions
from tutor_actors.pedagogy.actions import on_plateau
from tutor_actors.pedagogy.frontier import Frontier, Node
from tutor_actors.pedagogy.rules import FADING
from tutor_actors.pedagogy.turn import Json

State = Literal["mastered", "fading", "available", "locked"]


def state(node: Node) -> State:
    if node.mastered:
        return "fading" if node.retention < FADING else "mastered"
    return "locked" if node.missing else "available"


def basis(progress: Progress) -> Literal["", "placed", "model-graded"]:
    """What a mastery rests on, where that is less than study with the server's marks."""
    if not progress.mastered:
        return ""
    if progress.placed:
        return "placed"
    return "model-graded" if progress.applied and not progress.server_marked else ""


def on_trust(domain: Domain) -> Json:
    """What was changed by a correction rather than by study."""
    return {
        "edits": [{"at": iso_time(at), "report": report} for at, report in reversed(domain.edits)],
        "undone_failures": domain.undone_failures,
    }


def stuck(view: Frontier) -> list[tuple[str, str]]:
    """The open concepts on which a teacher's help would count, each with the reason."""
    found = []
    for node in {*view.started, *view.misconceived.values()}:
        progress = node.concept.progress
        if active := misconceptions.active(node.concept):
            found.append((node.name, f"misconception: {active[0].label}"))
        elif progress.fail_run >= 3:
            found.append((node.name, f"{progress.fail_run} wrong in a row"))
        elif on_plateau(progress):
            found.append((node.name, f"no progress in {progress.stalled} answers"))
    return sorted(found)
