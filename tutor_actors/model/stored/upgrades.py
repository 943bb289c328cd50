"""Events of an older format, as today's. The journal is never rewritten, so this runs whenever one is read.

Each function takes and returns an event's fields as plain JSON values.
"""

from typing import Any

from msgspec import convert

from tutor_actors.model.learner import Learner
from tutor_actors.model.records import Revision

Fields = dict[str, Any]

_RENAMED_EVENTS = {
    "DomainCreated": "Enrolled",
    "DomainDescribed": "GoalSet",
    "DomainFocused": "Focused",
    "DomainArchived": "Archived",
    "DomainDeleted": "Unenrolled",
    "GraphChanged": "CourseRevised",
    "Researched": "CourseRevised",
    "PlanAccepted": "ConceptAgreed",
    "PostQueued": "NudgeQueued",
    "PostConsidered": "NudgeConsidered",
    "PostEnded": "NudgeEnded",
    "MailHeld": "OutboxHeld",
}
# Format 1 kept progress as one array of 24. These are the places in it of the fields of each of today's four parts.
_PROGRESS_PLACES = ((0, 1, 10, 11), (2, 3), (4, 5, 19, 20, 21, 18, 22, 23), (6, 7, 8, 9, 12, 13, 14, 15, 16, 17))


def _renamed(fields: Fields) -> Fields:
    return {"enrolment" if name == "domain" else name: value for name, value in fields.items()}


def _progress(old: list[Any]) -> list[list[Any]]:
    return [[old[place] for place in places] for places in _PROGRESS_PLACES]


def _changed_fields(old: Fields, learner: Learner) -> Fields:
    match old["event"]:
        case "GraphChanged" | "Researched":  # these held the change itself, and each learner had a copy of the course
            course = learner.enrolments[old["domain"]].course.revised(convert(old, Revision))
            return {"course": course, "edits": [["worded", [report]] for report in old.get("reports", ())]}
        case "Answered":
            enrolment, concept, success, *feedback = old["receipt"]
            return {
                "enrolment": enrolment,
                "concept": concept,
                "answer": old | {"success": success, "id": old.get("attempt_id", "")},
                "noise": [old["slip"], old["guess"]],
                "progress": _progress(old["progress"]),
                "feedback": feedback,
            }
        case "Probed":
            return {"enrolment": old["receipt"][0], "feedback": old["receipt"][3:]}
        case "ProgressSet":
            return {"progress": {key: _progress(progress) for key, progress in old["progress"].items()}}
        case "IntentionSet":
            return {"intention": _renamed(old["intention"])}
        case "PostQueued":
            return {"nudge": _renamed(old["post"])}
    return {}


def from_format_1(old: Fields, learner: Learner) -> Fields:
    """Fields that today's event lacks are left in, and ignored."""
    return _renamed(old) | _changed_fields(old, learner) | {"event": _RENAMED_EVENTS.get(old["event"], old["event"])}
