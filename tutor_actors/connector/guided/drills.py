"""Setting and grading drills, and placement."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from tutor_actors.actions import drills, lookup, overruling, steps
from tutor_actors.actions.placement import NextProbe, next_probe
from tutor_actors.connector import misses
from tutor_actors.connector.guided.marking_words import CHECKS, NEAR_MISSES
from tutor_actors.connector.guided.pointers import DECOMPOSE, shown_drill, to_grade
from tutor_actors.connector.guided.steps import shown_step
from tutor_actors.connector.results import credited, language_note, then, unlocked
from tutor_actors.connector.tool import Arguments, Call, Json, Outcome, TopicArguments, Uses, tool
from tutor_actors.inputs.shapes import NOT_BLANK, Long, Name, Short
from tutor_actors.model.records import APPLY, RUNGS, Check, Form
from tutor_actors.teaching.reports import standing


def _as_text(value: Any) -> Any:
    """Models send the answer 4 as a number as often as a string."""
    return str(value) if type(value) in (int, float) else value


_Texted = BeforeValidator(_as_text)
Phrase = Annotated[str, Field(max_length=500, pattern=NOT_BLANK), _Texted]
_PROBE = then("drill", "With no lesson or hint, set one hard, new problem: not rubric, nor under 4 options.")
_HOW_TO_PLACE = "Two right answers in a row place an element and all that it requires."
_PLACEMENT = then("placement", "Teach nothing yet: call this before each probe.")
_MAY_STOP = (
    "Placement has found the bulk. Offer to stop: what else they know is soon passed in lessons, and placement can be "
    "resumed. To stop, call next_step."
)
_NOT_CLEAN = {
    "replacement": "This replaces an unanswered drill on the element, so a pass counts as hinted.",
    "gives_key_away": (
        "The question gives its key away as a sample reply, so a pass counts as hinted. In later questions, use a "
        "sample that is not the answer."
    ),
    "repeated": "This question was asked lately, so a pass counts as hinted. Avoid the step's recent_questions.",
}
_MAY_OVERRULE = "Only if the answer is fully right in other words: call grade again with it, and overrule: your reason."


class NewDrill(TopicArguments):
    element: Name
    question: Long = Field(pattern=NOT_BLANK)
    check: Check = Field(description=CHECKS)
    key: Annotated[str, Field(max_length=500), _Texted] = Field("", description="The answer; for choice, its text")
    options: list[Phrase] = Field(default_factory=list, max_length=8, description="choice")
    also: list[Phrase] = Field(default_factory=list, max_length=5, description="text, code, math: other right answers")
    tolerance: float = Field(0.0, ge=0, description="number: absolute")
    rubric: list[Phrase] = Field(default_factory=list, max_length=6, description="rubric: what must all be there")
    exact: bool = Field(False, description="text: case and punctuation count")
    form: Form | None = Field(None, description="number, math: the form that the question asks for")
    unit: Annotated[str, Field(max_length=50)] = Field("", description="number: the key's unit, such as m/s")
    uses: Uses = Field(default_factory=list)


@tool("adds", flow="guided")
def drill(call: Call, args: NewDrill) -> Outcome:
    """Freeze a question and its key BEFORE the learner sees it. Then show the returned question, with the options
    lettered in the returned order, and wait."""
    enrolment = lookup.require(call, args.domain_id)
    question = drills.Question(
        text=args.question,
        check=args.check,
        key=args.key,
        also=args.also,
        options=args.options,
        tolerance=args.tolerance,
        rubric=args.rubric,
        exact=args.exact,
        form=args.form,
        unit=args.unit,
        uses=args.uses,
    )

    def shown(frozen: drills.Frozen) -> Json:
        result = {"topic_id": enrolment.id, **shown_drill(enrolment, frozen.drill), "next": to_grade(frozen.drill)}
        if doubts := [flag for flag in _NOT_CLEAN if getattr(frozen.drill, flag)]:
            result |= dict.fromkeys(doubts, True) | {"message": " ".join(_NOT_CLEAN[flag] for flag in doubts)}
        return result | {"duplicate": True} if frozen.duplicate else result

    return drills.freeze(call, enrolment, lookup.concept(enrolment, args.element, "element"), question).then(shown)


class Answer(TopicArguments):
    drill_id: Name
    answer: Annotated[str, Field(max_length=4_096, pattern=NOT_BLANK), _Texted] = Field(
        description="The learner's own words, uncorrected"
    )
    criteria_met: list[bool] | None = Field(None, max_length=6, description="rubric: your verdict on each, in order")
    hints: int = Field(0, ge=0, le=50, description="How many you gave")
    misconception: Short = Field("", description="If wrong: a short label for the wrong belief")
    overrule: Short = Field("", description="After a wrong mark on text or code: why the answer is right")


def _graded(call: Call, drill_id: str, graded: drills.Graded) -> Json:
    enrolment, feedback, marking = graded.enrolment, graded.feedback, graded.feedback.marking
    assert marking is not None
    step = shown_step(call, enrolment, steps.peek(call, enrolment))
    if marking.probe:  # a lesson now would spoil the next probe
        step |= {"element": None, "next": _PLACEMENT}
    result = {
        "correct": graded.correct,
        "key": marking.key,
        "marked_by": "server" if marking.by_server else "model",
        "rung": RUNGS[marking.rung],
        "mastered": feedback.mastered,
        "unlocked": unlocked(enrolment, feedback.unlocked),
        **credited(enrolment, feedback),
        "step": step,
        "next": step["next"],
    }
    if concept := enrolment.course.concepts.get(graded.concept):
        result["standing"] = state = standing.state(call, enrolment, concept)
        if not graded.correct and not marking.probe:
            result["instruction"] = misses.after_marking(state)
    if marking.missing:
        result["missing"] = list(marking.missing)
    if graded.correct and not marking.clean:
        result["message"] = "Right, but it counts as hinted, so it does not climb or master."
    if not graded.correct and marking.by_server and not marking.probe:
        result["message"] = "If your key was at fault, call undo_answer."
    if overruling.is_possible(call, drill_id):
        result["may_overrule"] = _MAY_OVERRULE
    if marking.overruled:
        result["overruled"], result["overruled_marks"] = True, enrolment.changes.overruled_marks
    if marking.near_miss in NEAR_MISSES:
        result["near_miss"] = NEAR_MISSES[marking.near_miss]
    if marking.accents_only:
        result["accents_only"], result["message"] = True, "Only the accents differ from the key. Say so."
    if feedback.revoked:
        result["mastery_revoked"] = True
    if marking.probe:
        result["placed"] = marking.placed
        if marking.clean and not marking.placed:
            result["message"] = "That is one of the two right answers needed."
    if feedback.mastered and (basis := standing.basis(call.progress(enrolment, graded.concept))):
        result["basis"] = basis
    return result | {"duplicate": True} if graded.duplicate else result


@tool("sets", flow="guided", takes_answers=True)
def grade(call: Call, args: Answer) -> Outcome:
    """Send the learner's answer to a drill, to be marked against the frozen key. Give feedback from the result,
    then follow next."""
    reply = drills.Reply(
        drill_id=args.drill_id,
        text=args.answer,
        criteria_met=args.criteria_met,
        hints=args.hints,
        misconception=args.misconception,
    )
    reason = args.overrule.strip()
    change = overruling.overrule(call, reply, reason) if reason else drills.grade(call, reply)
    return change.then(lambda graded: _graded(call, args.drill_id.strip(), graded))


@tool("sets", flow="guided")
def placement(call: Call, args: Arguments) -> Outcome:
    """The only way to skip ahead, for a learner who asks to test out. The server picks an element: drill and grade
    it with no lesson, then call this again."""
    enrolment = lookup.require(call, args.domain_id)

    def shown(probe: NextProbe) -> Json:
        overview = standing.overview(call, enrolment)
        result: Json = {
            "topic_id": enrolment.id,
            "element": probe.concept and {"name": probe.concept.name, "rung": RUNGS[APPLY]},
            "progress": {"mastered": overview.mastered, "total": overview.total},
            "instruction": f"{_HOW_TO_PLACE} {language_note(call)}",
            "next": _PROBE,
        }
        if probe.drill:
            result["open_drill"], result["next"] = shown_drill(enrolment, probe.drill), to_grade(probe.drill)
        elif probe.concept is None:
            result["instruction"] = "Placement is over. What was not placed is studied, or tested again after a day."
            result["next"] = then("next_step", "Go on from where they were placed.") if overview.total else DECOMPOSE
        elif probe.may_stop:
            result["offer_to_stop"], result["message"] = True, _MAY_STOP
        return result

    return next_probe(call, enrolment).then(shown)
