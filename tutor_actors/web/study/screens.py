"""Each screen as HTML, in the learner's language."""

from collections.abc import Mapping
from datetime import date
from functools import cache, lru_cache
from itertools import islice
from types import SimpleNamespace
from typing import Any

from babel.dates import format_date
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from tutor_actors.actions import disputes, lookup, practice
from tutor_actors.content import markup
from tutor_actors.messages import CATALOGUES
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.reports import practised, reviews
from tutor_actors.web.study.sitting import MODES, Sitting, address

MAX_ANSWER = 4_096
MISSES_SHOWN = 5


@cache
def _macros(language: str) -> Any:
    texts = CATALOGUES[language]

    def counted(key: str, count: int, **values: object) -> Markup:
        singular = count == 1 or (count == 0 and language == "fr")
        return escape(texts["study"][f"{key}_one" if singular else key]).format(count=count, **values)

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # A filter of a constant is worked out when the template is compiled, so fixed words cost nothing to render.
    templates.filters["t"] = lambda key: escape(texts["study"][key])
    return templates.get_template("screens.html").make_module(
        {
            "near_misses": texts["near_miss"],
            "forms": texts["answer_form"],
            "counted": counted,
            "rich": markup.rich,
            "formula": markup.formula,
            "address": address,
            "modes": MODES,
            "max_answer": MAX_ANSWER,
            "max_reason": disputes.CHARACTERS,
        }
    )


def load() -> None:
    """Compiling templates and reading a locale take too long to do between calls."""
    for language in CATALOGUES:
        _macros(language)
        format_date(date.min, "full", language)


@lru_cache(maxsize=2_000)
def _progress(language: str, done: int, to_go: int) -> Markup:
    return Markup(_macros(language).progress(done, to_go))


@lru_cache(maxsize=200)
def _hidden_fields(sitting: Sitting, csrf: str) -> Markup:
    fields = sitting.fields() | {"csrf": csrf}
    return Markup("".join([f'<input type="hidden" name="{key}" value="{escape(fields[key])}">' for key in fields]))


class Screens:
    def __init__(self, ctx: Context, language: str, csrf: str = "") -> None:
        self._ctx, self._language, self._csrf, self._macros = ctx, language, csrf, _macros(language)

    def _hidden(self, sitting: Sitting) -> Markup:
        return _hidden_fields(sitting, self._csrf)

    def explain(self, refused: Refused) -> str:
        texts = CATALOGUES[self._language]["doubt"]
        missing = refused.facts["lock"].missing[:5] if refused.code == "locked" else ()
        return texts.get(refused.facts.get("cause") or refused.code, texts["other"]).format(needs=", ".join(missing))

    def tabs(self, sitting: Sitting) -> str:
        return str(self._macros.tabs(sitting))

    def progress(self, sitting: Sitting) -> Markup:
        to_go = practice.to_go(self._ctx, sitting.scope)
        done = practised.today(self._ctx)[0] if sitting.left is None else sitting.length - to_go
        return _progress(self._language, done, to_go)

    def question(
        self, sitting: Sitting, posed: practice.Posed, progress: Markup, *, typed: str = "", doubt: str = ""
    ) -> str:
        return str(self._macros.question(posed, self._hidden(sitting), progress, typed, doubt))

    def mark(self, sitting: Sitting, marked: practice.Marked, progress: Markup) -> str:
        return str(self._macros.mark(marked, self._hidden(sitting), progress))

    def go_on(self, sitting: Sitting) -> str:
        return str(self._macros.go_on(self._hidden(sitting)))

    def paper(
        self, sitting: Sitting, paper: list[practice.Posed], typed: Mapping[str, str], doubts: Mapping[str, str]
    ) -> str:
        return str(self._macros.paper(paper, self._hidden(sitting), typed, doubts))

    def results(self, sitting: Sitting, marks: list[practice.Marked]) -> str:
        return str(self._macros.results(marks, self._hidden(sitting), sitting))

    def preview(self, latex: str) -> str:
        return str(self._macros.preview(latex))

    def notice(self, text: str) -> str:
        return str(Markup('<p class="notice plain" role="status" tabindex="-1">{}</p>').format(text))

    def disputed(self) -> str:
        return self.notice(CATALOGUES[self._language]["study"]["disputed"])

    def dead_end(self, refused: Refused) -> str:
        return str(self._macros.dead_end(self.explain(refused)))

    def end(self, sitting: Sitting, finished: practice.Finished) -> str:
        ctx, enrolments = self._ctx, lookup.scope(self._ctx, sitting.course)
        answers, right = practised.today(ctx)
        misses = (each for each in practised.missed(ctx) if ctx.is_today(ctx.day_of(each.mistake.at)))
        day = (at := reviews.next_due(ctx, enrolments)) and ctx.day_of(at)
        ending = SimpleNamespace(
            has_courses=bool(enrolments),
            answers=answers,
            right=right,
            missed=list(islice(misses, MISSES_SHOWN)),
            still_due=reviews.count_due(ctx, enrolments),
            comes_back_tomorrow=practice.resumes_tomorrow(ctx, enrolments) or day == ctx.day + 1,
            comes_back_on=day and format_date(date.fromordinal(day), "full", self._language),
            new_facts=ctx.rules.new_facts_a_day,
        )
        return str(self._macros.end(sitting, finished, ending))
