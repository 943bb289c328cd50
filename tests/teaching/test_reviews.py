"""When reviews fall: fitted to the learner, spread over days, aimed at an exam, and folded into exercises."""

from collections import Counter

import pytest

from tests.support.clock import DAY, HOUR, at
from tests.support.tutor import ANA, BEN, CHAIN, flat

NAMES = [f"c{n}" for n in range(30)]


async def due(tutor):
    return [row["element"] for row in (await tutor("review", limit=200))["due"]]


async def test_a_learner_who_forgets_is_given_shorter_intervals(tutor, clock):
    for learner in (ANA, BEN):
        await tutor.domain(flat(*NAMES), learner=learner)
        await tutor.master(*NAMES[:4], learner=learner)
    clock.advance(7 * DAY)
    hours = {}
    for learner in (ANA, BEN):
        for name in NAMES[:4]:
            await tutor.answer(name, learner == ANA, learner=learner)
        hours[learner] = (await tutor.master("c20", learner=learner))["next_review_in_hours"]
    assert hours[ANA] > 2 * hours[BEN]


async def test_a_review_is_due_for_the_whole_of_its_day(tutor, clock):
    await tutor.domain(flat("a"))
    await tutor.master("a")
    clock.time = at("2027-03-02T03:59:00Z")
    assert await due(tutor) == []
    clock.advance(60)
    assert await due(tutor) == ["a"]


async def test_reviews_that_would_pile_up_are_spread_repeatably(tutor):
    days = {}
    for learner in (ANA, BEN):
        await tutor.pressed(learner=learner)
        await tutor.domain(flat(*NAMES), learner=learner)
        await tutor.master(*NAMES, learner=learner)
        days[learner] = [row["next_review"] for row in (await tutor.rows(learner=learner)).values()]
    assert days[ANA] == days[BEN] and max(Counter(days[ANA]).values()) <= 10


async def test_what_would_fade_by_an_exam_is_reviewed_just_before_it(tutor, clock):
    await tutor.topic([{"name": "sums"}], exam_date="2027-03-11")
    await tutor.master_by_drills("sums")
    clock.time = at("2027-03-09T09:00:00Z")
    assert await due(tutor) == []
    await tutor("edit_graph", exam_date="none")
    assert await due(tutor) == ["sums"] and "exam" not in await tutor("next_step")
    await tutor("edit_graph", exam_date="2027-03-11")
    clock.advance(DAY)
    assert await due(tutor) == ["sums"]
    clock.advance(3 * DAY)
    assert await due(tutor) == ["sums"] and "exam" not in await tutor("next_step")


async def test_results_say_whether_the_learner_is_on_course(tutor):
    await tutor.topic([{"name": name} for name in NAMES], exam_date="2027-03-21")
    exam = (await tutor("next_step"))["exam"]
    assert (exam["days_left"], exam["answers_a_day"], exam["on_course"]) == (20, 9, False)
    for name in NAMES[:4]:
        await tutor.master_by_drills(name)
    assert (await tutor("next_step"))["exam"]["on_course"]


@pytest.mark.parametrize("date", ["2027-02-28", "11/03/2027", "soon", "2027-02-30"])
async def test_an_exam_date_that_is_past_or_unclear_is_refused(tutor, date):
    assert "exam_date" in await tutor.refused("start", topic="Maths", exam_date=date)


@pytest.fixture
async def nearly_due(tutor, clock):
    await tutor.pressed()
    await tutor.domain(CHAIN)
    await tutor.master("a")
    clock.advance(3 * DAY + HOUR)
    assert (await tutor("get_next_activity"))["fold_in"] == ["a"]
    return (await tutor.rows())["a"]


async def test_a_clean_pass_that_uses_a_prerequisite_puts_its_review_off(tutor, nearly_due):
    assert (await tutor.answer("b", uses=["a"]))["credited"] == ["a"]
    await tutor.restart()
    row = (await tutor.rows())["a"]
    assert row["next_review"] > nearly_due["next_review"] and row["mastery"] == nearly_due["mastery"]
    await tutor("undo_answer")
    assert (await tutor.rows())["a"] == nearly_due


@pytest.mark.parametrize("answer", [{"success": False}, {"hints_requested": 1}])
async def test_any_other_answer_leaves_the_prerequisite_as_it_was(tutor, nearly_due, answer):
    assert "credited" not in await tutor.answer("b", uses=["a"], **answer)
    assert (await tutor.rows())["a"] == nearly_due


async def test_uses_credits_nothing_locked_or_unmastered(tutor):
    await tutor.domain(CHAIN)
    before = (await tutor.rows())["c"]
    assert "credited" not in await tutor.answer("a", uses=["b", "c"])
    assert (await tutor.rows())["c"] == before
