"""What follows a wrong answer: repair, and rest for a concept on which the learner is stuck."""

from tests.support.clock import DAY, MINUTE
from tests.support.tutor import flat


def independent(count, **more):
    return [{"name": f"e{n}", **more} for n in range(count)]


async def step(tutor, **arguments):
    return (await tutor("next_step", **arguments))["element"]


async def test_a_miss_leads_to_an_explanation_and_a_new_question_on_the_same_element(tutor, clock):
    await tutor.topic(independent(5))
    drill = await tutor("drill", element="e2", question="What is 7 × 8?", check="number", key="56")
    missed = await tutor("grade", drill_id=drill["drill_id"], answer="54")
    assert "Work through the error" in missed["instruction"] and missed["next"]["tool"] == "drill"
    await tutor.restart()
    element = await step(tutor)
    assert missed["step"]["element"]["name"] == element["name"] == "e2" and "new question" in element["task"]
    assert (element["recent_questions"], element["last_mistake"]["answer"]) == (["What is 7 × 8?"], "54")
    clock.advance(20 * DAY)  # time away does not hide it
    assert [(row["element"], row["answer"]) for row in (await tutor("review", missed=True))["missed"]] == [("e2", "54")]


async def test_a_repaired_concept_waits_two_days_while_others_go_on(tutor, clock):
    await tutor.topic(independent(30))
    await tutor.drilled("e0", False)
    await tutor.drilled("e0")
    for days, offered in ((0, False), (1, False), (1, True)):
        clock.advance(days * DAY)
        assert ((await step(tutor))["name"] == "e0") == offered


async def test_a_missed_review_is_retried_at_once_and_one_pass_repairs_it(tutor, clock):
    await tutor.topic(independent(2))
    await tutor.master_by_drills("e0")
    clock.advance(7 * DAY)
    missed = await tutor.drilled("e0", False)
    assert (missed["mastered"], missed["standing"], missed["step"]["element"]["name"]) == (True, "due", "e0")
    assert (await tutor.drilled("e0"))["standing"] == "mastered"


async def test_while_much_is_left_to_learn_a_missed_review_of_a_skill_is_retried_on_a_later_day(tutor, clock):
    await tutor.topic(independent(30))
    await tutor.master_by_drills("e0")
    clock.advance(7 * DAY)
    missed = await tutor.drilled("e0", False)
    assert "Work through" in missed["instruction"] and missed["step"]["element"]["name"] == "e1"
    clock.advance(2 * DAY)
    assert (await step(tutor))["name"] == "e0" and (await tutor.drilled("e0"))["standing"] == "mastered"
    clock.advance(2 * DAY)
    assert (await tutor("review"))["due"] == []  # so it did not start again


async def test_a_rubric_that_is_mostly_met_names_the_rest_and_drops_no_rung(tutor):
    await tutor.topic(independent(1))
    await tutor.drilled("e0")
    rungs = []
    for met in ([True, True, False], [True, False, False]):
        drill = await tutor.drill("e0", check="rubric", rubric=["Defines", "Gives a case", "Says why"])
        result = await tutor("grade", drill_id=drill["drill_id"], answer="Well...", criteria_met=met)
        assert not result["correct"] and result["missing"][-1] == "Says why" and "got right" in result["instruction"]
        rungs.append(result["rung"])
    assert rungs == ["explain_back", "recall"]


async def test_a_wrong_answer_never_raises_the_mastery_that_is_shown(tutor):
    await tutor.domain(flat("a"))
    shown = 0.1
    for success in (False, False, True, False, True, True, True, True, False, False, False):
        before, shown = shown, (await tutor.answer("a", success))["new_mastery"]
        assert success or shown <= before


async def test_being_stuck_checks_a_prerequisite_then_rests_for_longer_each_time(tutor, clock):
    await tutor.topic([{"name": "base"}, {"name": "hard", "requires": ["base"]}, *independent(40)])
    await tutor.master_by_drills("base")
    clock.advance(DAY)
    stuck = await tutor.drilled("hard", False, times=3)
    assert (stuck["standing"], (await tutor("next_step"))["stuck"], stuck["step"]["element"]["name"]) == (
        "stuck",
        ["hard"],
        "base",
    )
    assert "different way" in stuck["instruction"] and "smaller parts" in stuck["instruction"]
    await tutor.drilled("base")
    days = []
    for day in range(1, 8):
        clock.advance(DAY)
        if (await step(tutor))["name"] == "base":
            await tutor.drilled("base")
        if (await step(tutor))["name"] == "hard":
            days.append(day)
            await tutor.drilled("hard", False)
    assert days == [1, 3, 7]
    assert (await step(tutor, element="hard"))["name"] == "hard"


async def test_a_resting_concept_is_offered_if_nothing_else_is_left(tutor):
    await tutor.topic(independent(1))
    assert (await tutor.drilled("e0", False, times=4))["step"]["element"]["standing"] == "stuck"


async def test_six_hopeless_elements_do_not_keep_the_other_eighteen_waiting(tutor, clock):
    await tutor.topic(independent(24))
    hopeless = {f"e{n}" for n in range(6)}  # the first, which is the worst place for them
    for _ in range(14):
        for _ in range(15):
            if element := await step(tutor):
                await tutor.drilled(element["name"], element["name"] not in hopeless)
            clock.advance(MINUTE)
        clock.advance(DAY - 15 * MINUTE)
    result = await tutor("next_step")
    assert result["progress"]["mastered"] == 18 and set(result["stuck"]) == hopeless


async def test_every_tool_gives_the_same_state(tutor, clock):
    names = ["new", "learning", "stuck", "mastered", "due"]
    await tutor.topic([*({"name": name} for name in names), {"name": "locked", "requires": ["new"]}])
    await tutor.drilled("learning", False)
    await tutor.drilled("stuck", False, times=3)
    await tutor.master_by_drills("mastered")
    await tutor.master_by_drills("due")
    await tutor.drilled("due", False)
    rows = await tutor.rows()
    assert all(row["standing"] == name for name, row in rows.items()) and rows["due"]["retention"] < 1
    for name in names:
        assert (await step(tutor, element=name))["standing"] == name
        assert (await tutor("check_mastery", concept=name))["standing"] == name
    assert [row["element"] for row in (await tutor("review"))["due"]] == ["due"]
