"""Checking a question that is kept in stock, by the rules of the drill that it will become."""

from msgspec.structs import replace

from tutor_actors.model.questions import StockQuestion
from tutor_actors.model.records import EXPLAIN_BACK, RECALL, Drill, Kind
from tutor_actors.teaching.marking import keys
from tutor_actors.teaching.names import clean
from tutor_actors.teaching.refusals import Refused

_AS_IN_A_DRILL = ("rung", "key", "also", "options", "tolerance", "rubric", "exact", "form", "unit")


def as_drill(question: StockQuestion, *, drill_id: str = "", concept: int = 0, at: float = 0.0) -> Drill:
    """A draft for `keys.checked`. A self-rated question has the fields of a text one."""
    check = "text" if question.check == "self" else question.check
    terms = {name: getattr(question, name) for name in _AS_IN_A_DRILL}
    return Drill(id=drill_id, concept=concept, at=at, question=question.text, check=check, **terms)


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
    drill = keys.checked(as_drill(replace(tidy, text="") if tidy.check == "self" else tidy))
    return replace(tidy, key=drill.key, also=drill.also)
