"""How many answers a concept takes: facts, asking first, and questions that were asked before."""

import pytest

from tests.support.clock import DAY, MINUTE


async def asked(tutor, element, question):
    drill = await tutor("drill", element=element, question=question, check="text", key="right")
    return drill, await tutor("grade", drill_id=drill["drill_id"], answer="right")


async def test_a_fact_is_only_recalled_and_may_be_asked_in_the_same_words(tutor):
    await tutor.topic([{"name": "perro", "kind": "fact"}])
    results = [(await asked(tutor, "perro", "What is perro?"))[1] for _ in range(3)]
    assert [(each["rung"], each["mastered"]) for each in results] == [("recall", False)] * 2 + [("recall", True)]


@pytest.mark.parametrize(("days", "repeated"), [(1, True), (13, True), (15, False)])
async def test_a_skills_question_that_was_asked_lately_earns_no_clean_pass(tutor, clock, days, repeated):
    await tutor.topic([{"name": "sums"}])
    await tutor.drilled("sums", times=3)
    await asked(tutor, "sums", "What is 2 + 2?")
    clock.advance(days * DAY)
    drill, graded = await asked(tutor, "sums", "what is 2 + 2 ?")
    assert drill.get("repeated", False) == ("counts as hinted" in graded.get("message", "")) == repeated


async def test_a_learner_who_passes_first_questions_is_asked_first_until_they_stop_passing(tutor, clock):
    await tutor.topic([{"name": f"e{n}"} for n in range(20)])
    for n in range(5):
        assert "ask_first" not in (await tutor("next_step", element=f"e{n}"))["element"]
        await tutor.drilled(f"e{n}")
        clock.advance(MINUTE)
    element = (await tutor("next_step", element="e5"))["element"]
    assert element["ask_first"] and element["task"].startswith("Ask before you teach")
    assert [(await tutor.drilled("e5"))["mastered"] for _ in range(2)] == [False, True]
    for n in range(6, 10):
        await tutor.drilled(f"e{n}", False)
    assert "ask_first" not in (await tutor("next_step", element="e10"))["element"]


async def test_placement_offers_to_stop_at_30_probes_and_can_be_resumed(tutor):
    await tutor.topic([{"name": f"e{n}"} for n in range(40)])
    probes = 0
    while "offer_to_stop" not in (probe := await tutor("placement")):
        await asked(tutor, probe["element"]["name"], f"Probe {probes}?")
        probes += 1
    assert (probes, probe["progress"]["mastered"]) == (30, 15)
    await tutor("next_step")
    assert (await tutor("placement"))["element"]


async def test_resuming_gives_the_whole_drill_and_what_is_due_elsewhere(tutor, clock):
    await tutor.topic([{"name": "verbs"}], name="French")
    await tutor.master_by_drills("verbs")
    clock.advance(10 * DAY)
    await tutor.topic([{"name": "perro", "kind": "fact"}], name="Spanish")
    await tutor.drilled("perro")
    await tutor.topic()
    await tutor.drill("sums", check="rubric", rubric=["Says why"])
    await tutor.restart()
    resumed = await tutor("start")
    assert resumed["open_drill"]["rubric"] == ["Says why"]
    assert {each["topic"]: (each["due_count"], each["half_learnt"]) for each in resumed["due_elsewhere"]} == {
        "French": (1, 0),
        "Spanish": (0, 1),
    }
