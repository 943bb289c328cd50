"""Freezing a drill before it is answered, and turning its answer into evidence."""

import hashlib
import random
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from tutor_actors.errors import Refusal
from tutor_actors.model.calendar import DAY
from tutor_actors.model.concept import APPLY, EXPLAIN_BACK, Concept
from tutor_actors.model.domain import Check, Domain, Drill
from tutor_actors.model.events import Event, Words
from tutor_actors.model.learner import ActivityType
from tutor_actors.model.receipts import Marking, Receipt
from tutor_actors.pedagogy import gate, marking, placement
from tutor_actors.pedagogy.evidence import Attempt, weigh
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import clean
from tutor_actors.pedagogy.turn import Turn

# What each check needs, and what else it may take.
_FIELDS = {
    "choice": (("options", "key"), ()),
    "number": (("key",), ("tolerance",)),
    "text": (("key",), ("also",)),
    "rubric": (("rubric",), ("key",)),
}


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(marking.normal(text).encode(), digest_size=6).digest()) + 1


def _question_digest(concept_id: int, question: str) -> int:
    return digest(f"{concept_id} {question.strip()}")


def rung_of(concept: Concept) -> int:
    return APPLY if concept.progress.mastered else concept.progress.rung


def open_drill(turn: Turn, domain: Domain) -> Drill | None:
    """The drill that awaits an answer, unless it has lapsed or its element has been locked."""
    drill = domain.drill
    if drill is None or turn.age(drill.at) >= DAY:
        return None
    return drill if drill.probe or not frontier(turn, domain).nodes[drill.concept].locked else None


def _checked(draft: Drill) -> Drill:
    needed, allowed = _FIELDS[draft.check]
    for name in ("options", "key", "tolerance", "also", "rubric"):
        if name in needed and not getattr(draft, name):
            raise Refusal(f'{name}: required when check is "{draft.check}".')
        if name not in needed + allowed and getattr(draft, name):
            raise Refusal(f'{name}: has no use when check is "{draft.check}". Leave it out, or change check.')
    if draft.check == "number":
        key = marking.read_key(draft.key)
        if key and Fraction(str(draft.tolerance)) > abs(key) / 10:
            raise Refusal("tolerance: at most a tenth of the key. Tighten it, or ask for a rounded answer.")
    if draft.check != "choice":
        return draft
    if len(draft.options) < 2 or len(set(draft.options)) < len(draft.options):
        raise Refusal("options: send 2 to 8, all different.")
    matches = marking.matching_options(draft.options, draft.key)
    if len(matches) != 1:
        raise Refusal("key: must be the text of exactly one of the options, not its letter.")
    shuffled = random.Random(draft.id).sample(draft.options, len(draft.options))
    return replace(draft, key=matches[0], options=tuple(shuffled))


def _terms(drill: Drill) -> Drill:
    return replace(drill, id="", at=0.0, options=tuple(sorted(drill.options)), replacement=False)


def freeze(
    turn: Turn, domain: Domain, concept: Concept, question: str, check: Check, *, key: str, also: Sequence[str],
    options: Sequence[str], tolerance: float, rubric: Sequence[str],
) -> Drill:  # fmt: skip
    probe = domain.probe == concept.id
    waiting = open_drill(turn, domain)
    draft = Drill(
        turn.new_id(), concept.id, turn.now, question.strip(), check, APPLY if probe else rung_of(concept), clean(key),
        tuple(map(clean, also)), tuple(map(clean, options)), tolerance, tuple(map(clean, rubric)), False, probe,
    )  # fmt: skip
    if waiting and waiting.question == draft.question and _terms(waiting) == _terms(_checked(draft)):
        return waiting  # the same call, sent twice
    if frontier(turn, domain).nodes[concept.id].locked and (not probe or (waiting and waiting.probe)):
        testing = "grade" if waiting and waiting.probe else "placement" if placement.is_under_way(turn, domain) else ""
        gate.require_unlocked(turn, domain, concept, next_tool=testing or "next_step")
    if probe and check == "rubric":
        raise Refusal('check: a placement probe is marked by the server. Use "choice", "number" or "text".')
    if draft.rung == EXPLAIN_BACK and check != "rubric":
        raise Refusal(
            f'check: "{concept.name}" is at the rung explain_back. Ask the learner to explain it in their own '
            'words, with check "rubric" and 1 to 6 criteria.'
        )
    if turn.is_today(domain.spent_day) and _question_digest(concept.id, question) in domain.spent_questions:
        raise Refusal("question: already used today on this element. Write a new one.")
    old = domain.drill
    unanswered_at = old.at if old and old.concept == concept.id else domain.abandoned.get(concept.id)
    return replace(_checked(draft), replacement=unanswered_at is not None and turn.age(unanswered_at) < DAY)


def _activity_type(concept: Concept) -> ActivityType:
    progress = concept.progress
    return "RECALL_EXERCISE" if progress.mastered else "PRACTICE" if progress.attempts else "NEW_CONCEPT"


def grade(
    turn: Turn, domain: Domain, drill: Drill, answer: str, *, criteria_met: Sequence[bool] | None, hints: int,
    misconception: str,
) -> tuple[Receipt, list[Event]]:  # fmt: skip
    mark = marking.mark(drill, answer, criteria_met)
    concept, by_server = domain.concepts[drill.concept], drill.check != "rubric"
    criteria = () if by_server else tuple(criteria_met or ())
    words = Words(drill.question, answer, _question_digest(concept.id, drill.question), criteria)
    attempt = Attempt(
        _activity_type(concept), mark.correct, drill.id, hints, misconception=misconception.strip(),
        rung=drill.rung, options=len(drill.options), by_server=by_server, seen_key=drill.replacement,
    )  # fmt: skip
    key = drill.key or "; ".join(drill.rubric)[:300]
    marked = Marking(digest(answer), key, APPLY, attempt.clean, by_server, mark.accents_only, drill.probe)
    if drill.probe:
        return placement.probed(turn, domain, drill, words, marked, correct=mark.correct)
    event = weigh(turn, domain, concept, attempt)
    rung = APPLY if event.progress.mastered else event.progress.rung
    event.words, event.receipt = words, replace(event.receipt, marking=replace(marked, rung=rung))
    return event.receipt, [event]
