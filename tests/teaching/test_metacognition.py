"""Alerts, briefs, mirror patterns, tutor modes and fading, each reached through tool calls alone."""

import pytest

from tests.support.clock import DAY, HOUR
from tests.support.tutor import flat
from tutor_actors.teaching.reflection import fade


async def sessions(tutor, count, *, check_out=None, **answer):
    for _ in range(count):
        tutor.clock.advance(3 * HOUR)
        await tutor.answer("a", **answer)
        if check_out:
            await tutor("record_affect", session_id=str(tutor.clock.now()), **check_out)


async def brief(tutor):
    return (await tutor("get_next_activity"))["motivation_brief"]


async def pattern(tutor):
    mirror = (await tutor("get_metacognitive_mirror"))["mirror"]
    assert mirror == (await tutor("get_next_activity"))["metacognitive_mirror"]
    return mirror and mirror["pattern"]


FINE = {"satisfaction": 3, "perceived_difficulty": 3}


async def test_forgetting_warns_and_turns_critical_when_it_said(tutor, clock):
    await tutor.domain(flat("a"))
    await tutor.master("a")
    clock.advance(20 * DAY)
    warning = (await tutor.alerts())["FORGETTING", "a"]
    assert warning["urgency"] == "warning" and 0.65 < warning["retention"] < 0.75
    assert (await tutor("get_olm_snapshot"))["fragile"] == 1
    clock.advance(warning["hours_until_critical"] * HOUR - 1)
    assert not (await tutor("get_pending_alerts"))["has_critical"]
    clock.advance(1)
    assert (await tutor("get_pending_alerts"))["has_critical"]
    assert ("MASTERY_READY", "a") not in await tutor.alerts()
    assert (await tutor("get_next_activity"))["alerts"][0]["urgency"] == "critical"
    assert (await tutor("get_dashboard_state"))["domains"][0]["retention_alerts"][0]["color"] == "red"


async def test_zpd_drift(tutor):
    await tutor.domain()
    await tutor.answer("a", False, error_type="KNOWLEDGE_GAP")
    assert (await tutor.alerts())["ZPD_DRIFT", "a"]["urgency"] == "info"
    await tutor.answer("a", False, times=2, error_type="KNOWLEDGE_GAP")
    alert = (await tutor.alerts())["ZPD_DRIFT", "a"]
    assert (alert["urgency"], alert["error_rate"]) == ("warning", 0.75) and "KNOWLEDGE_GAP" in alert[
        "recommended_action"
    ]


async def test_transfer_is_blocked_by_two_contexts_at_their_latest_scores(tutor):
    await tutor.domain()
    await tutor.master("a")
    seen = []
    for context, score in [("interview", 0.1), ("interview", 0.2), ("teaching", 0.4), ("interview", 0.8)]:
        await tutor("record_transfer_result", concept_id="a", context_type=context, score=score)
        seen.append(("TRANSFER_BLOCKED", "a") in await tutor.alerts())
    assert seen == [False, False, True, False]
    assert (await tutor("transfer_challenge", concept_id="a"))["tested_contexts"][:2] == [
        "interview (80%)",
        "teaching (40%)",
    ]


async def test_overconfidence_raises_an_alert_the_mirror_and_the_difficulty(tutor):
    await tutor.domain(flat("a"))
    await sessions(tutor, 4, success=False, predicted_mastery=5)
    assert await pattern(tutor) is None
    await sessions(tutor, 1, success=False, predicted_mastery=5)
    assert await pattern(tutor) == "calibration_drift"
    assert "overestimate" in (await tutor.alerts())["CALIBRATION_DIVERGING", ""]["recommended_action"]
    assert (await tutor.activity())["difficulty_target"] == 0.65


async def test_a_prediction_is_scored_once_and_its_id_is_checked(tutor):
    await tutor.domain(flat("a", "b"))
    key = (await tutor("calibration_check", concept_id="a", predicted_mastery=4))["prediction_id"]
    scored = await tutor("record_calibration_result", prediction_id=key, actual_score=0.5)
    assert (scored["delta"], scored["calibration_bias_updated"]) == (0.25, 0.25)
    assert "already scored" in await tutor.refused("record_calibration_result", prediction_id=key, actual_score=1)
    assert "calibration_id" in await tutor.refused("record_interaction", concept="b", success=True, calibration_id=key)
    assert (await tutor.answer("a", calibration_id=key))["updated"]


async def test_falling_autonomy_raises_an_alert_the_mirror_and_the_trend(tutor):
    await tutor.domain(flat("a"))
    await sessions(tutor, 1, check_out=FINE, self_initiated=True)
    await sessions(tutor, 2, check_out=FINE, self_initiated=False)
    await tutor("record_affect", session_id="only an opening", energy=3)
    assert ("DEPENDENCY_INCREASING", "") in await tutor.alerts()
    assert await pattern(tutor) == "dependency_increasing"
    await sessions(tutor, 3, check_out=FINE, self_initiated=False)
    assert (await tutor("get_autonomy_metrics"))["trend"] == "declining"
    assert (await tutor("get_learner_context"))["progress_narrative"]["autonomy_trend"] == "declining"


async def test_hint_overuse(tutor):
    await tutor.domain(flat("a", "b"))
    for _ in range(3):
        await sessions(tutor, 1, times=3)
        await tutor.answer("a", hints_requested=3)
    assert await pattern(tutor) == "hint_overuse"


@pytest.mark.parametrize(("flag", "expected"), [({"self_initiated": False}, "no_initiative"), ({}, None)])
async def test_an_omitted_flag_does_not_mean_nudged(tutor, flag, expected):
    await tutor.domain(flat("a"))
    await sessions(tutor, 3, **flag)
    assert await pattern(tutor) == expected


async def test_only_reviews_that_the_learner_chose_are_proactive(tutor):
    await tutor.domain(flat("a", "b"))
    for _ in range(6):
        await tutor.answer((await tutor.activity())["concept"])
    assert (await tutor("get_autonomy_metrics"))["proactive_review_rate"] == 0
    await tutor("learning_negotiation", learner_concept="b")
    await tutor.answer("b")
    metrics = await tutor("get_autonomy_metrics")
    assert (metrics["proactive_review_rate"], metrics["score"]) == (round(1 / 7, 4), round((3 + 1 / 7) / 4, 4))


@pytest.mark.parametrize(
    ("feeling", "mode", "difficulty", "minutes"),
    [
        ({"confidence": 1, "energy": 1}, "scaffolding", 0.4125, 15),
        ({"energy": 1}, "lighter", 0.385, 9),
        ({"energy": 2}, "normal", 0.55, 15),
    ],
)
async def test_an_opening_check_in_sets_the_mode_for_its_session(tutor, clock, feeling, mode, difficulty, minutes):
    await tutor.domain()
    await tutor.answer("a", False)
    assert (await tutor("record_affect", session_id="s", **feeling)).get("tutor_mode_override", "normal") == mode
    result = await tutor("get_next_activity")
    activity = result["activity"]
    assert (result["tutor_mode"], activity["difficulty_target"], activity["estimated_minutes"]) == (
        mode,
        difficulty,
        minutes,
    )
    clock.advance(3 * HOUR)
    assert (await tutor("get_next_activity"))["tutor_mode"] == "normal"


async def test_two_bad_sessions_lighten_the_next_though_it_has_opened(tutor):
    await tutor.domain()
    await sessions(tutor, 2, check_out={"satisfaction": 1, "perceived_difficulty": 2})
    await tutor("record_affect", session_id="next", energy=4)
    assert ("AFFECT_NEGATIVE", "") in await tutor.alerts()
    assert (await tutor("get_next_activity"))["tutor_mode"] == "lighter"


async def test_check_ins_merge_and_show_the_new_autonomy(tutor):
    await tutor.domain()
    await tutor("record_affect", session_id="s", energy=3, confidence=2)
    await tutor.answer("a")
    closing = await tutor("record_affect", session_id="s", energy=0, satisfaction=4, perceived_difficulty=2)
    state = closing["affect_state"]
    assert (state["ID"], state["Energy"], state["Satisfaction"], state["AutonomyScore"]) == (1, 3, 4, 0.75)
    assert (closing["autonomy_score"], closing["calibration_bias_delta"]) == (0.75, -0.5)


async def test_a_milestone_fires_once_on_each_way_up(tutor):
    await tutor.domain(flat("a"))
    seen = []
    for success in (True, True, True, True, False):
        await tutor.answer("a", success)
        seen.append((await brief(tutor)).get("progress_delta", {}).get("threshold"))
    assert seen == [None, 0.7, 0.85, None, None]


async def test_value_axes_rotate_over_those_that_were_written(tutor):
    await tutor.domain(flat("a"), value_framings={"employment": "jobs", "innovation": "ideas"})
    seen = []
    for _ in range(3):
        seen.append((await brief(tutor))["value_framing"])
        await tutor.answer("a", False)
    assert [framing["statement"] for framing in seen] == ["jobs", "ideas", "jobs"]
    await tutor("edit_graph", value_framings={"innovation": "inventions"})
    assert (await brief(tutor))["value_framing"] == {"axis": "innovation", "statement": "inventions"}


async def test_the_other_briefs_in_their_order(tutor, clock):
    await tutor.domain(flat("a"), personal_goal="read the news")
    for _ in range(2):
        clock.advance(DAY)
        await tutor.answer("a", False, times=2, error_type="LOGIC_ERROR")
    growth = await brief(tutor)
    assert (growth["kind"], growth["failure_context"]["error_type"]) == ("growth_mindset", "LOGIC_ERROR")
    clock.advance(DAY + 1)
    await tutor("record_affect", session_id="s", perceived_difficulty=4)
    assert (await brief(tutor))["kind"] == "plateau_recontext"
    await tutor("record_affect", session_id="s", perceived_difficulty=1)
    assert (await brief(tutor))["affect_context"]["dimension"] == "difficulty"
    clock.advance(DAY + 1)
    await tutor.answer("a", hints_requested=1)
    last = await brief(tutor)
    assert (last["kind"], last["goal_link"], last["interest_phase"]) == (
        "why_this_exercise",
        "read the news",
        "individual",
    )


async def test_interest_phases(tutor, clock):
    await tutor.domain(flat("a"), personal_goal="g")
    seen = [(await brief(tutor))["interest_phase"]]
    for success in (False, False, False, True, True):
        clock.advance(DAY)
        await tutor.answer("a", success, self_initiated=False)
        seen.append((await brief(tutor))["interest_phase"])
    assert seen == ["triggered", "triggered", "triggered", "sustained", "sustained", "individual"]


@pytest.mark.parametrize(
    ("score", "tiers"),
    [(0.29, "LOW LOW MID"), (0.3, "LOW MID HIGH"), (0.69, "LOW MID HIGH"), (0.7, "MID HIGH HIGH")],
)
def test_fade_tiers(score, tiers):
    expected = [getattr(fade, name) for name in tiers.split()]
    assert [fade.tier(score, trend) for trend in ("declining", "stable", "improving")] == expected


async def test_fading_changes_hints_brief_difficulty_and_early_reviews(tutor, clock):
    await tutor.domain(flat("a", "b"))
    await tutor.master("a")
    await tutor.answer("b", times=2)
    plain = await tutor("get_next_activity")
    await tutor.restart(regulation_fade="on")
    faded = await tutor("get_next_activity")
    assert "fade_params" not in plain and faded["fade_params"]["hint_level"] == "none"
    assert "Give no hints" in faded["activity"]["prompt_for_llm"]
    assert (plain["motivation_brief"]["kind"], faded["motivation_brief"]["kind"]) == ("milestone", "")
    assert faded["activity"]["difficulty_target"] > plain["activity"]["difficulty_target"]
    clock.advance(7 * DAY)
    assert (await tutor.activity())["concept"] == "b"
    await tutor.restart(regulation_fade="On", away=2 * DAY)
    assert (await tutor.activity())["concept"] == "a"


async def test_negotiation_is_honoured_and_never_opens_the_gate(tutor):
    await tutor.domain({"concepts": ["a", "b", "z"], "prerequisites": {"b": ["a"]}})
    refused = await tutor("learning_negotiation", session_id="", learner_concept="b")
    assert (refused["accepted"], refused["locked_by"], refused["accepted_plan"]) == (
        False,
        ["a"],
        refused["system_plan"],
    )
    accepted = await tutor("learning_negotiation", session_id="", learner_concept="Z")
    await tutor.restart()
    assert accepted["accepted"] and accepted["accepted_plan"]["activity"] == await tutor.activity()
    assert (await tutor.activity())["concept"] == "z"
    await tutor.answer("z")
    assert (await tutor.activity())["concept"] == "a"


async def test_the_learner_model_reports_real_dates_and_transitions(tutor, clock):
    await tutor.domain(flat("a", "untouched"))
    await tutor.master("a", predicted_mastery=5)
    clock.advance(DAY)
    await tutor.answer("a", predicted_mastery=3)
    model = await tutor("get_olm_snapshot", scope="global")
    assert [point["day"] for point in model["calibration_history"]] == ["2027-03-01"] * 3 + ["2027-03-02"]
    assert {(event["kind"], event.get("concept")) for event in model["recent_events"]} == {
        ("mastery_threshold", "a"),
        ("streak_start", None),
    }
    assert model["streak"] == 2
    clock.advance(8 * DAY)
    await tutor.answer("a")
    narrative = (await tutor("get_learner_context"))["progress_narrative"]
    assert (narrative["milestones_this_week"], narrative["mastery_trajectory"][0]["mastery_was"]) == ([], 0.1)


async def test_availability_follows_the_learners_own_sessions(tutor, clock):
    async def habits():
        model = await tutor("get_availability_model")
        return model["avg_session_duration_minutes"], model["sessions_per_week"]

    await tutor.domain(flat("a"))
    assert await habits() == (30, 3)
    for gaps in ([5, 5], [10, 60, 10]):  # an hour's pause is not study
        clock.advance(DAY)
        await tutor.answer("a")
        for minutes in gaps:
            clock.advance(60 * minutes)
            await tutor.answer("a")
    assert await habits() == (15, 2)
    await tutor("undo_answer")
    assert await habits() == (10, 2)
