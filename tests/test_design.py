"""Rules of the design that the import contracts cannot state."""

import re
from pathlib import Path
from typing import get_args

from msgspec import Struct
from msgspec.structs import fields

from bench.teaching.offline import OfflineTutor
from tests.support.tutor import CHAIN
from tutor_actors.connector import refusals
from tutor_actors.connector.classic.activity import RATIONALES, TASKS
from tutor_actors.model import events, records
from tutor_actors.model.apply import HANDLERS
from tutor_actors.model.progress import Progress, Remembered
from tutor_actors.model.records import ProgressRecord
from tutor_actors.refusals import Code
from tutor_actors.teaching.rules import Rules
from tutor_actors.teaching.scheduling import exercises

PACKAGE = Path(__file__).parents[1] / "tutor_actors"
SQL = re.compile(r"SELECT .* FROM |INSERT INTO |DELETE FROM |UPDATE \w+ SET |PRAGMA ")


def test_all_the_sql_is_in_storage():
    with_sql = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py") if SQL.search(path.read_text())}
    assert with_sql == {"storage"}


def test_every_refusal_reason_and_exercise_has_words_for_the_model():
    assert set(refusals.TEXTS) == set(get_args(Code))
    assert set(RATIONALES) == set(get_args(records.Reason))
    kinds = [each for each in (*vars(exercises).values(), *exercises.NEW_ANGLES) if type(each) is exercises.Exercise]
    assert set(TASKS) == {kind.format for kind in kinds}


def test_every_event_can_be_applied():
    declared = {each for each in vars(events).values() if isinstance(each, type) and issubclass(each, events.Event)}
    assert set(HANDLERS) == declared - {events.Event}


def test_no_number_but_zero_is_a_default_of_the_storage_format():
    shapes = [each for each in (*vars(events).values(), *vars(records).values()) if type(each) is type(Struct)]
    numbers = {value for shape in shapes for value in shape.__struct_defaults__ if type(value) in (int, float)}
    assert numbers == {0}


def test_a_simulation_can_vary_the_rules():
    def answers_to_master(rules):
        tutor = OfflineTutor(rules)
        tutor.call("init_domain", name="Subject", **CHAIN)
        return next(n for n in range(1, 20) if tutor.call("record_interaction", concept="a", success=True)["mastered"])

    assert answers_to_master(Rules(guess=0.6)) > answers_to_master(Rules())


def test_progress_has_the_fields_of_its_stored_parts_in_their_order():
    parts = [*(each.type for each in fields(ProgressRecord)), Remembered]
    assert Progress.__struct_fields__ == tuple(name for part in parts for name in part.__struct_fields__)
