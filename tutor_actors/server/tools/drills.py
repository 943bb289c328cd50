"""Setting and grading drills, and placement."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from tutor_actors.errors import Refusal
from tutor_actors.model.concept import APPLY, RUNGS
from tutor_actors.model.domain import Check, Domain, Drill
from tutor_actors.model.events import DrillOpened, ProbePicked
from tutor_actors.model.receipts import Receipt
from tutor_actors.pedagogy import drills, standing
from tutor_actors.pedagogy.frontier import frontier
from tutor_actors.pedagogy.names import find_concept, find_domain
from tutor_actors.pedagogy.placement import pick
from tutor_actors.pedagogy.turn import Json, Turn, Write
from tutor_actors.server.tools.arguments import NOT_BLANK, Arguments, Long, Name, Short, TopicArguments
from tutor_actors.server.tools.guided import focus, require_topic
from tutor_actors.server.tools.registry import Outcome, tool
from tutor_actors.server.tools.results import clip, language_note, then
from tutor_actors.server.tools.steps import DECOMPOSE, shown_drill, step, to_grade


def _as_text(value: Any) -> Any:
    """Models send the answer 4 as a number as often as a string."""
    return str(value) if type(value) in (int, float) else value


_Texted = BeforeValidator(_as_text)
Phrase = Annotated[str, Field(max_length=500, pattern=NOT_BLANK), _Texted]
_PROBE = then("drill", "With no lesson or hint, set one hard, new problem: number, text, or 4 or more options.")
_PLACEMENT = then("placement", "Teach nothing yet: call this before each probe.")


class NewDrill(TopicArguments):
    element: Name
    question: Long = Field(pattern=NOT_BLANK)
    check: Check = Field(
        description="text: an exact word or two. number: by value. rubric: you mark; explain_back needs it"
    )
    key: Annotated[str, Field(max_length=500), _Texted] = Field("", description="The answer; for choice, its text")
    options: list[Phrase] = Field(default_factory=list, max_length=8, description="choice")
    also: list[Phrase] = Field(default_factory=list, max_length=5, description="text: other right spellings")
    tolerance: float = Field(0.0, ge=0, description="number: absolute")
    rubric: list[Phrase] = Field(default_factory=list, max_length=6, description="rubric: what must all be there")


@tool("adds", flow="guided")
def drill(turn: Turn, args: NewDrill) -> Outcome:
    """Freeze a question and its key BEFORE the learner sees it. Then show the returned question, with the options
    lettered in the returned order, and wait."""
    domain = require_topic(turn, args.domain_id)
    frozen = drills.freeze(
        turn, domain, find_concept(domain, args.element, "element"), args.question, args.check, key=args.key,
        also=args.also, options=args.options, tolerance=args.tolerance, rubric=args.rubric,
    )  # fmt: skip
    result = {"topic_id": domain.id, **shown_drill(domain, frozen), "next": to_grade(frozen)}
    if frozen.replacement:
        result["message"] = "This replaces an unanswered drill on the element, so a pass counts as hinted."
    if frozen is domain.drill:
        return result | {"duplicate": True}
    return Write([DrillOpened(turn.now, domain.id, frozen)], lambda: result)


class Answer(TopicArguments):
    drill_id: Name
    answer: Annotated[str, Field(max_length=4_096, pattern=NOT_BLANK), _Texted] = Field(
        description="The learner's own words, uncorrected"
    )
    criteria_met: list[bool] | None = Field(None, max_length=6, description="rubric: your verdict on each, in order")
    hints: int = Field(0, ge=0, le=50, description="How many you gave")
    misconception: Short = Field("", description="If wrong: a short label for the wrong belief")


def _graded(turn: Turn, domain: Domain, receipt: Receipt) -> Json:
    marking = receipt.marking
    assert marking is not None
    onward = step(turn, domain)
    if marking.probe:  # a lesson now would spoil the next probe
        onward = onward | {"element": None, "next": _PLACEMENT}
    names = (domain.concepts[key].name for key in receipt.unlocked if key in domain.concepts)
    result = {
        "correct": receipt.success,
        "key": marking.key,
        "marked_by": "server" if marking.by_server else "model",
        "rung": RUNGS[marking.rung],
        "mastered": receipt.mastered,
        "unlocked": clip(names, limit=200, budget=8_000),
        "step": onward,
        "next": onward["next"],
    }
    if receipt.success and not marking.clean:
        result["message"] = "Right, but with a hint or on a replaced drill, so it does not climb or master."
    if not receipt.success and marking.by_server and not marking.probe:
        result["message"] = "If your key was at fault, call undo_answer."
    if marking.accents_only:
        result["accents_only"], result["message"] = True, "Only the accents differ from the key. Say so."
    if receipt.revoked:
        result["mastery_revoked"] = True
    if marking.probe:
        result["placed"] = marking.placed
        if marking.clean and not marking.placed:
            result["message"] = "That is one of the two right answers needed."
    if receipt.mastered and (concept := domain.concepts.get(receipt.concept)):
        result |= {"basis": basis} if (basis := standing.basis(concept.progress)) else {}
    return result


def _regraded(turn: Turn, receipt: Receipt | None, answer: str) -> Json:
    if receipt is None:
        raise Refusal("drill_id: that answer was undone, and its drill is void. Call drill with a new question.")
    if receipt.marking is None or receipt.marking.answer_digest != drills.digest(answer):
        raise Refusal(
            "drill_id: already graded with another answer, and the first stands. Call next_step; "
            "if you sent the wrong answer by mistake, call undo_answer."
        )
    domain = find_domain(turn, receipt.domain)
    assert domain is not None
    return _graded(turn, domain, receipt) | {"duplicate": True}


def _find_drill(turn: Turn, drill_id: str) -> tuple[Domain, Drill]:
    for domain in reversed(turn.learner.domains.values()):
        if domain.drill and domain.drill.id == drill_id and not domain.archived:
            if found := drills.open_drill(turn, domain):
                return domain, found
            raise Refusal("drill_id: it is over a day old, or its element is now locked. Call next_step.")
    raise Refusal("drill_id: not found, or replaced by a newer drill. Call next_step, which shows any open drill.")


@tool("sets", flow="guided")
def grade(turn: Turn, args: Answer) -> Outcome:
    """Send the learner's answer to a drill, to be marked against the frozen key. Give feedback from the result,
    then follow next."""
    drill_id = args.drill_id.strip()
    if drill_id in turn.learner.receipts:
        return _regraded(turn, turn.learner.receipts[drill_id], args.answer)
    domain, frozen = _find_drill(turn, drill_id)
    receipt, events = drills.grade(
        turn, domain, frozen, args.answer, criteria_met=args.criteria_met, hints=args.hints,
        misconception=args.misconception,
    )  # fmt: skip
    return Write(events, lambda: _graded(turn, domain, receipt))


@tool("sets", flow="guided")
def placement(turn: Turn, args: Arguments) -> Outcome:
    """The only way to skip ahead, for a learner who asks to test out. The server picks an element: drill and grade
    it with no lesson, then call this again."""
    domain = require_topic(turn, args.domain_id)
    waiting = drills.open_drill(turn, domain)
    concept = domain.concepts[waiting.concept] if waiting and waiting.probe else pick(turn, domain)
    result: Json = {
        "topic_id": domain.id,
        "element": concept and {"name": concept.name, "rung": RUNGS[APPLY]},
        "progress": {"mastered": frontier(turn, domain).mastered, "total": len(domain.concepts)},
        "instruction": f"Two right answers in a row place an element and all that it requires. {language_note(turn)}",
        "next": _PROBE,
    }
    if waiting and waiting.probe:
        result["open_drill"], result["next"] = shown_drill(domain, waiting), to_grade(waiting)
    elif concept is None:
        result["instruction"] = "Placement is over. What was not placed is studied, or tested again after a day."
        result["next"] = then("next_step", "Go on from where they were placed.") if domain.concepts else DECOMPOSE
    picked = concept.id if concept else None
    events = focus(turn, domain) if domain.probe == picked else [ProbePicked(turn.now, domain.id, picked)]
    return Write(events, lambda: result)
