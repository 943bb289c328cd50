"""The server's marking of a drill. An answer that cannot be read is asked for again, and costs nothing."""

from collections.abc import Sequence

from tutor_actors.marking import characters, choice, code, loading, quantities, replies, text
from tutor_actors.marking.verdicts import WRONG, Mark, ask_again
from tutor_actors.model.records import Drill
from tutor_actors.refusals import Refused

_GIVING_UP = (
    "?|i don't know|i dont know|i do not know|don't know|dont know|idk|dunno|no idea|i give up|je ne sais pas|"
    "je sais pas|no sé|no lo sé|não sei|non lo so|ich weiß nicht|ich weiß es nicht|keine ahnung|не знаю|я не знаю|"
    "不知道|我不知道|わかりません|分かりません|わからない|모르겠어요|لا أعرف|पता नहीं|bilmiyorum|nie wiem"
)


def _gives_up(answer: str) -> bool:
    return len(answer) < 40 and text.loose(answer) in _GIVING_UP.split("|")


def _mark_rubric(drill: Drill, criteria_met: Sequence[bool] | None) -> Mark:
    if criteria_met is None or len(criteria_met) != len(drill.rubric):
        raise Refused("criteria_count", count=len(drill.rubric))
    return Mark(all(criteria_met))


def mark(drill: Drill, answer: str, criteria_met: Sequence[bool] | None = None) -> Mark:
    if not characters.visible(answer).strip():
        raise ask_again("blank")
    if drill.check == "text":
        return text.mark((drill.key, *drill.also), answer, exact=drill.exact)
    if drill.check == "code":
        return code.mark((drill.key, *drill.also), answer)
    if drill.check == "choice" and (option := choice.chosen(drill.options, answer)) is not None:
        return Mark(option == drill.key, option=option)
    if _gives_up(answer):
        return WRONG
    if drill.check == "choice":
        raise Refused("not_an_option", last_letter=choice.LETTERS[len(drill.options) - 1].upper())
    if drill.check == "rubric":
        return _mark_rubric(drill, criteria_met)
    if drill.check == "number":
        return quantities.mark(drill, replies.bare(answer))
    with loading.IN_USE:
        return loading.algebra()(drill).mark(replies.bare(answer))
