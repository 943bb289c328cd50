"""The server's marking of an answer. An answer that cannot be read is asked for again, and costs nothing."""

from collections.abc import Sequence

from tutor_actors.marking import characters, choice, code, loading, quantities, replies, text
from tutor_actors.marking.verdicts import WRONG, Mark, ask_again
from tutor_actors.model.questions import Question
from tutor_actors.refusals import Refused

_GIVING_UP = (
    "?|i don't know|i dont know|i do not know|don't know|dont know|idk|dunno|no idea|i give up|je ne sais pas|"
    "je sais pas|no sé|no lo sé|não sei|non lo so|ich weiß nicht|ich weiß es nicht|keine ahnung|не знаю|я не знаю|"
    "不知道|我不知道|わかりません|分かりません|わからない|모르겠어요|لا أعرف|पता नहीं|bilmiyorum|nie wiem"
)


def _gives_up(answer: str) -> bool:
    return len(answer) < 40 and text.loose(answer) in _GIVING_UP.split("|")


def _mark_rubric(question: Question, criteria_met: Sequence[bool] | None) -> Mark:
    if criteria_met is None or len(criteria_met) != len(question.criteria):
        raise Refused("criteria_count", count=len(question.criteria))
    return Mark(all(criteria_met))


def mark(question: Question, answer: str, criteria_met: Sequence[bool] | None = None) -> Mark:
    if not characters.visible(answer).strip():
        raise ask_again("blank")
    if question.check == "text":
        return text.mark((question.key, *question.also), answer, exact=question.exact)
    if question.check == "code":
        return code.mark((question.key, *question.also), answer)
    if question.check == "choice" and (option := choice.chosen(question.options, answer)) is not None:
        return Mark(option == question.key, option=option)
    if _gives_up(answer):
        return WRONG
    if question.check == "choice":
        raise Refused("not_an_option", last_letter=choice.LETTERS[len(question.options) - 1].upper())
    if question.criteria:
        return _mark_rubric(question, criteria_met)
    if question.check == "number":
        return quantities.mark(question, replies.bare(answer))
    with loading.IN_USE:
        return loading.algebra()(question).mark(replies.bare(answer))
