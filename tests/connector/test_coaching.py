"""A model with only the default list gives all of the coaching, at no further call and in few tokens."""

import re
from typing import get_args

import orjson
import pytest

from tests.support.clock import DAY, MINUTE
from tests.support.discord import WEBHOOK
from tests.support.stock import PRODUCT, answer_rows, product, stock
from tutor_actors.connector.catalogue import TOOLS
from tutor_actors.teaching.reflection.coaching import Kind


def kind(result):
    return result.get("coaching", {}).get("kind")


def size(result):
    return len(orjson.dumps(result))


async def test_a_check_in_is_asked_for_once_and_makes_the_session_gentler(tutor, clock):
    await tutor.topic()
    assert kind(await tutor("start")) == "check_in"
    step = await tutor("next_step", energy=1, confidence=3)
    assert step["tutor_mode"] == "lighter" and "tired" in step["element"]["task"] and "energy" in step["coaching"]["do"]
    assert (await tutor.drilled("sums"))["step"]["tutor_mode"] == "lighter" and not kind(await tutor("start"))
    await tutor("finish")
    clock.advance(DAY)
    assert kind(await tutor("start")) == "check_in" and "tutor_mode" not in await tutor("next_step")


async def test_a_self_estimate_is_scored_and_reported(tutor):
    await tutor.topic()
    assert kind(await tutor.drilled("sums", times=2)) == "self_estimate"
    assert "sure, and wrong" in (await tutor.drilled("sums", False, self_rating=5))["coaching"]["do"]
    assert (await tutor("progress"))["calibration"] == {"verdict": "over", "points_of_5": 4}


async def test_a_misconception_can_be_named_after_the_mark(tutor):
    await tutor.topic()
    await stock(tutor, "sums", PRODUCT)
    drill = await tutor("drill")
    assert "no wrong mark" in await tutor.refused("grade", drill_id=drill["drill_id"], misconception="Adds")
    await tutor("grade", drill_id=drill["drill_id"], answer="1")
    for _ in range(2):
        named = await tutor("grade", drill_id=drill["drill_id"], misconception="Adds")
    assert named["step"]["element"]["misconceptions"] == ["Adds"]
    await tutor.restart()
    (row,) = (await tutor("progress"))["misconceptions"]
    assert (row["misconception_type"], row["count"], row["status"]) == ("Adds", 1, "active")


async def test_challenges_need_mastery_and_a_failed_transfer_leads_to_teaching_back(tutor):
    await tutor.topic()
    asked = {"element": "sums", "check": "rubric", "rubric": ["Sees the sum", "Gets it right"]}
    assert "not mastered" in await tutor.refused("drill", question="Teach me", challenge="teach_back", **asked)
    assert "teach_back" in (await tutor.master_by_drills("sums"))["coaching"]["do"]
    drill = await tutor("drill", question="A shop…", challenge="real_world", **asked)
    assert (
        kind(await tutor("grade", drill_id=drill["drill_id"], answer="Hm", criteria_met=[True, False])) == "teach_back"
    )
    drill = await tutor("drill", question="Teach me", challenge="teach_back", **asked)
    await tutor("grade", drill_id=drill["drill_id"], answer="So", criteria_met=[True, True])
    assert [row["type"] for row in await answer_rows(tutor)][-2:] == ["TRANSFER_PROBE", "FEYNMAN_PROMPT"]
    assert (await tutor("progress"))["elements"][0]["transfers"] == {"real_world": 0.5}


async def test_missing_a_challenge_costs_no_mastery_and_the_page_never_asks_it(tutor):
    await tutor.topic()
    await tutor.master_by_drills("sums")
    before = (await tutor("progress"))["elements"][0]
    for turn in range(2):
        asked = {"question": f"Teach me that, {turn}", "check": "text", "key": "so", "challenge": "teach_back"}
        drill = await tutor("drill", element="sums", **asked)
        assert (await tutor("grade", drill_id=drill["drill_id"], answer="Hm"))["standing"] == "mastered"
    assert (await tutor("progress"))["elements"][0] == before
    kept = (await tutor.state()).current().kept
    assert kept and "Teach me" not in str(kept)


async def test_a_habit_of_hints_is_mirrored_and_one_self_estimate_raises_no_alert(tutor, clock):
    await tutor.topic()
    await tutor.drilled("sums", False, self_rating=5)
    for _ in range(2):
        clock.advance(DAY)
        assert "alert" not in [kind(await tutor.drilled("sums", hints=2)) for _ in range(2)]
    assert (await tutor("progress"))["mirror"]["pattern"] == "hint_overuse"
    assert (await tutor("finish"))["wins"] == []


async def test_a_hinted_pass_asks_for_a_try_alone_and_six_misses_end_the_day(tutor):
    await tutor.topic([{"name": "sums"}])
    assert "without hints" in (await tutor.drilled("sums", hints=1))["step"]["element"]["task"]
    assert (await tutor.drilled("sums", False, times=5))["step"]["element"]["name"] == "sums"
    assert (await tutor.drilled("sums", False))["next"]["tool"] == "finish"


async def test_a_locked_element_leads_to_the_first_step_towards_it(tutor):
    chain = [{"name": "b"}, {"name": "c", "requires": ["b"]}, {"name": "d", "requires": ["c"]}]
    await tutor.topic([{"name": "a"}, *chain])
    assert 'send element "b"' in (await tutor("next_step", element="d"))["next"]["why"]


async def test_a_session_closes_with_its_ratings_a_plan_and_a_reminder(nudged, discord, clock):
    await nudged.topic()
    await nudged.drilled("sums")
    assert (await nudged("finish"))["next"]["tool"] == "add_questions"
    await nudged.drilled("sums")
    closed = await nudged("finish")
    assert (
        closed["wins"] == ["sums"] and "when and where" in closed["instruction"] and closed["next"]["tool"] == "finish"
    )
    assert "together with remind_at" in await nudged.refused("finish", reminder="Sums!")
    plan = {"trigger": "After dinner", "action": "Do sums", "scheduled_for": "2027-03-02T19:00"}
    closed = await nudged("finish", satisfaction=3, difficulty=2, plan=plan, reminder="Sums after dinner")
    assert "webhook_url" in closed["reminder"] and closed["next"]["tool"] == "start"
    await nudged("update_learner_profile", webhook_url=WEBHOOK)
    await nudged.live_through(2 * DAY)
    assert "Sums after dinner" in str(discord.posts)
    assert (await nudged("start"))["their_plan"]["trigger"] == "After dinner"


async def test_the_goal_orders_study_and_a_topic_can_be_put_away(tutor):
    topic = await tutor.topic([{"name": "a"}, {"name": "b"}], goal="Only b")
    assert (await tutor("edit_graph", relevance={"a": 0.1, "b": 1}))["available"] == ["b", "a"]
    assert "of its own" in await tutor.refused("edit_graph", put_away="archive", goal="Else")
    await tutor("edit_graph", put_away="archive")
    assert "Call start" in await tutor.refused("next_step", topic_id=topic)
    assert (await tutor("start", topic_id=topic))["resumed"]
    await tutor("edit_graph", put_away="delete")
    assert (await tutor("start"))["topics"] == []


async def test_an_early_review_that_the_learner_chose_counts_towards_autonomy(tutor, clock):
    await tutor.pressed()
    await tutor.topic()
    await tutor.master_by_drills("sums")
    clock.advance(DAY)
    await tutor.drilled("sums")
    assert (await tutor("progress"))["autonomy"]["proactive_review_rate"] > 0


async def test_every_kind_comes_by_itself_and_no_result_names_a_tool_that_is_not_listed(tutor, clock):
    """The model only follows `next` and the coaching. The learner is overconfident, leans on hints, and has bad days."""
    listed, results = {tool["name"] for tool in tutor.runtime.list_tools()}, []

    async def call(tool, **arguments):
        results.append(await tutor(tool, **arguments))
        return results[-1]

    await call("start", topic="Maths", goal="Pass")
    await call("decompose", elements=[{"name": f"e{n}"} for n in range(9)])
    for day in range(14):
        await call("start")
        last = step = await call("next_step", energy=3, confidence=3)
        for turn in range(16):
            if not (element := step["element"]):
                break
            clock.advance(4 * MINUTE)
            right = element["name"] != "e4" and kind(last) not in ("self_estimate", "transfer")
            asked = {"question": f"Question {day} {turn}?", "check": "rubric", "rubric": ["Sound"]}
            challenge = {"challenge": "real_world"} if kind(last) == "transfer" else {}
            drill = await call("drill", element=element["name"], **asked, **challenge)
            rating = {"self_rating": 5} if kind(last) == "self_estimate" else {}
            last = await call("grade", drill_id=drill["drill_id"], answer="So", criteria_met=[right], **rating)
            step = last["step"]
        await call("finish", satisfaction=3, difficulty=2)
        clock.advance(DAY)
    for tool in ("progress", "practice", "review"):
        await call(tool)
    assert set(map(kind, results)) - {None} == set(get_args(Kind))
    words = set(re.findall(r"\w+", orjson.dumps([results, tutor.runtime.list_tools()]).decode()))
    assert words & {tool.name for tool in TOOLS} <= listed


@pytest.mark.parametrize("stocked", [False, True])
async def test_a_right_answer_returns_under_600_bytes_besides_notes_and_coaching(tutor, clock, stocked):
    names = ["Equivalent fractions", "Adding fractions", "Mixed problems"]
    await tutor.topic([{"name": name, "requires": names[:at][-1:]} for at, name in enumerate(names)])
    for name in names if stocked else ():
        await stock(tutor, name, PRODUCT, PRODUCT | {"question": "Recall {a} × {b}.", "rung": "recall"})
    sizes = []
    for _ in range(3):
        step = await tutor("next_step")
        while element := step["element"]:
            clock.advance(MINUTE)
            if not (drill := step.get("open_drill")):
                check = (
                    {"rubric": ["Says why"], "check": "rubric"}
                    if element["rung"] == "explain_back"
                    else {"check": "text", "key": "15"}
                )
                drill = await tutor(
                    "drill",
                    element=element["name"],
                    question=f"Fill the gap in the pair {len(sizes)}: 3/4 = ?/20",
                    **check,
                )
            answer = product(drill["question"]) if "×" in drill["question"] else "15"
            graded = await tutor(
                "grade", drill_id=drill["drill_id"], answer=answer, criteria_met=[True], next_count=int(stocked)
            )
            assert graded["correct"]
            graded.pop("coaching", None)
            sizes.append(size(graded))
            step = graded["step"]
        clock.advance(30 * DAY)
    assert len(sizes) > 12 and max(sizes) < 600, sizes
