"""A key that is provably wrong, in a course file."""

import html

from tutor_actors.exchange.courses import checking
from tutor_actors.exchange.courses.reading import read_course

SUMS = b"""{"name": "Sums", "elements": [{"name": "Sums", "questions": [
{"question": "What is 6 x 7?", "key": 42},
{"question": "What is 17 x 23?", "key": 381},
{"question": "Factor x^2 - y^2", "key": "$(x-y)^2$"},
{"question": "Solve x + {a} = 9", "key": "9+a", "variables": {"a": "1..5"}}
]}]}"""


async def test_an_upload_is_kept_with_a_warning_at_each_wrong_key(study):
    page = html.unescape((await study.upload("sums.json", SUMS)).text)
    remarks = page.partition('id="remarks"')[2].partition("</section>")[0]
    assert 'The answer "381" looks wrong, as the server gets 391.' in remarks
    assert 'It was tried with a = 1. The answer "10" looks wrong, as the server gets x = 8.' in remarks
    assert "Line 3" in remarks and "Line 2" not in remarks
    (stock,) = (await study.tutor.state()).current().course.questions.values()
    assert [each.key for each in stock] == ["42", "381", "(x-y)^2", "9+a"]


def test_the_warnings_are_in_french_too():
    first, second, _ = read_course(SUMS, "sums.json", language="fr").remarks
    assert first.line == 3 and "semble fausse, car le serveur trouve 391." in first.text
    assert second.line == 4 and "En essayant x = 2, y = 3, le serveur trouve -5 ≠ 1." in second.text


def test_a_file_says_where_the_checking_stopped(monkeypatch):
    monkeypatch.setattr(checking, "MAX_WORKED_OUT", 2)
    remarks = read_course(SUMS, "sums.json").remarks
    assert [each.line for each in remarks] == [3, 4, 4] and "at most 2 answers" in remarks[-1].text
