"""Moving in from Tutor MCP v0.3."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support import data
from tests.support.clock import at
from tests.support.tutor import ANA
from tutor_actors.storage.tutor_mcp import parse_time


@pytest.mark.parametrize(
    "text",
    [
        "2026-07-01 10:00:00",
        "2026-07-01 10:00:00.000000001 +0000 UTC",
        "2026-07-01 12:00:00 +0200 CEST m=+0.0012",
        "2026-07-01 15:45:00 +0545 +0545",
        "2026-07-01 03:00:00 -0700 PDT",
        "2026-07-01T10:00:00Z",
    ],
)
def test_times_as_go_writes_them(text):
    assert parse_time(text) == at("2026-07-01T10:00:00Z")


@pytest.mark.parametrize("text", [None, "", "0001-01-01 00:00:00 +0000 UTC", "2026-13-45 99:00:00"])
def test_no_time(text):
    assert parse_time(text) is None


@pytest.fixture
def old_database(tmp_path):
    """From before answers had a domain_id, and before most tables."""
    graph = {"concepts": ["x", "y", "z"], "prerequisites": {"x": ["z"], "y": ["x"], "z": ["y", "gone"]}}
    when = "2027-02-27 12:00:00.5 +0200 EET"
    with closing(sqlite3.connect(tmp_path / "old.db")) as db, db:
        db.executescript(
            """
            CREATE TABLE learners (id, email, password_hash, webhook_url, created_at);
            CREATE TABLE domains (id, learner_id, name, graph_json, created_at);
            CREATE TABLE interactions (learner_id, concept, activity_type, success, created_at);
            CREATE TABLE concept_states (learner_id, concept, p_mastery, stability, difficulty, last_review, next_review);
            """
        )
        db.execute("INSERT INTO learners VALUES ('l', ' Ana@Example.org', '', 'https://example.org/hook', ?)", (when,))
        db.execute("INSERT INTO learners VALUES ('m', 'broken@example.org', '', '', ?)", (when,))
        db.executemany(
            "INSERT INTO domains VALUES (?, ?, 'Old', ?, ?)",
            [("d", "l", json.dumps(graph), when), ("e", "m", "{", when)],
        )
        answers = [("y", "PRACTICE"), ("y", "PRACTICE"), ("y", "REST"), ("deleted", "PRACTICE")]
        db.executemany("INSERT INTO interactions VALUES ('l', ?, ?, 1, ?)", [(*answer, when) for answer in answers])
        db.execute("INSERT INTO concept_states VALUES ('l', 'y', 0.9, 3, 5, ?, '2027-03-05 00:00:00')", (when,))
    return tmp_path / "old.db"


async def test_an_old_and_untidy_database(cli, tutor, old_database):
    assert "1 imported, 1 left out" in await cli("import", old_database, status=1)
    rows = await tutor.rows()
    assert {name: row["status"] for name, row in rows.items()} == {"x": "locked", "y": "done", "z": "current"}
    assert (rows["y"]["mastery"], rows["y"]["attempts"], rows["y"]["next_review"]) == (0.9, 2, "2027-03-05T00:00:00Z")
    (enrolment,) = (await tutor.state()).enrolments.values()
    assert round(enrolment.ability.belief.mean, 4) == 0.2451  # as in the worked example, after two right answers
    assert '"deleted"' in await cli("export", ANA, "--csv")


@pytest.mark.data
async def test_the_sample(cli, site):
    sample, here = data.FOLDER / "tutor-mcp-v0.3.db", {"DB_PATH": site.tutor.path}
    before = sample.read_bytes()
    report = await cli("import", sample, **here)
    events = await site.tutor.events()
    assert 'cut a cycle, so "sums" no longer requires "powers"' in report and "[3/3]" in report
    assert "3 already here" in await cli("import", sample, **here)
    assert (await site.tutor.events(), sample.read_bytes()) == (events, before)
    for expected in data.read_json("tutor-mcp-v0.3.json")["learners"]:
        email = expected["email"]
        await site.sign_in(email, expected["password"])
        assert (await site.get("/")).status_code == 200
        domains = (await site.tutor("get_dashboard_state", learner=email, include_archived=True))["domains"]
        rows = [row for domain in domains for row in domain["concepts"]]
        assert {
            domain["name"]: {
                "archived": domain["archived"],
                "mastery": {row["concept"]: row["mastery"] for row in domain["concepts"]},
            }
            for domain in domains
        } == expected["domains"]
        assert all((row["status"] == "done") == (row["mastery"] >= 0.85) for row in rows)
        assert len((await site.get("/export.csv")).text.splitlines()) - 1 == expected["answers"]
        activity = await site.tutor.activity(learner=email)
        assert (await site.tutor.answer(activity["concept"], learner=email))["updated"]
    ana = await site.tutor("get_dashboard_state")
    assert (ana["calibration_bias"], ana["affect_last_n"][0]["AutonomyScore"]) == (0.25, 0.6375)
    assert (await site.tutor("transfer_challenge", concept_id="basics"))["tested_contexts"] == ["interview (80%)"]
    assert (await site.tutor("get_learner_context"))["last_intention"]["trigger"] == "after breakfast"
    assert (await cli("check", **here)).startswith("OK")
