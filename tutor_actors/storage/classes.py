"""Teachers, their classes, and who is in each."""

import secrets
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tutor_actors.storage.accounts import new_id
from tutor_actors.storage.store import Statement, Store

MAX_CLASSES, MAX_MEMBERS = 50, 500  # of one teacher, and in one class
CODE_LETTERS, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 8
# One who is `invited` is not in the class yet. One who was `added` is, and has yet to be told what the teacher sees.
State = Literal["invited", "added", "joined"]

_CLASS = "SELECT c.id, c.teacher, t.email, c.name, c.code"
_TAUGHT = "classes c JOIN teachers ON teachers.learner = c.teacher JOIN learners t ON t.id = c.teacher"
_MEMBER = (
    "SELECT m.learner, l.email, m.name, m.state, m.since, EXISTS (SELECT 1 FROM wards w JOIN classes c ON c.id = $1"
    " WHERE w.learner = m.learner AND w.teacher = c.teacher AND w.learner NOT IN (SELECT learner FROM teachers))"
    " FROM members m JOIN learners l ON l.id = m.learner WHERE m.class = $1"
)
_HAS_ROOM = f"(SELECT count(*) FROM members WHERE class = $1 AND learner != $2) < {MAX_MEMBERS}"


class Class(NamedTuple):
    id: str
    teacher: str
    teacher_email: str
    name: str
    code: str | None  # None: nobody can join by a link


class Member(NamedTuple):
    id: str
    login: str
    name: str
    state: State
    since: float
    is_ward: bool  # the class's teacher made the account, and may change how it signs in


class Membership(NamedTuple):
    group: Class
    name: str
    state: State


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Classes:
    """A class whose teacher is no longer marked as one is kept, and cannot be found."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def set_teacher(self, learner: str, *, teaches: bool) -> None:
        on = "INSERT INTO teachers VALUES ($1, 0) ON CONFLICT DO NOTHING"
        await self._store.execute(on if teaches else "DELETE FROM teachers WHERE learner = $1", learner)

    async def teachers(self) -> set[str]:
        return {learner for (learner,) in await self._store.query("SELECT learner FROM teachers")}

    async def is_teacher(self, learner: str) -> bool:
        return bool(await self._store.query("SELECT 1 FROM teachers WHERE learner = $1", learner))

    async def claim_digests(self, now: float, *, until: float, horizon: float) -> list[str]:
        """The teachers whose daily line is due. One that is not then put off is due again at `until`."""
        due = "digest_at <= $1 OR digest_at > $2"
        if not await self._store.query(f"SELECT 1 FROM teachers WHERE {due} LIMIT 1", now, horizon):
            return []
        sql = f"UPDATE teachers SET digest_at = $3 WHERE {due} RETURNING learner"
        return [learner for (learner,) in await self._store.execute(sql, now, horizon, until)]

    async def put_off_digest(self, teacher: str, until: float) -> None:
        await self._store.execute("UPDATE teachers SET digest_at = $2 WHERE learner = $1", teacher, until)

    async def _where(self, condition: str, *values: str) -> list[Class]:
        rows = await self._store.query(f"{_CLASS} FROM {_TAUGHT} WHERE {condition} ORDER BY c.name, c.id", *values)
        return [Class(*row) for row in rows]

    async def all(self) -> list[Class]:
        return await self._where("true")

    async def taught_by(self, teacher: str) -> list[Class]:
        return await self._where("c.teacher = $1", teacher)

    async def by_code(self, code: str) -> Class | None:
        return next(iter(await self._where("c.code = $1 AND t.disabled = 0", code)), None)

    async def create(self, teacher: str, name: str) -> str | None:
        """Its id, or `None` if the teacher has too many."""
        rows = await self._store.execute(
            "INSERT INTO classes (teacher, id, name, code) SELECT $1, $2, $3, $4"
            f" WHERE (SELECT count(*) FROM classes WHERE teacher = $1) < {MAX_CLASSES} RETURNING id",
            *(teacher, new_id(), name, new_code()),
        )
        return rows[0][0] if rows else None

    async def change(self, group: Class) -> None:
        await self._store.execute("UPDATE classes SET name = $2, code = $3 WHERE id = $1", group.id, *group[3:])

    async def delete(self, group: str) -> None:
        await self._store.announce(("DELETE FROM classes WHERE id = $1", (group,)))

    async def members(self, group: str) -> list[Member]:
        return [Member._make((*row[:-1], bool(row[-1]))) for row in await self._store.query(_MEMBER, group)]

    async def memberships(self, learner: str) -> list[Membership]:
        sql = f"{_CLASS}, m.name, m.state FROM {_TAUGHT} JOIN members m ON m.class = c.id WHERE m.learner = $1"
        rows = await self._store.query(f"{sql} ORDER BY c.name, c.id", learner)
        return [Membership(Class(*row[:-2]), row[-2], row[-1]) for row in rows]

    async def wards(self, teacher: str) -> set[str]:
        rows = await self._store.query("SELECT learner FROM wards WHERE teacher = $1", teacher)
        return {learner for (learner,) in rows}

    @staticmethod
    def _admitting(group: str, learner: str, name: str, state: State, now: float) -> Statement:
        """The name that a class knows someone by is the teacher's to change, and a member is never invited again."""
        return (
            "INSERT INTO members (class, learner, name, state, since) SELECT $1, $2, $3, $4, $5"
            f" WHERE {_HAS_ROOM} AND $2 IN (SELECT id FROM learners) ON CONFLICT (class, learner) DO UPDATE"
            " SET state = CASE excluded.state WHEN 'joined' THEN 'joined' ELSE members.state END RETURNING learner",
            (group, learner, name, state, now),
        )

    async def admit(self, group: str, learner: str, name: str, state: State, now: float) -> bool:
        """False if the class is full."""
        return bool((await self._store.announce(self._admitting(group, learner, name, state, now)))[0])

    async def make_ward(self, group: Class, login: str, password_hash: str, name: str, now: float) -> str | None:
        """A new account, in the class. `None` if the login is taken or the class is full."""
        learner = new_id()
        statements: Sequence[Statement] = [
            (
                "INSERT INTO learners (id, email, created_at, password_hash) SELECT $2, $3, $4, $5"
                f" WHERE {_HAS_ROOM} ON CONFLICT DO NOTHING RETURNING id",
                (group.id, learner, login, now, password_hash),
            ),
            (
                "INSERT INTO wards (learner, teacher) SELECT id, $2 FROM learners WHERE id = $1",
                (learner, group.teacher),
            ),
            self._admitting(group.id, learner, name, "added", now),
        ]
        return learner if (await self._store.transact(statements))[0] else None

    async def rename_member(self, group: str, learner: str, name: str) -> None:
        sql = "UPDATE members SET name = $3 WHERE class = $1 AND learner = $2"
        await self._store.execute(sql, group, learner, name)

    async def remove(self, group: str, learner: str) -> None:
        await self._store.announce(("DELETE FROM members WHERE class = $1 AND learner = $2", (group, learner)))
