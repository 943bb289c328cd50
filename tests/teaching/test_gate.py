"""The gate and the mastery rule."""

import asyncio
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.clock import DAY, FakeClock
from tests.support.tutor import Tutor, chain, flat
from tutor_actors.model.names import clean


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("record_interaction", {"concept": "c", "success": True}),
        ("check_mastery", {"concept": "c"}),
        ("calibration_check", {"concept_id": "c", "predicted_mastery": 5}),
        ("feynman_challenge", {"concept_id": "c"}),
        ("transfer_challenge", {"concept_id": "c"}),
        ("record_transfer_result", {"concept_id": "c", "context_type": "interview", "score": 1}),
        ("drill", {"element": "c", "question": "?", "check": "text", "key": "k"}),
    ],
)
async def test_no_tool_takes_a_locked_concept(tutor, tool, arguments):
    await tutor.domain()
    refusal = await tutor.refused(tool, **arguments)
    assert 'masters "b"' in refusal and 'studied now: "a"' in refusal


async def test_negotiation_refuses_a_locked_concept_whatever_its_score(tutor, monkeypatch):
    monkeypatch.setattr("tutor_actors.connector.classic.exercises.LOCKED_TRADEOFF", 0.0)
    await tutor.domain()
    before = await tutor.events()
    result = await tutor("learning_negotiation", learner_concept="b")
    assert (result["accepted"], result["locked_by"], await tutor.events()) == (False, ["a"], before)


async def test_the_last_prerequisite_opens_a_concept(tutor):
    await tutor.domain({"concepts": ["a", "b", "c"], "prerequisites": {"c": ["a", "b"]}})
    assert (await tutor.master("a"))["unlocked"] == []
    assert (await tutor.rows())["c"]["status"] == "locked"
    assert (await tutor.master("b"))["unlocked"] == ["c"]
    assert (await tutor.activity())["concept"] == "c"


async def test_mastery_survives_one_failure_and_not_two(tutor):
    await tutor.domain()
    await tutor.master("a")
    await tutor.answer("b")
    first = await tutor.answer("a", False)
    assert first["mastered"] and first["new_mastery"] < 0.85
    assert (await tutor.answer("a", False))["mastery_revoked"]
    assert [row["status"] for row in (await tutor.rows()).values()] == ["current", "locked", "locked"]


async def test_a_relocked_concept_is_in_no_list_or_alert(tutor, clock):
    await tutor.domain()
    await tutor.master("a")
    await tutor.answer("b", False, times=4, misconception_type="mixes up")
    await tutor("learning_negotiation", learner_concept="b")
    await tutor.answer("a", False, times=2)
    clock.advance(60 * DAY)
    assert {concept for _, concept in await tutor.alerts()} == {"a"}
    assert [row["element"] for row in (await tutor("review"))["due"]] == ["a"]
    assert (await tutor.rows())["b"]["next_review"] is None
    assert (await tutor.activity())["concept"] == "a"


async def test_hinted_successes_never_master(tutor):
    await tutor.domain()
    first = await tutor.answer("a", hints_requested=1)
    last = await tutor.answer("a", times=20, hints_requested=1)
    assert first["new_mastery"] == 0.23
    assert not last["mastered"] and last["predicted_success"] == first["predicted_success"]


async def test_a_high_p_is_not_enough_after_many_failures(tutor):
    await tutor.domain()
    await tutor.answer("a", False, times=8)
    results = [await tutor.answer("a") for _ in range(5)]
    assert results[2]["new_mastery"] >= 0.85
    assert [result["mastered"] for result in results] == [False] * 4 + [True]


@pytest.mark.parametrize(("flag", "status"), [("off", "current"), ("OFF", "locked"), (" off", "locked")])
async def test_only_the_exact_flag_lowers_the_unlock_threshold(tutor, flag, status):
    await tutor.restart(regulation_threshold=flag)
    await tutor.domain()
    await tutor.answer("a", times=2)
    assert (await tutor.rows())["b"]["status"] == status


async def test_domains_do_not_share_progress(tutor):
    first = await tutor.domain()
    await tutor.master("a")
    await tutor.domain(name="Other")
    assert (await tutor.rows())["a"]["attempts"] == 0
    assert (await tutor.rows(domain_id=first))["a"]["status"] == "done"


async def study(tutor, graph, is_right, limit):
    """Follows the tutor to the end, holding it to the gate by a count of our own. Returns the answers taken."""
    await tutor.domain(graph)
    needs = {clean(name): set(map(clean, listed)) for name, listed in graph["prerequisites"].items()}
    mastered, issued = set(), await tutor("get_next_activity")
    for answers in range(limit + 1):
        if issued["done"]:
            assert len(mastered) == len(graph["concepts"])
            return answers
        name = issued["activity"]["concept"]
        assert issued["activity"]["type"] not in ("REST", "CLOSE_SESSION")
        assert name in mastered or needs.get(name, set()) <= mastered
        result = await tutor.answer(name, is_right(), attempt_id=issued["attempt_id"], want_next=True)
        (mastered.add if result["mastered"] else mastered.discard)(name)
        issued = result["next_activity"]
    raise AssertionError(f"not done after {limit} answers")


@st.composite
def graphs(draw):
    texts = st.text(st.characters(codec="utf-8"), min_size=1, max_size=8).filter(clean)
    names = draw(st.lists(texts, min_size=1, max_size=9, unique_by=clean))
    edges = {name: draw(st.lists(st.sampled_from(names[:n]), max_size=3)) for n, name in enumerate(names) if n}
    return {"concepts": draw(st.permutations(names)), "prerequisites": edges}


@settings(max_examples=60)
@given(graph=graphs(), answers=st.lists(st.booleans(), max_size=40))
def test_any_graph_is_finished_behind_the_gate(tmp_path_factory, graph, answers):
    async def run():
        async with Tutor(tmp_path_factory.mktemp("gate") / "t.db", FakeClock()) as tutor:
            script = iter(answers)
            await study(tutor, graph, lambda: next(script, True), len(answers) + 5 * len(graph["concepts"]))

    asyncio.run(run())


async def test_a_chain_of_2000_is_studied_to_the_end(tutor):
    assert await study(tutor, chain(2_000), lambda: True, 10_000) >= 6_000


async def test_a_learner_who_is_often_wrong_finishes_too(tutor):
    dice = random.Random(1)
    assert await study(tutor, flat(*"abcdefgh"), lambda: dice.random() < 0.6, 1_000) > 24
