"""Checking a question that is kept in stock."""

from msgspec.structs import replace

from tutor_actors.marking import keys, templates
from tutor_actors.marking.text import loose
from tutor_actors.marking.verdicts import Mark
from tutor_actors.model.names import clean
from tutor_actors.model.questions import Question
from tutor_actors.model.records import EXPLAIN_BACK, RECALL, Kind
from tutor_actors.refusals import Refused


def explanation(question: Question, answer: str, mark: Mark) -> str:
    """What the question's author says to this answer, and then to any."""
    said = dict(question.feedback)
    comment = said.get(mark.option or answer.strip())
    if comment is None and said and not mark.option:
        comment = {loose(each): text for each, text in said.items()}.get(loose(answer))
    if comment is None and mark.correct:
        comment = said.get(question.key)
    return "\n".join(filter(None, (comment, question.explanation)))


def _try_out(template: Question, kind: Kind) -> None:
    if kind == "fact" or template.check not in ("number", "math"):
        raise Refused("bad_variable", cause="check", name=template.variables[0][0])
    if not template.key.strip():
        raise Refused("field_needed", field="key", check=template.check)
    for values in templates.samples(template):
        try:
            keys.checked(templates.instance(template, values))
        except Refused as refused:
            named = ", ".join(f"{name} = {value}" for (name, _), value in zip(template.variables, values, strict=True))
            raise Refused("template_fails", values=named, refused=refused) from None


def checked(question: Question, name: str, kind: Kind) -> Question:
    """The question as it is stored, for the concept of that name and kind."""
    if question.check == "self" and kind != "fact":
        raise Refused("self_rated_skill", name=name)
    if question.rung != RECALL and kind == "fact":
        raise Refused("fact_rung", name=name)
    if question.rung == EXPLAIN_BACK and question.check != "rubric":
        raise Refused("rung_needs_rubric", name=name)
    if not question.variables:
        return keys.checked(question)
    _try_out(question, kind)
    text, explanation = question.text.strip(), question.explanation.strip()
    return replace(question, text=text, key=question.key.strip(), unit=clean(question.unit), explanation=explanation)
