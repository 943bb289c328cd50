"""A key that is provably wrong, through the tools."""

import asyncio
import threading
from functools import cache

import pytest

from tests.support.tutor import BEN
from tutor_actors import Refusal
from tutor_actors.marking import loading


@pytest.mark.parametrize(
    ("question", "check", "wrong", "right"),
    [
        ("Expand (x+3)^2", "math", "x^2+9", "x^2 + 6x + 9"),
        ("What is 17 × 23?", "number", "381", "391"),
        ("Solve 2x+3=11", "math", "x=5", "x = 4"),
        ("Combien font 6 × 7 ?", "text", "48", "42"),
    ],
)
async def test_a_drill_is_refused_until_its_key_is_mended(tutor, question, check, wrong, right):
    await tutor.topic()
    terms = {"element": "sums", "question": question, "check": check}
    refusal = await tutor.refused("drill", **terms, key=wrong)
    assert refusal.startswith(f'key: "{wrong}" is wrong. The server gets {right}. Correct it and call again')
    drill = await tutor("drill", **terms, key=right)
    assert (await tutor("grade", drill_id=drill["drill_id"], answer=right))["correct"]


async def test_a_refusal_names_the_field_and_a_stated_condition_lifts_it(tutor):
    await tutor.topic()
    terms = {"element": "sums", "check": "math", "key": "(x-y)(x+y)", "also": ["(x-y)^2"]}
    refusal = await tutor.refused("drill", question="Factorise x² − y²", **terms)
    assert refusal.startswith('also: "(x-y)^2" is wrong. Trying x = 2, y = 3, the server gets -5 ≠ 1.')
    terms = {"element": "sums", "check": "choice", "key": "10", "options": ["2", "10"]}
    assert "The server gets 2." in await tutor.refused("drill", question="What is 1 + 1?", **terms)
    assert (await tutor("drill", question="In base 2, what is 1 + 1?", **terms))["drill_id"]


async def test_stocked_questions_and_templates_are_checked(tutor):
    await tutor.topic()
    fixed = {"element": "sums", "question": "Résous 3x = 12.", "check": "number"}
    template = fixed | {"question": "Solve {a}x + {b} = 20", "variables": {"a": "2..9", "b": "-5..5"}}
    refusal = await tutor.refused("add_questions", questions=[fixed | {"key": 3}, template | {"key": "(20+b)/a"}])
    assert 'questions.0: key: "3" is wrong. The server gets x = 4.' in refusal
    assert 'questions.1: with a = 2, b = -5, key: "15/2" is wrong. The server gets x = 25/2.' in refusal
    assert (await tutor("add_questions", questions=[fixed | {"key": 4}, template | {"key": "(20-b)/a"}]))["added"] == 2


async def test_others_are_served_while_the_solver_loads_and_a_right_sum_does_not_wait(tutor, monkeypatch):
    began, may_end, load = threading.Event(), threading.Event(), loading.solver

    @cache
    def slowly():
        began.set()
        assert may_end.wait(60)
        return load()

    monkeypatch.setattr(loading, "solver", slowly)
    await tutor.topic()
    await tutor("drill", element="sums", question="What is (2 + 3) × 1.5?", check="number", key=7.5)
    assert not began.is_set()
    waiting = asyncio.create_task(tutor("drill", element="sums", question="2 + 2 = ?", check="number", key=5))
    await asyncio.to_thread(began.wait, 60)
    await tutor("start", BEN, topic="French")
    assert not waiting.done()
    may_end.set()
    with pytest.raises(Refusal, match="The server gets 4"):
        await waiting
