"""The daily goal, the end of the day, retention and exams, on the page and in a chat."""

import re

import pytest

from tests.support.clock import DAY
from tests.support.stock import deck, meaning
from tests.support.web import forms_of, problems_of, text_of


async def save(study, address, **typed):
    return await study.site.post(address, data=forms_of(await study.site.get(address))[0] | typed)


async def in_chat(tutor, answer_to=meaning, **arguments):
    """Follows `next` until there is nothing to ask. Returns the questions, and the last result."""
    asked, step = [], await tutor("next_step", **arguments)
    while step["element"]:
        drill = await tutor("drill")
        asked.append(drill["question"])
        await tutor("grade", drill_id=drill["drill_id"], answer=answer_to(drill["question"]))
        step = await tutor("next_step")
    return asked, step


async def keep_going(study):
    await study.open(do="keep_going")
    return await study.finish(lambda question: study.tutor.clock.advance(5) or meaning(question))


async def test_the_day_ends_at_the_goal_and_keeping_going_adds_to_it(study):
    await study.upload("Words.csv", deck(100))
    assert (await save(study, "/plan", amount=" 12 ")).status_code == 303
    assert "about 12 answers. Your goal is 12 answers a day" in text_of(await study.site.get("/"))
    assert len(await study.finish(meaning)) == 12 and "met today’s goal" in study.screen
    step = await study.tutor("next_step")
    assert step["day_over"] and not step["element"] and "keep_going" in await study.tutor.refused("drill")
    await study.open(do="keep_going")
    assert len((await in_chat(study.tutor, keep_going=True))[0]) == 10
    await study.next_day()
    assert len((await in_chat(study.tutor))[0]) == 12


async def test_a_goal_in_minutes_follows_the_clock(study):
    await study.upload("Words.csv", deck(100))
    assert "not both" in await study.tutor.refused("update_learner_profile", daily_minutes=5, daily_answers=5)
    await study.tutor("update_learner_profile", daily_minutes=5)

    def slowly(question):
        study.tutor.clock.advance(30)
        return meaning(question)

    assert len(await study.finish(slowly)) == 11
    assert (await study.tutor("start"))["today"] == {"goal_minutes": 5, "minutes": 5}


@pytest.mark.parametrize("typed", [{"amount": "0"}, {"amount": "ten"}, {"amount": "601", "unit": "minutes"}])
async def test_a_goal_that_cannot_be_is_refused(study, typed):
    assert "whole number" in problems_of(await save(study, "/plan", **typed))["amount"]


async def test_keeping_going_always_gives_a_question(study):
    await study.upload("Words.csv", deck(5))
    await study.finish(meaning)
    for _ in range(2):
        assert 'value="keep_going"' in study.screen
        asked = await keep_going(study)
        assert len(asked) == 10 and len(set(asked[:5])) == 5


async def test_keeping_going_in_one_course_leaves_the_count_of_the_rest(study):
    await study.upload("Small.csv", deck(3))
    await study.finish(meaning)
    await study.open(do="keep_going")
    await study.upload("Large.csv", deck(100))
    await study.open()
    assert study.to_go == 51


async def test_keeping_going_brings_back_no_card_that_was_put_aside(study):
    await study.upload("Words.csv", deck(1))
    drill = await study.tutor("drill")
    await study.tutor("grade", drill_id=drill["drill_id"], answer="no")
    await study.tutor("grade", drill_id=drill["drill_id"], dispute="A bad key")
    assert not (await study.tutor("next_step", keep_going=True))["element"]
    assert "keep_going" not in await study.open()


async def test_a_chat_and_the_page_have_the_same_plan(study):
    def sometimes(question):
        given.append(question)
        study.tutor.clock.advance(5)
        return "no" if len(given) % 4 == 1 else meaning(question)

    plans = []
    await study.tutor("update_learner_profile", daily_answers=25)
    for name in ("Page", "Chat"):
        await study.upload(f"{name}.csv", deck(40))
        given = []
        for _ in range(8):
            await (study.finish(sometimes) if name == "Page" else in_chat(study.tutor, sometimes))
            await study.next_day()
        plans.append(given)
        await study.tutor("edit_graph", put_away="archive")
    assert plans[0] == plans[1] and len(plans[0]) > 150


async def test_courses_share_the_day_and_a_chat_is_led_to_the_one_that_needs_it(study):
    await study.upload("Old.csv", deck(4))
    old = study.course
    await study.finish(meaning)
    await study.next_day(20)
    for name in "AB":
        await study.upload(f"{name}.csv", deck(100).replace("word", f"{name} word"))
    assert old in (await study.tutor("start"))["next"]["why"]
    asked = await study.finish(lambda question: meaning(question.lstrip("AB ")))
    assert all(each.startswith("word") for each in asked[:4])
    assert all(25 <= sum(each.startswith(name) for each in asked) <= 30 for name in "AB")


async def test_what_was_begun_goes_before_another_courses_new_cards(study):
    await study.upload("Old.csv", deck(8))
    await save(study, "/plan", amount="8")
    begun = await study.finish(meaning)
    await study.next_day()
    await study.upload("New.csv", deck(50).replace("word", "new"))
    assert await study.finish(meaning) == begun


async def test_a_return_after_a_month_is_spread_over_days(study):
    await study.upload("Words.csv", deck(25))
    await study.tutor("update_learner_profile", daily_answers=100)
    await study.finish(meaning)
    await study.tutor("update_learner_profile", daily_answers=10)
    await study.next_day(40)
    weakest = [row["element"] for row in (await study.tutor("review"))["due"]]
    assert await study.finish(meaning) == weakest and "15 more reviews can wait" in study.screen
    assert "15 reviews due You have met today’s goal" in text_of(await study.site.get("/"))
    assert re.findall(r'data-count="(\d+)"', (await study.site.get("/")).text)[:3] == ["0", "10", "5"]
    await study.next_day()
    assert not set(await study.finish(meaning)) & set(weakest)


async def test_retention_follows_the_time_that_there_is_unless_it_is_fixed(study):
    async def target():
        return (await study.tutor("progress"))["retention"]["target"]

    await study.upload("Words.csv", deck(30))
    assert await target() == 0.8
    for _ in range(30):
        await study.finish(meaning)
        recalls = [row["recall"] for row in (await study.tutor("progress"))["elements"] if "recall" in row]
        await study.next_day()
    assert await target() == 0.9 and len(recalls) == 30 and min(recalls) >= 0.89
    address = f"/plan/{study.course}"
    assert "70 to 99" in problems_of(await save(study, address, retention="50"))["retention"]
    due = (await study.tutor("review"))["due_count"]
    await save(study, address, retention="97 %")
    assert (await study.tutor("review"))["due_count"] == due < 10
    assert await target() == 0.97 and len(await study.finish(meaning)) > 20
    assert "due at 97% recall" in text_of(await study.site.get(f"/courses/{study.course}"))
    await study.tutor("edit_graph", retention=0)
    assert await target() == 0.9


async def test_with_time_to_spare_everything_is_seen_just_before_an_exam(study):
    await study.upload("Words.csv", deck(10))
    address = f"/plan/{study.course}"
    assert "from today" in problems_of(await save(study, address, exam_date="2020-01-01"))["exam_date"]
    await save(study, address, exam_date="2027-03-21")
    for _ in range(20):
        asked = await study.finish(meaning)
        assert (await study.tutor("next_step"))["next_due"].startswith(study.back)
        await study.next_day()
    assert len(asked) == len(set(asked)) == 10
    assert (await study.tutor("start"))["exam"]["days_left"] == 0


async def test_short_of_time_the_plan_says_what_to_expect_and_the_page_follows_it(study):
    await study.upload("Words.csv", deck(150))
    exam = (await study.tutor("edit_graph", exam_date="2027-03-06"))["exam"]
    more = exam["with_more"]
    assert (exam["expected_mark"], more["expected_mark"], more["answers_a_day"]) == (0.3, 0.85, 180)
    assert "about 30%. With 180 a day, it would be 85%" in text_of(await study.site.get("/"))
    await study.tutor("update_learner_profile", daily_answers=180)
    assert len(await study.finish(meaning)) == 180
    study.tutor.clock.advance(DAY)
    assert "with_more" not in (await study.tutor("start"))["exam"]


async def test_the_mark_to_expect_counts_what_has_been_forgotten(study):
    await study.upload("Words.csv", deck(20))
    await study.finish(meaning)
    await study.next_day(3_650)
    await study.tutor("update_learner_profile", daily_answers=1)
    assert (await study.tutor("edit_graph", exam_date="2037-02-27"))["exam"]["expected_mark"] < 0.5
