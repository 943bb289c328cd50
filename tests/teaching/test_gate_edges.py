"""The gate, the mastery rule and the order of reviews, where two rules meet."""

import pytest

from tests.support.clock import DAY
from tests.support.tutor import ELEMENTS, flat


@pytest.mark.parametrize(("days", "first"), [(15, "muddled"), (60, "old")])
async def test_only_a_critical_review_comes_before_a_misconception(tutor, clock, days, first):
    await tutor.domain(flat("old", "muddled"))
    await tutor.master("old")
    clock.advance(days * DAY)
    await tutor.answer("muddled", False, misconception_type="sign error")
    clock.advance(DAY)
    assert ("FORGETTING", "old") in await tutor.alerts()
    assert (await tutor.activity())["concept"] == first


async def test_a_lock_names_only_the_prerequisites_still_missing(tutor):
    await tutor.domain({"concepts": ["a", "b", "c"], "prerequisites": {"c": ["a", "b"]}})
    await tutor.master("a")
    assert (await tutor("next_step", element="c"))["locked_by"] == ["b"]


async def test_a_mastered_concept_stays_open_when_its_prerequisite_is_lost(tutor):
    await tutor.domain()
    await tutor.master("a", "b")
    assert (await tutor.answer("a", False, times=2))["mastery_revoked"]
    assert (await tutor.answer("b"))["mastered"]


async def test_regaining_a_prerequisite_announces_only_what_was_locked(tutor):
    await tutor.domain({"concepts": ["a", "kept", "waiting"], "prerequisites": {"kept": ["a"], "waiting": ["a"]}})
    await tutor.master("a", "kept")
    await tutor.answer("a", False, times=2)
    assert (await tutor.master("a"))["unlocked"] == ["waiting"]


@pytest.mark.parametrize("hints", [0, 1])
async def test_failures_with_a_success_between_them_do_not_revoke_mastery(tutor, hints):
    await tutor.domain()
    await tutor.master("a")
    await tutor.answer("a", False)
    await tutor.answer("a", hints_requested=hints)
    assert (await tutor.answer("a", False))["mastered"]


async def test_a_hinted_success_breaks_the_run_of_five(tutor):
    await tutor.domain()
    await tutor.answer("a", False, times=12)
    await tutor.answer("a", times=4)
    await tutor.answer("a", hints_requested=1)
    result = await tutor.answer("a")
    assert result["new_mastery"] >= 0.85 and not result["mastered"]


async def probe(tutor, **more):
    """Answers the server's pick rightly."""
    drill = await tutor.drill((await tutor("placement"))["element"]["name"], check="text", key="right")
    return await tutor("grade", drill_id=drill["drill_id"], answer="right", **more)


async def test_a_helped_probe_is_not_one_of_the_two_that_place(tutor):
    await tutor.topic(ELEMENTS[:1])
    assert [(await probe(tutor, hints=hints))["placed"] for hints in (1, 0, 0)] == [0, 0, 1]


@pytest.mark.parametrize(("hints", "survives"), [(0, True), (1, False)])
async def test_only_a_clean_pass_confirms_what_was_placed_untested(tutor, hints, survives):
    await tutor.topic()
    await probe(tutor)
    assert (await probe(tutor))["placed"] > 1
    await tutor.drilled("sums", hints=hints)
    assert (await tutor.drilled("sums", False))["mastered"] == survives


async def test_the_same_question_with_a_new_key_is_a_replacement(tutor):
    await tutor.topic()
    _, mended = [await tutor("drill", element="sums", question="Legs?", check="number", key=key) for key in (5, 4)]
    result = await tutor("grade", drill_id=mended["drill_id"], answer="4")
    assert (result["correct"], result["rung"]) == (True, "recall")


@pytest.mark.parametrize(("needs", "reports"), [(["b"], []), ([], ['Remade with fewer prerequisites: "c".'])])
async def test_removing_a_locked_concept_and_adding_it_without_its_lock_is_reported(tutor, needs, reports):
    await tutor.domain()
    await tutor("edit_graph", remove=["c"])
    await tutor("add_concepts", concepts=["c"], prerequisites={"c": needs})
    (domain,) = (await tutor("get_dashboard_state"))["domains"]
    assert [edit["report"] for edit in domain.get("edits", [])] == reports


async def test_a_passage_is_withheld_until_every_element_that_it_names_is_open(tutor):
    passage = "Products are repeated sums."
    await tutor.topic()
    await tutor("research", notes=passage)
    assert (await tutor("research"))["withheld"] == 1
    assert passage not in str(await tutor("next_step"))
    await tutor.master_by_drills("sums")
    assert (await tutor("research"))["notes"] == [passage]


async def able_learner(tutor):
    """So strong a record that only the ladder stands between them and mastery of "new"."""
    known = [f"known {n}" for n in range(20)]
    await tutor.topic([{"name": name, "concept": "All", "summary": "A skill"} for name in [*known, "new"]])
    for name in known:
        await tutor.drilled(name, times=5)


async def assert_mastery_waits_for_apply(tutor):
    helped = await tutor.drilled("new", hints=1, times=10)  # the estimate rises, and the rung does not
    assert helped["rung"] == "explain_back"
    assert not (await tutor.drilled("new"))["mastered"]
    await tutor.master_by_drills("new")


async def test_lost_mastery_needs_a_new_pass_at_apply(tutor):
    await able_learner(tutor)
    await tutor.drilled("new", times=40)
    assert not (await tutor.drilled("new", False, times=2))["mastered"]
    await assert_mastery_waits_for_apply(tutor)


async def test_a_hinted_pass_at_apply_is_not_the_one_that_mastery_needs(tutor):
    await able_learner(tutor)
    assert (await tutor.drilled("new"))["rung"] == "apply"  # it was asked first
    await tutor.drilled("new", hints=1)
    await tutor.drilled("new", False)
    await assert_mastery_waits_for_apply(tutor)


async def test_placement_announces_an_element_only_with_its_last_prerequisite(tutor):
    roots = [{"name": name, "concept": "All", "summary": "A skill"} for name in ("left", "right")]
    await tutor.topic([*roots, {"name": "both", "summary": "A skill", "requires": ["left", "right"]}])
    announced = []
    while len(announced) < 2:
        name = (await tutor("placement"))["element"]["name"]
        drill = await tutor.drill(name, check="text", key="right")
        result = await tutor("grade", drill_id=drill["drill_id"], answer="wrong" if name == "both" else "right")
        if result["placed"]:
            announced.append(result.get("unlocked", []))
    assert announced == [[], ["both"]]
