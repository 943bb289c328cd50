"""Checking a question that is kept in stock, by the rules of the drill that it will become."""

from msgspec.structs import replace

from tutor_actors.marking import keys, templates
from tutor_actors.marking.text import loose
from tutor_actors.marking.verdicts import Mark
from tutor_actors.model.names import clean
from tutor_actors.model.questions import StockQuestion
from tutor_actors.model.records import EXPLAIN_BACK, RECALL, Drawn, Drill, Kind
from tutor_actors.refusals import Refused

_AS_IN_A_DRILL = ("rung", "key", "also", "options", "tolerance", "rubric", "exact", "form", "unit")


def as_drill(question: StockQuestion, *, drill_id: str = "", concept: int = 0, at: float = 0.0) -> Drill:
    """A draft for `keys.checked`. A self-rated question is a rubric whose one criterion is its key."""
    terms = {name: getattr(question, name) for name in _AS_IN_A_DRILL}
    if question.check == "self":
        return Drill(
            drill_id, concept, at, question.text, "rubric", question.rung, question.key, rubric=(question.key,)
        )
    return Drill(id=drill_id, concept=concept, at=at, question=question.text, check=question.check, **terms)


def explanation(drawn: Drawn, answer: str, mark: Mark) -> str:
    """What the question's author says to this answer, and then to any."""
    question = drawn.question
    said = dict(question.feedback)
    comment = said.get(mark.option or answer.strip())
    if comment is None and said and not mark.option:
        comment = {loose(each): text for each, text in said.items()}.get(loose(answer))
    if comment is None and mark.correct:
        comment = said.get(question.key)
    return templates.worded("\n".join(filter(None, (comment, question.explanation))), question, drawn.values)


def _try_out(template: StockQuestion, kind: Kind) -> None:
    if kind == "fact" or template.check not in ("number", "math"):
        raise Refused("bad_variable", cause="check", name=template.variables[0][0])
    if not template.key.strip():
        raise Refused("field_needed", field="key", check=template.check)
    for values in templates.samples(template):
        try:
            keys.checked(as_drill(templates.instance(template, values)))
        except Refused as refused:
            named = ", ".join(f"{name} = {value}" for (name, _), value in zip(template.variables, values, strict=True))
            raise Refused("template_fails", values=named, refused=refused) from None


def checked(question: StockQuestion, name: str, kind: Kind) -> StockQuestion:
    """The question as it is stored, for the concept of that name and kind."""
    if question.check == "self" and kind != "fact":
        raise Refused("self_rated_skill", name=name)
    if question.rung != RECALL and kind == "fact":
        raise Refused("fact_rung", name=name)
    if question.rung == EXPLAIN_BACK and question.check != "rubric":
        raise Refused("rung_needs_rubric", name=name)
    tidy = replace(
        question,
        text=question.text.strip(),
        options=tuple(map(clean, question.options)),
        rubric=tuple(map(clean, question.rubric)),
        unit=clean(question.unit),
        explanation=question.explanation.strip(),
    )
    if tidy.variables:
        _try_out(tidy, kind)
        return replace(tidy, key=tidy.key.strip())
    drill = keys.checked(as_drill(replace(tidy, text="", check="text") if tidy.check == "self" else tidy))
    return replace(tidy, key=drill.key, also=drill.also)
