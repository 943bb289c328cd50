"""Keeping each learner's record in step with their classes.

A change is stored with the class first, and then given to each learner. So whatever a crash or a race leaves out is
made up by `catch_up`, which runs when the learner or their teacher next opens a page.
"""

import asyncio
import logging
from collections.abc import Iterable
from functools import partial

from tutor_actors.actions import classwork
from tutor_actors.classes.problems import ClassProblem, display_name
from tutor_actors.engine import Engine
from tutor_actors.errors import Refusal, SetAside
from tutor_actors.library import REST_SECONDS
from tutor_actors.model.course import Course
from tutor_actors.model.records import Terms
from tutor_actors.storage.class_courses import ClassCourse, ClassCourses
from tutor_actors.storage.classes import MAX_CLASSES, MAX_MEMBERS, Classes
from tutor_actors.teaching.context import Context

log = logging.getLogger(__name__)


def _terms_held(ctx: Context) -> dict[str, Terms]:
    return {key: each.terms for key, each in classwork.held(ctx).items() if each.terms and not each.terms.ended}


class School:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.classes, self.courses = engine, Classes(engine.store), ClassCourses(engine.store)

    async def content(self, course: ClassCourse, *, draft: bool = False) -> Course:
        version = course.draft_version if draft else course.version
        return await self.engine.library.whole(version, partial(self.courses.body, course.id, version))

    async def catch_up(self, learner: str) -> None:
        """Give the learner what their classes hold now, and end what they hold no longer."""
        ask = partial(self.engine.supervisor.ask, learner)
        held, given = await ask(_terms_held), await self.courses.of_learner(learner)
        if gone := held.keys() - {each.id for each in given}:
            await ask(partial(classwork.end, class_courses=gone))
        for each in given:
            if classwork.is_behind(held.get(each.id), each.edition):
                terms = Terms(each.id, each.edition, each.due_day, bool(each.entered_only))
                handout = classwork.Handout(each.name, each.goal, terms, await self.content(each))
                await ask(partial(classwork.take, handout=handout))

    async def catch_up_all(self, learners: Iterable[str]) -> list[str]:
        """One at a time, so that other calls go on. Returns those who could not be given everything."""
        left_out = []
        for learner in learners:
            try:
                await self.catch_up(learner)
            except (Refusal, SetAside) as error:
                log.warning("Learner %s was not given a class's course: %s", learner, type(error).__name__)
                left_out.append(learner)
            await asyncio.sleep(REST_SECONDS)
        return left_out

    async def hand_out(self, group: str) -> list[str]:
        members = await self.classes.members(group)
        return await self.catch_up_all(each.id for each in members if each.state != "invited")

    async def found(self, teacher: str, name: str) -> str:
        """The new class's id."""
        if not await self.classes.is_teacher(teacher):
            raise ClassProblem("not_a_teacher", status=403)
        if not (group := await self.classes.create(teacher, display_name(name, "name"))):
            raise ClassProblem("too_many_classes", field="name", status=409, limit=MAX_CLASSES)
        return group

    async def join(self, group: str, learner: str, name: str) -> None:
        if not await self.classes.admit(group, learner, name, "joined", self.engine.clock.now()):
            raise ClassProblem("full", status=409, limit=MAX_MEMBERS)
        await self.catch_up_all([learner])

    async def leave(self, group: str, learner: str) -> None:
        await self.classes.remove(group, learner)
        await self.catch_up_all([learner])

    async def erase(self, account: str) -> None:
        """A teacher's classes go with them."""
        rosters = [await self.classes.members(each.id) for each in await self.classes.taught_by(account)]
        await self.engine.accounts.erase(account)
        await self.catch_up_all({each.id for members in rosters for each in members} - {account})

    async def disband(self, group: str) -> None:
        members = await self.classes.members(group)
        await self.classes.delete(group)
        await self.catch_up_all(each.id for each in members)
