"""One step of practice: a form's fields in, and the next screen out.

An answer gives two screens, its mark and what follows, so that going on needs no second request.
"""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.actions import disputes, mock_exams, practice
from tutor_actors.actions.change import Change, giving
from tutor_actors.refusals import Refused
from tutor_actors.teaching.context import Context
from tutor_actors.web.study import sitting as sittings
from tutor_actors.web.study.screens import MAX_ANSWER, Screens
from tutor_actors.web.study.sitting import Fields, Sitting

MAX_BYTES = 400_000  # of a form: a whole exam of the longest answers, in any script
# The question is no longer open, so the learner is told why and given the one that is.
_OVERTAKEN = ("unknown_drill", "drill_lapsed", "drill_undone", "drill_graded", "needs_tutor")
_NOWHERE = ("unknown_course", "archived", "no_course", "unknown_concept", "ambiguous_concept", "locked")


class Shown(Struct, omit_defaults=True):
    screen: str = ""
    following: str = ""  # to show when the learner goes on
    part: str = ""  # to show within the screen that they are on
    tabs: str = ""


def _typed(fields: Fields, name: str) -> str:
    text = fields.get(name, "").replace("\r\n", "\n")
    if len(text) > MAX_ANSWER:
        raise Refused("ask_again", cause="too_long")
    return text


def _onward(screens: Screens, sitting: Sitting, following: practice.Posed | practice.Finished) -> str:
    if isinstance(following, practice.Finished):
        return screens.end(sitting, following)
    return screens.question(sitting, following, screens.progress(sitting))


def _next(ctx: Context, screens: Screens, sitting: Sitting, fields: Fields) -> Change[Shown]:
    if sitting.mode == "exam":
        return mock_exams.paper(ctx, sitting.course).then(lambda paper: Shown(screens.paper(sitting, paper, {}, {})))
    return practice.next_question(ctx, sitting.scope).then(lambda found: Shown(_onward(screens, sitting, found)))


def _after_answer(screens: Screens, before: Sitting, after: Sitting, answered: practice.Answered) -> Shown:
    marked, following = answered.marked, answered.following
    if not marked or marked.posed.self_rated:
        return Shown(_onward(screens, after if answered.graded else before, following))
    progress = screens.progress(after)
    if isinstance(following, practice.Finished):
        return Shown(screens.mark(after, marked, progress), screens.end(after, following))
    return Shown(screens.mark(after, marked, progress), screens.question(after, following, progress))


def _answer(ctx: Context, screens: Screens, sitting: Sitting, fields: Fields) -> Change[Shown]:
    drill_id, do = fields.get("drill", ""), fields.get("do", "")
    try:
        after = sitting.after(practice.place_of(ctx, drill_id)) if sitting.left else sitting
        knew = {"knew": True, "forgot": False}.get(do)
        text = "" if do == "give_up" else _typed(fields, "answer")
        change = practice.answer(ctx, drill_id, text, knew=knew, gave_up=do == "give_up", scope=after.scope)
    except Refused as refused:
        doubt = screens.explain(refused)
        if refused.code in _NOWHERE:
            raise
        if refused.code in _OVERTAKEN:
            return _next(ctx, screens, sitting, fields).then(lambda shown: Shown(screens.notice(doubt) + shown.screen))
        posed, typed = practice.asked(ctx, drill_id), fields.get("answer", "")
        return giving(Shown(screens.question(sitting, posed, screens.progress(sitting), typed=typed, doubt=doubt)))
    return change.then(partial(_after_answer, screens, sitting, after))


def _hand_in(ctx: Context, screens: Screens, sitting: Sitting, fields: Fields) -> Change[Shown]:
    typed = {key: _typed(fields, f"answer-{key}") for key in fields.get("drills", "").split()}

    def shown(outcome: mock_exams.Results | mock_exams.Returned) -> Shown:
        if isinstance(outcome, mock_exams.Results):
            return Shown(screens.results(sitting, outcome.marks))
        doubts = {key: screens.explain(refused) for key, refused in outcome.doubts.items()}
        return Shown(screens.paper(sitting, outcome.paper, typed, doubts))

    return mock_exams.hand_in(ctx, typed).then(shown)


def _dispute(ctx: Context, screens: Screens, sitting: Sitting, fields: Fields) -> Change[Shown]:
    """Taking an answer back may change what comes next, so the question that was to follow is not kept."""
    try:
        change = disputes.dispute(ctx, fields.get("drill", ""), fields.get("reason", ""))
    except Refused as refused:
        return giving(Shown(part=screens.notice(screens.explain(refused))))
    return change.then(lambda _: Shown(part=screens.disputed()))


def _preview(ctx: Context, screens: Screens, sitting: Sitting, fields: Fields) -> Change[Shown]:
    try:
        latex = practice.preview(ctx, fields.get("drill", ""), _typed(fields, "answer"))
    except Refused:
        latex = ""
    return giving(Shown(part=screens.preview(latex)))


_STEPS: dict[str, Callable[[Context, Screens, Sitting, Fields], Change[Shown]]] = {
    "next": _next,
    "hand_in": _hand_in,
    "dispute": _dispute,
    "preview": _preview,
}


def step(ctx: Context, fields: Fields, language: str, csrf: str = "") -> Change[Shown]:
    """With no `do` and no `drill`, it begins a sitting."""
    screens, sitting = Screens(ctx, language, csrf), sittings.read(fields)
    do = _STEPS.get(fields.get("do", ""), _answer if "drill" in fields else _next)
    try:
        change = do(ctx, screens, sittings.begun(ctx, sitting), fields)
    except Refused as refused:
        return giving(Shown(screens.dead_end(refused), tabs=screens.tabs(Sitting(mode=""))))
    return change.then(lambda shown: replace(shown, tabs=screens.tabs(sitting))) if do is _next else change


def whole(ctx: Context, fields: Fields, language: str, csrf: str) -> Change[Shown]:
    """For a browser with no script, which cannot keep a screen and change a part of it."""
    screens, sitting = Screens(ctx, language, csrf), sittings.read(fields)

    def completed(shown: Shown) -> Shown:
        return Shown(shown.screen or shown.part + screens.go_on(sitting), tabs=shown.tabs or screens.tabs(sitting))

    return step(ctx, fields, language, csrf).then(completed)
