"""The tool list, and what a client written for Tutor MCP v0.3 relies on."""

import json

import pytest

from tests.support import data
from tests.support.clock import DAY
from tutor_actors.connector import prompts

JSON_TYPES = {"string": (str,), "number": (int, float), "boolean": (bool,), "null": (type(None), list)}


def misfits(shape, value, where):
    if isinstance(shape, dict):
        for key, inner in shape.items():
            yield from misfits(inner, value[key], f"{where}.{key}") if key in value else [f"{where}.{key} is missing"]
    elif isinstance(shape, list):
        if not isinstance(value, list) or (shape and not value):
            yield f"{where} is not a list with something in it"
        elif shape and all(found := [list(misfits(shape[0], item, f"{where}[]")) for item in value]):
            yield from found[0]
    elif type(value) not in JSON_TYPES[shape or "null"]:
        yield f"{where} is {value!r}, not {shape}"


async def tour(tutor):
    """Calls every v0.3 tool as v0.3's prompt would. Yields a label and the result."""
    results = {}

    async def call(label, **arguments):
        events, name = await tutor.events(), label.partition(" ")[0]
        results[label] = await tutor(name, **arguments)
        if tutor.tools[name].listing()["annotations"]["readOnlyHint"]:
            assert await tutor.events() == events
        assert results[label]["next"]["tool"] in tutor.tools
        return results[label]

    async def answer(concept, success, **more):
        required = {"activity_type": "PRACTICE", "response_time_seconds": 20.5, "confidence": 0.7, "notes": ""}
        await call("record_interaction", concept=concept, success=success, **required, **more)

    await call("get_next_activity (no domain)")
    await call(
        "update_learner_profile", device="laptop", language="en", objective="ship", calibration_bias=0, autonomy_score=0
    )
    graph = {"concepts": ["types", "slices", "maps"], "prerequisites": {"slices": ["types"], "maps": ["types"]}}
    key = (await call("init_domain", name="Go", **graph, personal_goal="ship", value_framings={"financial": "pay"}))[
        "domain_id"
    ]
    await call("add_concepts", domain_id="", concepts=["channels"], prerequisites={"channels": ["maps"]})
    await call("set_goal_relevance", relevance={"types": 1, "slices": 2, "maps": 0.5})
    await call("get_goal_relevance", domain_id=key)
    await call("record_affect (start)", session_id="s", energy=3, confidence=3)
    await call("check_mastery (not ready)", concept="types")
    await call("feynman_challenge (not eligible)", concept_id="types")
    await call("transfer_challenge (not eligible)", concept_id="types", context_type="")
    prediction = (await call("calibration_check", concept_id="types", predicted_mastery=4))["prediction_id"]
    await call("record_calibration_result", prediction_id=prediction, actual_score=1)
    for _ in range(3):
        await answer("types", True, calibration_id=prediction, error_type="", self_initiated=True, hints_requested=0)
    await answer("slices", False, error_type="LOGIC_ERROR", misconception_type="copies", misconception_detail="d")
    for label in (
        "get_next_activity",
        "get_learner_context",
        "get_pending_alerts",
        "get_dashboard_state",
        "get_olm_snapshot",
        "get_availability_model",
        "get_autonomy_metrics",
        "get_metacognitive_mirror",
        "get_misconceptions",
    ):
        await call(label)
    await call("check_mastery (ready)", concept="types")
    await call("feynman_challenge (eligible)", concept_id="types")
    await call("record_transfer_result", concept_id="types", context_type="interview", score=0.8, session_id="s")
    await call("transfer_challenge (eligible)", concept_id="types", context_type="teaching")
    await call("learning_negotiation", session_id="s", learner_concept="channels", learner_rationale="fun")
    await call("record_affect (end)", session_id="s", satisfaction=3, perceived_difficulty=3, next_session_intent=2)
    await call("get_olm_snapshot (global)", scope="global")
    await call(
        "record_session_close", implementation_intention={"trigger": "at 8", "action": "study", "scheduled_for": ""}
    )
    await call(
        "queue_webhook_message", kind="reminder", scheduled_for="2027-03-02T09:00:00+01:00", content="Hi", expires_at=""
    )
    await call("archive_domain", domain_id=key)
    await call("unarchive_domain", domain_id=key)
    await call("delete_domain", domain_id=key, confirm=True)
    return results


@pytest.mark.data
async def test_every_v03_argument_and_result_key_is_there_with_its_type(tutor):
    shapes, results = data.read_json("tutor-mcp-v0.3-shapes.json"), await tour(tutor)
    assert (len(shapes["arguments"]), len(shapes["results"])) == (28, 34)
    for name, arguments in shapes["arguments"].items():
        properties = tutor.tools[name].schema["properties"]
        assert {key: properties[key]["type"] for key in arguments} == arguments
        assert "domain_id" in properties
    assert [
        problem for label, shape in shapes["results"].items() for problem in misfits(shape, results[label], label)
    ] == []


@pytest.mark.parametrize("settings", [{}, {"toolset": "classic"}], ids=["by default", "classic"])
async def test_a_v03_session_runs(tutor, settings):
    await tutor.restart(**settings)
    results = await tour(tutor)
    assert len({label.partition(" ")[0] for label in results}) == 28
    context = results["get_learner_context"]
    assert (context["objective"], context["interactions_today"]) == ("ship", 4)
    assert [row["concept"] for row in context["available_concepts"]] == ["slices", "maps"]
    assert (results["set_goal_relevance"]["concepts_clamped"], results["set_goal_relevance"]["uncovered_concepts"]) == (
        1,
        ["channels"],
    )
    assert results["update_learner_profile"]["fields_changed"] == 5
    assert results["queue_webhook_message"]["scheduled_for"] == "2027-03-02T08:00:00Z"
    recap = results["record_session_close"]["recap_brief"]
    assert (recap["wins"], recap["interesting_struggles"], recap["prompt_for_implementation_intent"]) == (
        ["types"],
        [],
        False,
    )
    tutor.clock.advance(DAY)
    later = await tutor("get_learner_context")
    assert (later["interactions_today"], later["day_number"], later["last_intention"]["action"]) == (0, 2, "study")


def walk(schema):
    yield schema
    for inner in (*schema.get("properties", {}).values(), schema.get("items"), schema.get("additionalProperties")):
        if inner:
            yield from walk(inner)


@pytest.mark.parametrize(
    ("toolset", "count", "kilobytes"), [("auto", 16, 15), ("guided", 16, 15), ("classic", 32, 20), ("all", 43, 30)]
)
async def test_schemas_are_inlined_singly_typed_annotated_and_small(tutor, toolset, count, kilobytes):
    await tutor.restart(toolset=toolset)
    listed = tutor.runtime.list_tools()
    assert len(listed) == count and len(json.dumps(listed, separators=(",", ":"))) < kilobytes * 1_000
    for tool in listed:
        assert tool["description"] and tool["description"].isascii()
        assert set(tool["annotations"]) == {"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
        for node in walk(tool["inputSchema"]):
            assert not {"$ref", "anyOf", "oneOf", "allOf"} & set(node)
            assert {"array": "items", "object": "properties"}.get(node["type"], "type") in node


async def test_tools_that_say_they_are_idempotent_are(tutor):
    key = await tutor.domain()
    await tutor.answer("a")
    calls = {
        "get_next_activity": {},
        "set_goal_relevance": {"relevance": {"a": 1}},
        "record_affect": {"session_id": "s", "energy": 2},
        "learning_negotiation": {"learner_concept": "a"},
        "update_learner_profile": {"language": "fr"},
        "record_session_close": {"implementation_intention": {"trigger": "t", "action": "a"}},
        "queue_webhook_message": {"kind": "reminder", "scheduled_for": "2027-04-01T00:00:00Z", "content": "x"},
        "archive_domain": {"domain_id": key},
        "unarchive_domain": {"domain_id": key},
        "start": {"topic": "New"},
        "research": {"notes": "n", "sources": [{"title": "t"}]},
        "placement": {"domain_id": key},
        "next_step": {"energy": 2},
        "finish": {"satisfaction": 3, "reminder": "x", "remind_at": "2027-04-01T00:00:00Z"},
    }
    claimed = {name for name, tool in tutor.tools.items() if tool.effect == "sets"}
    assert claimed - set(calls) == {"grade", "add_questions", "record_calibration_result"}  # tested on their own
    for name, arguments in calls.items():
        await tutor(name, **arguments)
        events = await tutor.events()
        await tutor(name, **arguments)
        assert await tutor.events() == events, name


@pytest.mark.parametrize(
    ("flag", "heading"),
    [
        ("goal", "Goal relevance"),
        ("action", "Activity types"),
        ("concept", "Choice of concept"),
        ("gate", "The gate\n"),
    ],
)
@pytest.mark.parametrize(("classic", "names"), [(True, "record_interaction(concept, success)"), (False, "Call drill")])
async def test_a_flag_drops_its_appendix(tutor, flag, heading, classic, names):
    def text():
        return prompts.prompts(tutor.engine.settings, classic=classic)["tutor_mcp"][1]

    assert heading in text() and names in text()
    await tutor.restart(**{f"regulation_{flag}": "off"})
    assert heading not in text()


async def test_the_goal_flag_hides_its_tools(tutor):
    await tutor.restart(regulation_goal="off")
    assert "next_action" not in await tutor("init_domain", name="n", concepts=["a"])
    assert "Unknown tool" in await tutor.refused("get_goal_relevance")
