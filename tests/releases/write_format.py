"""Write `tests/fixtures/format-N.db` for the present format, and beside it what that database shows.

    python -m tests.releases.write_format

It imports the fixture of format 1, which holds every kind of event of that format, and then adds the later kinds.
"""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases.commands import command
from tests.releases.files import ROOT
from tests.support.classes import TEACHER, gradebooks, key_of, sealed_course
from tests.support.clock import DAY, FakeClock
from tests.support.courses import read
from tests.support.stock import WHY, act, deck, give, stock
from tests.support.tutor import Tutor, flat
from tutor_actors.actions import classwork, disputes, practice
from tutor_actors.classes import coursework, enrolling, roster
from tutor_actors.classes.school import School
from tutor_actors.model.calendar import iso_day, learner_day
from tutor_actors.storage.migrations import FORMAT

FIXTURES = ROOT / "tests" / "fixtures"
SHOWN = ("mastery", "status", "attempts", "next_review")


async def _add_later_events(tutor):
    await tutor.domain(flat("kept", "new"), name="Held activity")
    await tutor.master("kept")
    tutor.clock.advance(DAY / 2)
    await tutor.answer("new", False)
    tutor.clock.advance(30 * DAY)
    await tutor("get_next_activity")
    await tutor.restart()


async def _add_stock_events(tutor):
    await give(tutor, ".csv", deck(2), name="Assigned deck")
    posed = await act(tutor, practice.next_question)
    await act(tutor, partial(practice.answer, drill_id=posed.drill_id, text="entered"))
    await act(tutor, partial(disputes.dispute, drill_id=posed.drill_id, reason="It is right"))

    await tutor.topic(name="Exam", exam_date=iso_day(learner_day(tutor.clock.now(), "UTC") + 60))
    drill = await tutor.drill("sums")
    await tutor("grade", drill_id=drill["drill_id"], answer="correct")
    await tutor("grade", drill_id=drill["drill_id"], answer="correct", overrule="It means the same")
    await stock(tutor, "sums", WHY)
    await tutor("grade", drill_id=(await tutor("drill", element="sums"))["drill_id"], answer="Because")
    await tutor.master_by_drills("sums")
    tutor.clock.advance(20 * DAY)
    await tutor(
        "grade",
        drill_id=(await tutor.drill("products", check="text", key="right", uses=["sums"]))["drill_id"],
        answer="right",
    )


async def _add_a_class(tutor):
    school, teacher = School(tutor.engine), await tutor.engine.accounts.ensure(TEACHER, tutor.clock.now())
    await school.classes.set_teacher(teacher.id, teaches=True)
    group = await school.found(teacher.id, "Year 5")
    await enrolling.enrol(school, *await school.classes.taught_by(teacher.id), roster.read("Cy"))
    course = await coursework.save_draft(school, group, read(".csv", sealed_course()).syllabus)
    await coursework.assign(school, course, coursework.Choices(learner_day(tutor.clock.now(), "UTC") + 30, True))
    ask = partial(tutor.engine.supervisor.ask, (await tutor.engine.accounts.require("cy")).id)
    for is_right in (True, False):
        posed = await ask(practice.next_question)
        await ask(partial(practice.answer, drill_id=posed.drill_id, text=key_of(posed.question) if is_right else "no"))
    await ask(partial(disputes.dispute, drill_id=posed.drill_id))
    await ask(partial(classwork.uphold_key, class_course=course.id, drill_id=posed.drill_id))
    await ask(partial(classwork.reset, class_course=course.id, concept_id=1))
    await ask(partial(classwork.unlock, class_course=course.id, concept_id=2))
    await coursework.save_draft(school, group, read(".csv", sealed_course(questions=2)).syllabus)


async def write(folder):
    clock, path = FakeClock(), folder / "tutor.db"
    clock.time = json.loads((FIXTURES / "format-1.json").read_bytes())["now"]
    await command("import", shutil.copy(FIXTURES / "format-1.db", folder), at=clock.now(), db_path=path)
    async with Tutor(path, clock) as tutor:
        await _add_later_events(tutor)
        await _add_stock_events(tutor)
        await _add_a_class(tutor)
        await tutor.topic(name="Open drill")
        expected = {"now": clock.now(), "open_drill": (await tutor.drill("sums"))["drill_id"], "concepts": {}}
        expected["gradebooks"] = await gradebooks(tutor)
        for domain in (await tutor("get_dashboard_state"))["domains"]:
            rows = await tutor.rows(domain_id=domain["domain_id"])
            expected["concepts"][domain["domain_id"]] = {n: {key: row[key] for key in SHOWN} for n, row in rows.items()}
    with closing(sqlite3.connect(path)) as db:
        db.execute("VACUUM")
    shutil.copyfile(path, FIXTURES / f"format-{FORMAT}.db")
    (FIXTURES / f"format-{FORMAT}.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(write(Path(scratch)))
