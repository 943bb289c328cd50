"""What comes next: phases, selection, actions, reviews and sessions."""

import random

import pytest

from tests.support.clock import DAY, HOUR, MINUTE, at
from tests.support.tutor import flat
from tutor_actors.model.calendar import iso_day, learner_day
from tutor_actors.teaching.mastery.attempt import NOT_EXERCISES
from tutor_actors.teaching.scheduling.frontier import Frontier, frontier


async def follow(tutor, count, success=True, **more):
    issued = []
    for _ in range(count):
        issued.append(await tutor.activity())
        await tutor.answer(issued[-1]["concept"], success, **more)
        tutor.clock.advance(1)
    return issued


def types(activities):
    return [activity["type"] for activity in activities]


async def test_the_diagnostic_probes_only_what_is_open_and_ends_when_none_is_left(tutor):
    await tutor.domain({"concepts": ["z", "a", "b"], "prerequisites": {"a": ["z"]}})
    issued = await follow(tutor, 3)
    assert [activity["concept"] for activity in issued[:2]] == ["z", "b"]  # the author's order
    assert types(issued) == ["DIAGNOSTIC_PROBE", "DIAGNOSTIC_PROBE", "PRACTICE"]


async def test_the_diagnostic_lasts_at_most_eight_answers(tutor):
    await tutor.domain(flat(*"abcdefghijkl"))
    assert types(await follow(tutor, 9)).count("DIAGNOSTIC_PROBE") == 8


async def test_eight_concepts_are_mixed_and_no_ninth_is_opened(tutor):
    names = list("zyxwvutsrqpo")
    await tutor.domain({"concepts": [*names, "root"], "prerequisites": {name: ["root"] for name in names}})
    await tutor.master("root")
    issued = await follow(tutor, 24, hints_requested=1)
    assert [activity["concept"] for activity in issued] == names[:8] * 3


async def test_the_goal_leads_and_its_unscored_or_zero_ancestors_are_taught(tutor):
    await tutor.domain({"concepts": ["aside", "base", "goal", "zero"], "prerequisites": {"goal": ["base"]}})
    await tutor("set_goal_relevance", relevance={"goal": 1, "base": 0, "zero": 0})
    issued = [activity["concept"] for activity in await follow(tutor, 9)]
    assert issued[0] == "base" and set(issued) == {"aside", "base", "goal"}
    assert (await tutor("get_next_activity"))["done"]


async def test_an_all_zero_vector_counts_as_none(tutor):
    await tutor.domain(flat("a"))
    await tutor("set_goal_relevance", relevance={"a": 0})
    assert not (await tutor("get_next_activity"))["done"]


async def test_asking_again_gives_the_same_activity_and_writes_nothing(tutor, clock):
    await tutor.domain()
    first, events = await tutor("get_next_activity"), await tutor.events()
    await tutor.restart(away=MINUTE)
    assert await tutor("get_next_activity") == first
    assert await tutor.events() == events


async def test_after_mastery_come_challenge_explanation_and_transfer(tutor):
    await tutor.domain(flat("a"))
    await tutor.master("a")
    result = await tutor("get_next_activity")
    assert (result["done"], result["phase"], result["next_due"]) == (True, "MAINTENANCE", "2027-03-02T04:00:00Z")
    assert ("MASTERY_READY", "a") in await tutor.alerts()
    assert types(await follow(tutor, 4)) == [
        "MASTERY_CHALLENGE",
        "FEYNMAN_PROMPT",
        "TRANSFER_PROBE",
        "MASTERY_CHALLENGE",
    ]
    assert not await tutor.alerts()


async def test_reviews_come_most_forgotten_first_and_six_in_a_row_at_most(tutor, clock):
    await tutor.domain(flat("new", *"stuvwxyz"))
    for concept in "zyxwvuts":
        await tutor.answer(concept, False)
        await tutor.master(concept)
        clock.advance(DAY)
    clock.advance(10 * DAY)
    issued = await follow(tutor, 9)
    assert [activity["concept"] for activity in issued] == [*"zyxwvu", "new", *"ts"]
    assert (issued[0]["type"], issued[0]["format"]) == ("RECALL_EXERCISE", "active_recall")


async def test_fading_takes_maintenance_back_to_instruction(tutor, clock):
    await tutor.domain(flat("a"))
    await tutor.master("a")
    phases = []
    for _ in range(2):
        clock.advance(7 * DAY)
        result = await tutor("get_next_activity")
        phases.append((result["phase"], result["activity"]["type"]))
    assert phases == [("MAINTENANCE", "RECALL_EXERCISE"), ("INSTRUCTION", "RECALL_EXERCISE")]


async def test_the_classic_tools_say_that_the_day_is_over_and_still_go_on(tutor, clock):
    await tutor("update_learner_profile", daily_answers=2)
    await tutor.domain(flat("a", "b"))
    await follow(tutor, 1)
    assert "day_over" not in await tutor("get_next_activity")
    await follow(tutor, 1)
    result = await tutor("get_next_activity")
    assert "more_reviews" in result["day_over"] and result["activity"]["concept"]
    assert "day_over" not in await tutor("get_next_activity", more_reviews=True)


async def test_drilling_in_one_sitting_does_not_balloon_the_interval(tutor, clock):
    await tutor.pressed()
    await tutor.domain(flat("a"))
    at_mastery = (await tutor.master("a"))["next_review_in_hours"]
    assert (await tutor.answer("a", times=10))["next_review_in_hours"] == at_mastery > 48
    assert (await tutor.answer("a", False))["next_review_in_hours"] < 48
    assert 48 < (await tutor.answer("a"))["next_review_in_hours"] <= at_mastery


async def test_confidence_and_hints_set_the_rating(tutor, clock):
    ways = {"sure": {"confidence": 0.9}, "plain": {}, "unsure": {"confidence": 0.4}, "hinted": {"hints_requested": 1}}
    ids = {}
    await tutor.pressed()
    for name in ways:
        ids[name] = await tutor.domain(flat("a"), name)
        await tutor.master("a")
    clock.advance(7 * DAY)
    hours = {
        name: (await tutor.answer("a", domain_id=ids[name], **more))["next_review_in_hours"]
        for name, more in ways.items()
    }
    assert hours["sure"] > hours["plain"] > hours["unsure"] >= hours["hinted"] > 4 * 24


async def test_a_misconception_is_taken_up_until_stuck_and_only_success_resolves_it(tutor):
    await tutor.domain(flat("a", "b"))
    await tutor.answer("a", False, misconception_type="Sign error", misconception_detail="drops the minus")
    issued = await follow(tutor, 3, False)
    assert [activity["concept"] for activity in issued] == ["a", "a", "b"]
    assert issued[0]["type"] == "DEBUG_MISCONCEPTION" and "Sign error" in issued[0]["prompt_for_llm"]
    await tutor.answer("a", False, misconception_type=" sign  ERROR")
    (row,) = (await tutor("get_misconceptions"))["misconceptions"]
    assert (row["status"], row["count"], row["last_error_detail"]) == ("active", 2, "drops the minus")
    await tutor.answer("a", times=3, misconception_type="ignored on a success")
    assert [row["status"] for row in (await tutor("get_misconceptions", concept="A"))["misconceptions"]] == ["resolved"]
    assert (await tutor("get_misconceptions", concept="none"))["misconceptions"] == []


async def test_a_learner_stuck_at_half_gets_new_angles_and_a_run_of_successes_does_not(tutor):
    await tutor.domain(flat("a"))
    formats = set()
    for n in range(16):
        await tutor.answer("a", n % 2 == 1)
        formats |= {activity["format"] for activity in [await tutor.activity()] if activity["type"] == "DEBUGGING_CASE"}
    assert formats == {"debugging", "real_world_case", "teaching_exercise", "creative_application"}
    assert ("PLATEAU", "a") in await tutor.alerts()
    await tutor.answer("a", times=9)
    assert ("PLATEAU", "a") not in await tutor.alerts()


async def test_45_active_minutes_close_the_session_and_closing_ends_it(tutor, clock):
    await tutor.domain()
    for gap in (0, 14, 14, 100, 14):
        clock.advance(gap * MINUTE)
        await tutor.answer("a", False)
    assert (await tutor.activity())["type"] != "CLOSE_SESSION"
    clock.advance(4 * MINUTE)
    await tutor.answer("a", False)
    closing = await tutor.activity()
    assert (closing["type"], closing["format"], closing["difficulty_target"]) == (
        "CLOSE_SESSION",
        "session_overload",
        0,
    )
    assert ("OVERLOAD", "") in await tutor.alerts()
    await tutor("record_session_close")
    result = await tutor("get_next_activity")
    assert (result["activity"]["concept"], result["session_concepts_done"]) == ("a", 0)


async def test_a_two_hour_gap_ends_a_session(tutor, clock):
    await tutor.domain()
    await tutor.answer("a")
    clock.advance(tutor.engine.rules.session_gap_seconds)
    assert (await tutor("get_next_activity"))["session_concepts_done"] == 1
    clock.advance(1)
    assert (await tutor("get_next_activity"))["session_concepts_done"] == 0


@pytest.mark.parametrize("kind", NOT_EXERCISES)
async def test_only_exercises_are_evidence(tutor, kind):
    await tutor.domain()
    events = await tutor.events()
    assert (await tutor.answer("a", activity_type=kind))["new_mastery"] == 0.1
    assert await tutor.events() == events


async def test_signals_of_fatigue_and_frustration(tutor):
    await tutor.domain()
    fresh = await tutor.answer("a", times=5, confidence=0.8, response_time_seconds=10)
    results = [await tutor.answer("a", False, confidence=0.2, response_time_seconds=60) for _ in range(3)]
    assert (fresh["engagement_signal"], fresh["fatigue_signal"]) == ("positive", "none")
    assert [result["fatigue_signal"] for result in results] == ["moderate", "high", "high"]
    assert [result["frustration_signal"] for result in results] == ["none", "moderate", "high"]
    assert results[0]["engagement_signal"] == "declining"


@pytest.mark.parametrize(
    ("moment", "timezone", "day"),
    [
        ("2027-03-02T03:59:00Z", "UTC", "2027-03-01"),
        ("2027-03-02T04:00:00Z", "UTC", "2027-03-02"),
        ("2027-03-01T19:00:00Z", "Asia/Tokyo", "2027-03-02"),
        ("2027-03-28T02:00:00Z", "Europe/Paris", "2027-03-28"),
        ("2027-03-27T02:00:00Z", "Europe/Paris", "2027-03-26"),
    ],
)
def test_the_learners_day_turns_at_four(moment, timezone, day):
    assert iso_day(learner_day(at(moment), timezone)) == day


async def test_the_frontier_kept_up_is_the_frontier_rebuilt(tutor, clock):
    dice, names = random.Random(7), [f"c{n}" for n in range(25)]
    await tutor.domain(
        {"concepts": names, "prerequisites": {n: dice.sample(names[:i], 2) for i, n in enumerate(names) if i > 4}}
    )
    account = await tutor.engine.accounts.require("ana@example.org")

    def both(ctx):
        enrolment = ctx.learner.current()
        rebuilt = Frontier(ctx, enrolment)
        list(rebuilt.filling())
        return [
            [list(lane) for lane in (view.fresh, view.started, view.waiting, view.due, view.scheduled)]
            + [view.mastered, view.unlearned, set(view.misconceived)]
            for view in (frontier(ctx, enrolment), rebuilt)
        ]

    for _ in range(400):
        label = dice.choice(["", "", "", "slip"])
        await tutor.answer((await tutor.activity())["concept"], dice.random() < 0.75, misconception_type=label)
        if dice.random() < 0.1:
            await tutor("undo_answer")
        clock.advance(dice.choice([0, 0, 0, 20 * MINUTE, 5 * HOUR, 3 * DAY, -HOUR]))
        kept, rebuilt = await tutor.engine.supervisor.ask(account.id, both)
        assert kept == rebuilt


async def a_minute_before_a_review(tutor, clock):
    await tutor.domain(flat("a", "b"))
    hours = (await tutor.master("a"))["next_review_in_hours"]
    clock.advance(hours * HOUR - MINUTE)


async def test_a_review_falling_due_does_not_change_the_activity_before_its_answer(tutor, clock):
    await a_minute_before_a_review(tutor, clock)
    issued = await tutor.activity()
    clock.advance(2 * MINUTE)
    await tutor("calibration_check", concept_id="b", predicted_mastery=3)
    assert await tutor.activity() == issued


@pytest.mark.parametrize("leaving", ["idle", "packed", "for room", "shutdown"])
async def test_leaving_memory_does_not_change_the_activity_before_its_answer(tutor, clock, leaving):
    await a_minute_before_a_review(tutor, clock)
    issued, account = await tutor("get_next_activity"), await tutor.engine.accounts.require("ana@example.org")
    for _ in range(2):
        clock.advance(2 * MINUTE)
        if leaving == "idle":
            await tutor.engine.supervisor.evict_idle(seconds=0)
        elif leaving == "shutdown":
            await tutor.restart()
        elif leaving == "packed":
            tutor.engine.supervisor.actors[account.id].pack()
        else:  # and is wanted again before anything has been written
            tutor.engine.supervisor.actors.pop(account.id).leave(thrifty=True)
        again = await tutor.ask(account.id, "get_next_activity", {})
        assert (again["attempt_id"], again["activity"]) == (issued["attempt_id"], issued["activity"])
    clock.advance(2 * HOUR)
    assert (await tutor.activity())["concept"] == "a" != issued["activity"]["concept"]


@pytest.mark.parametrize(("agreed_since", "expected"), [(None, "c"), ("b", "b")])
async def test_an_undo_brings_back_the_plan_unless_another_was_agreed_since(tutor, agreed_since, expected):
    await tutor.domain(flat("a", "b", "c"))
    await tutor("learning_negotiation", learner_concept="c")
    await tutor.answer("c", False)
    if agreed_since:
        await tutor("learning_negotiation", learner_concept=agreed_since)
    await tutor("undo_answer")
    activity = await tutor.activity()
    assert (activity["concept"], activity["rationale"]) == (expected, "The learner chose it.")
