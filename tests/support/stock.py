"""Courses with stocked questions, and a learner who can answer them."""

import csv
import io
import re

from tests.support.courses import read
from tests.support.tutor import ANA
from tutor_actors.actions.courses.installing import Order, install
from tutor_actors.exchange.audit import audit
from tutor_actors.exchange.exporting import answers_csv

PRODUCT = {"question": "What is {a} × {b}?", "check": "number", "key": "a*b", "variables": {"a": "12..40", "b": "3..9"}}
WHY = {"question": "Why does it work?", "check": "rubric", "rubric": ["SEALED repeated adding"]}


def product(question):
    first, second = map(int, re.findall(r"\d+", question))
    return str(first * second)


def deck(cards):
    return "".join(f"word {n},SEALED{n}\n" for n in range(cards))


def meaning(question):
    return question.replace("word ", "SEALED")


async def act(tutor, decide):
    account = await tutor.engine.accounts.require(ANA)
    return await tutor.engine.supervisor.ask(account.id, decide)


async def give(tutor, suffix, content, **options):
    await tutor("start")
    syllabus = read(suffix, content, **options).syllabus
    await act(tutor, lambda ctx: install(ctx, syllabus, Order(owner="operator", guided=True, update=True, keep=False)))


async def stock(tutor, element, *questions):
    return await tutor("add_questions", questions=[{"element": element} | each for each in questions])


async def answer_rows(tutor):
    account = await tutor.engine.accounts.require(ANA)
    text = b"".join([part async for part in answers_csv(tutor.engine.library, account)]).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


async def check_memory_is_the_journal(tutor):
    """Stopping writes a snapshot of memory, which the audit compares with a replay."""
    step = await tutor("next_step")
    await tutor.restart()
    assert (await audit(tutor.engine.library, await tutor.engine.accounts.require(ANA)))[1] == ""
    assert await tutor("next_step") == step
