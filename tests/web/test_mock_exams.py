"""A mock exam, from its opening to what follows its results."""

import html
import re

import pytest

from tests.support.sitting import text
from tests.support.stock import answer_rows, deck, meaning


@pytest.fixture
async def exam(study):
    await study.upload("Words.csv", deck(5))
    await study.finish(meaning)
    await study.next_day()
    study.address = (await study.step(mode="exam"))["address"]
    await study.open(mode="exam")
    found = re.findall(r'class="asked[^>]*>(.*?)</div>.*?name="(answer-[^"]+)"', study.screen, re.DOTALL)
    study.boxes = dict(found)
    assert len(found) == 5 and "SEALED" not in study.screen
    return study


async def hand_in(exam, wrong=()):
    await exam.open(
        **exam.fields, **{box: "no" if word in wrong else meaning(word) for word, box in exam.boxes.items()}
    )


def score(markup):
    return tuple(map(int, re.search(r'data-right="(\d+)" data-count="(\d+)"', markup).groups()))


async def test_opening_one_adds_nothing_to_today(exam):
    assert not await exam.finish(meaning) and "open_drill" not in await exam.tutor("next_step")


async def test_its_results_survive_a_reload_another_exam_and_a_restart_and_follow_a_dispute(exam):
    sent = exam.fields
    await hand_in(exam, wrong={"word 1", "word 3"})
    assert score(exam.screen) == (3, 5) == score((await exam.step(**sent))["screen"])
    assert (await exam.step(mode="exam"))["address"] != exam.address
    await exam.tutor.engine.supervisor.evict_idle(seconds=-1)
    assert score((await exam.site.get(exam.address)).text) == (3, 5)
    drill = exam.boxes["word 1"].removeprefix("answer-")
    assert score((await exam.step(**sent | {"do": "dispute", "drill": drill}))["screen"]) == (3, 4)
    again = (await exam.site.get(exam.address)).text
    assert score(again) == (3, 4) and "drill disputed" in again


async def test_what_was_missed_is_that_exams_and_leaves_the_list_once_it_is_right(exam):
    await hand_in(exam, wrong={"word 1", "word 3"})
    link = html.unescape(re.search(r'href="/study\?([^"]*mode=missed[^"]*)"', exam.screen)[1])
    choice = dict(each.split("=") for each in link.split("&"))
    await exam.open(concept="word 4")
    await exam.send("no")
    await exam.open(**choice)
    assert exam.to_go == 2
    mended = exam.question
    await exam.send(meaning(mended))
    await exam.open(**choice)
    assert exam.to_go == 1 and {mended, exam.question} == {"word 1", "word 3"}


async def test_a_blank_paper_asks_before_it_is_handed_in(exam):
    before = len(await answer_rows(exam.tutor))
    assert "You have answered nothing" in await exam.open(**exam.fields)
    assert len(await answer_rows(exam.tutor)) == before
    posted = await exam.site.post("/study", data=exam.fields | {"csrf": exam.csrf, "blank": "yes"})
    assert posted.headers["location"] == exam.address and score((await exam.site.get(exam.address)).text) == (0, 5)


async def test_a_question_that_an_update_changed_is_named_and_left_out_of_the_score(exam):
    await exam.upload("Words.csv", deck(5).replace("SEALED2", "mended"), replace="on")
    await hand_in(exam)
    assert score(exam.screen) == (4, 4) and "word 2 This question has been changed" in text(exam.screen)


async def test_results_still_open_once_their_cards_or_their_course_have_gone(study):
    await study.upload("Words.csv", deck(4))
    await study.finish(meaning)
    await study.open(mode="exam")
    paper = study.fields
    await study.step(**paper, blank="yes")
    await study.tutor("edit_graph", remove=["word 0", "word 1"])
    assert 'data-count="4"' in await study.open(mode="exam", paper=paper["paper"])
    await study.tutor("delete_domain", domain_id=study.course, confirm=True)
    assert 'data-count="4"' in await study.open(mode="exam", paper=paper["paper"])
