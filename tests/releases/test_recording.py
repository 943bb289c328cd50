"""The calls that each release recorded still work, and give results of the same shape."""

import asyncio

import pytest

from tests.releases import recording
from tests.releases.files import read_steps, write_steps
from tests.releases.player import breaks, differences, replay, summary


async def test_the_run_replays_on_sqlite(release, tmp_path):
    reports = await replay(read_steps(release / "run.jsonl.gz"), tmp_path / "tutor.db", faults=breaks)
    assert not reports, summary(reports)


@pytest.mark.postgres
async def test_the_run_replays_on_postgres(release, tmp_path, database_url):
    reports = await replay(read_steps(release / "run.jsonl.gz"), tmp_path / "unused.db", database_url, faults=breaks)
    assert not reports, summary(reports)


async def test_a_replay_names_the_call_that_differs(tmp_path, capsys):
    file = tmp_path / "run.jsonl.gz"
    assert await asyncio.to_thread(recording.main, ["record", str(file), "--seed", "2", "--calls", "60"]) == 0
    assert await asyncio.to_thread(recording.main, ["replay", str(file)]) == 0
    steps = read_steps(file)
    steps[1]["result"]["day_number"] = 9
    write_steps(file, steps)
    assert await asyncio.to_thread(recording.main, ["replay", str(file)]) == 1
    assert "get_learner_context {}\n  result.day_number\n    recorded: 9\n    now:      1\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("recorded", "now", "same"),
    [
        ({"rows": [{"a": 1}]}, {"rows": [{"a": 1, "b": 2}], "c": 3}, True),
        ({"a": None}, {}, False),
        ({"a": True}, {"a": 1}, False),
        ({"a": 0.5}, {"a": 0.5001}, False),
        ({"rows": [1]}, {"rows": [1, 2]}, False),
        ({"rows": [1, 2]}, {"rows": [2, 1]}, False),
        ({"relevance": {"a": 1}}, {"relevance": {"a": 1, "b": 1}}, False),
    ],
)
def test_only_added_keys_are_no_difference(recorded, now, same):
    assert (not list(differences(recorded, now, "result"))) == same


@pytest.mark.parametrize(
    ("outcome", "broken"),
    [
        ({"result": {"rows": [{"p": 1}, {"p": None}], "more": 1}}, False),
        ({"refusal": '"b" is locked until the learner masters "a".'}, False),
        ({"result": {"rows": [{"p": "0.5"}]}}, True),
        ({"result": {"rows": {}}}, True),
        ({"refusal": "concept: this is required."}, True),
        ({"crash": "KeyError()"}, True),
    ],
)
def test_other_teaching_is_no_break(outcome, broken):
    assert bool(list(breaks({"result": {"rows": [{"p": 0.5}]}}, outcome))) == broken
