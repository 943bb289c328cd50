"""Stocked questions in the chat: adding, serving, rounds and disputes."""

import csv
import io
import random

import orjson
import pytest

from tests.support.clock import DAY
from tests.support.stock import (
    PRODUCT,
    WHY,
    answer_rows,
    check_memory_is_the_journal,
    deck,
    give,
    meaning,
    product,
    stock,
)
from tutor_actors import Refusal


def fixed(number, **more):
    return {"question": f"What is {number} × 2?", "check": "number", "key": 2 * number} | more


async def course(tutor):
    return (await tutor.state()).current()


async def test_an_exercise_takes_one_call_and_no_key_comes_before_its_answer(tutor):
    await give(tutor, ".csv", deck(12))
    told = [await tutor(name) for name in ("start", "next_step", "review", "research", "get_dashboard_state")]
    told.append(drill := await tutor("drill", element=told[1]["element"]["name"]))
    answered = set()
    while drill:
        key = meaning(drill["question"])
        assert key in answered or f'{key}"' not in orjson.dumps(told).decode()
        answered.add(key)
        told.append(result := await tutor("grade", drill_id=drill["drill_id"], answer=key, next_count=1))
        assert (result["correct"], result["key"]) == (True, key)
        drill = result["step"].get("open_drill")
    assert result["step"]["done"] and len(answered) == 12
    assert len(await answer_rows(tutor)) == len(told) - 6
    await check_memory_is_the_journal(tutor)


async def test_a_skill_is_mastered_from_stock_and_its_rubric_is_shown_only_for_a_fixed_answer(tutor):
    await tutor.topic()
    await stock(tutor, "sums", PRODUCT | {"explanation": "Add {a}, {b} times."}, WHY)
    first = await tutor("drill", element="sums")
    result = await tutor("grade", drill_id=first["drill_id"], answer=product(first["question"]), next_count=1)
    assert result["explanation"] == "Add {}, {} times.".format(*first["question"][8:-1].split(" × "))
    why = result["step"]["open_drill"]["drill_id"]
    told = [result, await tutor("start"), await tutor("next_step"), await tutor("drill", element="sums")]
    assert "SEALED" not in str(told)
    shown = await tutor("grade", drill_id=why, answer="my words", criteria_met=[True], next_count=1)
    assert shown["rubric"] == WHY["rubric"] and "correct" not in shown
    result = await tutor("grade", drill_id=why, answer="better words", criteria_met=[True], next_count=1)
    last = result["step"]["open_drill"]
    assert (await tutor("grade", drill_id=last["drill_id"], answer=product(last["question"])))["mastered"]
    rows = await answer_rows(tutor)
    assert [row["vouched_by"] for row in rows] == ["relayed", "model", "relayed"]
    assert rows[1]["answer"] == "my words"


async def test_a_call_sent_twice_opens_and_counts_once(tutor):
    await give(tutor, ".csv", deck(3))
    drill = await tutor("drill")
    assert await tutor("drill", element=drill["element"]) == drill | {"duplicate": True}
    reply = {"drill_id": drill["drill_id"], "answer": "no", "next_count": 1}
    first, events = await tutor("grade", **reply), await tutor.events()
    assert (await tutor("grade", **reply))["step"] == first["step"]
    assert await tutor.events() == events


async def test_questions_are_added_all_or_nothing_with_every_fault_named(tutor):
    await tutor.topic()
    good = [{"element": "sums"} | fixed(n) for n in range(100)]
    bad = [good[0], good[1] | {"key": "four"}, good[2] | {"element": "sumz"}, good[3] | {"check": "self"}]
    text = await tutor.refused("add_questions", questions=bad)
    assert [f"questions.{n}:" in text for n in range(4)] == [False, True, True, True]
    assert "100" in await tutor.refused("add_questions", questions=[*good, good[0]])
    assert (await tutor("add_questions", questions=good))["added"] == 100
    events = await tutor.events()
    assert (await tutor("add_questions", questions=good))["added"] == 0
    assert await tutor.events() == events
    await stock(tutor, "sums", *map(fixed, range(100, 200)))
    assert "at most 200" in await tutor.refused("add_questions", questions=[{"element": "sums"} | fixed(200)])


async def test_a_teachers_question_is_neither_replaced_nor_guessed_at_and_additions_are_reported(tutor):
    await give(tutor, ".csv", deck(1))
    card = {"question": "word 0", "check": "text"}
    assert await stock(tutor, "word 0", card | {"key": "guess"}) == await stock(
        tutor, "word 0", card | {"key": "SEALED0"}
    )
    assert (await tutor("grade", drill_id=(await tutor("drill"))["drill_id"], answer="guess"))["key"] == "SEALED0"
    await stock(tutor, "word 0", card | {"question": "Easy?", "key": "yes"})
    assert "Added questions" in (await tutor("start"))["edits"][0]["report"]


async def test_stock_is_behind_the_gate_and_its_lack_is_explained(tutor):
    await tutor.topic()
    await stock(tutor, "products", PRODUCT)
    assert "locked" in await tutor.refused("drill", element="products")
    assert "add_questions" in await tutor.refused("drill", element="sums")
    assert "next_step" in await tutor.refused("drill", count=5)
    assert "question: required" in await tutor.refused("drill", element="sums", check="text", key="k")


async def test_questions_rotate_and_more_are_asked_for_as_they_run_out(tutor):
    await tutor.topic()
    await tutor.master_by_drills("sums")
    await stock(tutor, "sums", *map(fixed, range(1, 7)))
    seen = []
    for _ in range(6):
        seen.append(drill := await tutor("drill", element="sums"))
        await tutor("grade", drill_id=drill["drill_id"], answer=product(drill["question"]))
    assert [each["question"] for each in seen] == [fixed(n)["question"] for n in range(1, 7)]
    assert ["stock_low" in each for each in seen] == [False] * 5 + [True]
    assert "No stocked question" in await tutor.refused("drill", element="sums")
    tutor.clock.advance(DAY)
    kept = await tutor("drill", element="sums")
    assert kept["question"] == "Question 3?"
    await tutor("grade", drill_id=kept["drill_id"], answer="right")
    again = await tutor("drill", element="sums")
    assert again["question"] == seen[0]["question"] and "repeated" not in again


@pytest.mark.parametrize("days", [1, 20])
async def test_one_remembered_question_never_masters_a_skill(tutor, days):
    await tutor.topic()
    await stock(tutor, "sums", fixed(4) | {"rung": "recall"}, fixed(4) | {"question": "Apply 4 × 2"})
    await tutor("grade", drill_id=(await tutor("drill", element="sums"))["drill_id"], answer="8")
    await tutor.drilled("sums")
    await tutor("grade", drill_id=(await tutor("drill", element="sums"))["drill_id"], answer="8", hints=1)
    for _ in range(6):
        tutor.clock.advance(days * DAY)
        drill = await tutor("drill", element="sums")
        assert not (await tutor("grade", drill_id=drill["drill_id"], answer="8"))["mastered"]
    assert drill["repeated"]


async def test_a_template_never_has_the_same_numbers_twice_running(tutor):
    await tutor.topic()
    await stock(tutor, "sums", PRODUCT | {"variables": {"a": [2, 3], "b": 5}})
    asked = []
    for turn in range(12):
        asked.append((drill := await tutor("drill", element="sums"))["question"])
        await tutor("grade", drill_id=drill["drill_id"], answer="0")
        tutor.clock.advance(0 if turn % 3 else DAY)
    assert asked == asked[:2] * 6 and asked[0] != asked[1]


async def test_values_with_no_key_are_passed_over(tutor):
    await tutor.topic()
    await stock(
        tutor, "sums", {"question": "6/({a}-9)?", "check": "number", "key": "6/(a-9)", "variables": {"a": "1..20"}}
    )
    for _ in range(60):
        assert (await tutor("drill", element="sums"))["question"] != "6/(9-9)?"
        tutor.clock.advance(DAY)


async def test_dropping_a_stocked_drill_neither_costs_a_clean_pass_nor_skips_it(tutor):
    await tutor.topic([{"name": "sums"}, {"name": "other"}])
    await stock(tutor, "sums", fixed(1), fixed(2))
    first = await tutor("drill", element="sums")
    await tutor.drilled("other")
    second = await tutor("drill", element="sums")
    assert second["question"] == first["question"] and "replacement" not in second


async def test_a_round_is_asked_and_graded_at_once_and_a_bad_answer_loses_no_other(tutor):
    await give(tutor, ".csv", deck(30))
    asked = (await tutor("drill", count=10))["round"]
    assert len({each["element"] for each in asked}) == 10 and "SEALED" not in str(asked)
    answers = [{"drill_id": each["drill_id"], "answer": meaning(each["question"])} for each in reversed(asked)]
    marked = await tutor("grade", answers=[answers[0] | {"answer": "\u200b"}, *answers[1:]], next_count=10)
    assert "Ask the learner again" in marked["results"][0]["error"]
    assert [row["correct"] for row in marked["results"][1:]] == [True] * 9
    marked = await tutor("grade", answers=answers, next_count=10)
    assert len(marked["step"]["round"]) == len(await answer_rows(tutor)) == 10
    await check_memory_is_the_journal(tutor)


async def test_a_round_of_long_questions_is_cut_to_fit(tutor):
    await tutor.topic([{"name": f"f{n}", "kind": "fact"} for n in range(10)])
    long = {"question": "語" * 4_000, "check": "text", "key": "k", "explanation": "語" * 4_000}
    await tutor("add_questions", questions=[long | {"element": f"f{n}"} for n in range(10)])
    assert len(orjson.dumps(await tutor("drill", count=10))) < 40_000


@pytest.mark.parametrize("place", [0, 9])
async def test_any_mark_of_a_round_can_be_disputed_and_the_teacher_is_asked_to_mend_it(tutor, cli, place):
    await give(tutor, ".csv", deck(10))
    asked = (await tutor("drill", count=10))["round"]
    await tutor("grade", answers=[{"drill_id": each["drill_id"], "answer": "mine"} for each in asked], next_count=10)
    dispute, name = {"drill_id": asked[place]["drill_id"], "dispute": "Mine is right"}, asked[place]["element"]
    result = await tutor("grade", **dispute)
    assert (result["disputed_marks"], result["undone_failures"]) == (1, 1)
    assert await tutor("grade", **dispute) == result | {"duplicate": True}
    enrolment = await course(tutor)
    assert len(enrolment.progress) == 9 and enrolment.course.ids[name] not in enrolment.progress
    assert "No stocked question" in await tutor.refused("drill", element=name)
    assert [row["disputed"] for row in await answer_rows(tutor)] == [str(int(n == place)) for n in range(10)]
    assert f'"{name}" has the key "{meaning(name)}". They answered "mine". Mine is right' in await cli("report")
    await check_memory_is_the_journal(tutor)

    await give(tutor, ".csv", deck(10).replace(meaning(name), "mine"))
    [row] = csv.DictReader(io.StringIO(await cli("report", "--csv")))
    assert (row["disputed_marks"], row["to_mend"]) == ("1", "")
    assert (await tutor("grade", drill_id=(await tutor("drill", element=name))["drill_id"], answer="mine"))["correct"]


async def test_the_tutor_mends_a_disputed_question_of_its_own(tutor):
    await tutor.topic()
    spider = {"question": "How many legs has a spider?", "check": "number"}
    await stock(tutor, "sums", spider | {"key": 9})
    drill_id = (await tutor("drill"))["drill_id"]
    assert "only a graded" in await tutor.refused("grade", drill_id=drill_id, dispute="Show me the key")
    assert "dispute" in (await tutor("grade", drill_id=drill_id, answer="8"))["message"]
    assert (await tutor("grade", drill_id=drill_id, dispute="It is 8"))["next"]["tool"] == "add_questions"
    assert (await tutor("start"))["to_mend"][0]["key"] == "9"
    assert (await stock(tutor, "sums", spider | {"key": 8}))["replaced"] == 1
    assert "to_mend" not in await tutor("start")


async def test_report_counts_the_concepts_that_a_learner_is_stuck_on(tutor, cli):
    await tutor.topic()
    await tutor.drilled("sums", success=False, times=3)
    assert next(csv.DictReader(io.StringIO(await cli("report", "--csv"))))["stuck"] == "1"


async def test_placement_on_a_deck_goes_through_its_cards_and_takes_stock(tutor):
    await give(tutor, ".csv", deck(2_000))
    for card in ("word 0", "word 1"):
        probe = await tutor("placement")
        assert probe["element"]["name"] == card and "stocked" in probe["next"]["why"]
        drill_id = (await tutor("drill", element=card))["drill_id"]
        assert "open_drill" not in (await tutor("grade", drill_id=drill_id, answer="no", next_count=1))["step"]
    await tutor("grade", drill_id=drill_id, dispute="It is no")
    assert (await tutor("placement"))["element"]["name"] == "word 1"


@pytest.mark.parametrize("seed", range(4))
async def test_any_order_of_calls_leaves_memory_as_the_journal_gives_it(tutor, seed):
    chance, names, ids = random.Random(seed), [f"e{n}" for n in range(6)], ["none"]
    await tutor.topic(
        [
            {"name": name, "kind": "fact" if n % 2 else "skill", "requires": names[n // 4 - 1 : n // 4]}
            for n, name in enumerate(names)
        ]
    )

    def reply(drill_id):
        return {"drill_id": drill_id, "answer": chance.choice("kkkx"), "criteria_met": [chance.random() < 0.8]}

    for step in range(250):
        name, count = chance.choice(names), chance.randrange(4)
        waiting = [each.id for each in (await course(tutor)).drills.open]
        ids += waiting
        question = {"element": name, "question": f"Q{chance.randrange(9)}", "check": "text", "key": "k"}
        tool, arguments = chance.choice(
            [
                ("add_questions", {"questions": [question | chance.choice([{}, WHY, {"key": "x"}])]}),
                ("drill", chance.choice([{"element": name}, question])),
                ("drill", {"count": count + 1}),
                ("grade", reply(chance.choice(waiting or ids)) | {"next_count": count}),
                ("grade", {"answers": list(map(reply, waiting)), "next_count": count}),
                ("grade", {"drill_id": chance.choice(ids[-8:]), "dispute": "wrong"}),
                ("grade", reply(chance.choice(ids[-3:])) | {"overrule": "same"}),
                chance.choice([("undo_answer", {}), ("placement", {}), ("next_step", {})]),
                ("edit_graph", {"remove": [name]}) if step % 40 == 39 else ("start", {}),
            ]
        )
        tutor.clock.advance(chance.choice([0, 5, 5, 5, 5, 5, 5, 5, DAY]))
        try:
            await tutor(tool, **arguments)
        except Refusal as refusal:
            assert "inside the server" not in str(refusal)
    assert len(await answer_rows(tutor)) > 10
    await check_memory_is_the_journal(tutor)


async def test_the_tool_list_is_under_26_kilobytes(tutor):
    assert len(orjson.dumps(tutor.runtime.list_tools())) < 26_000


async def test_a_disputed_template_is_given_back_whole_and_one_answer_is_no_key_for_it(tutor):
    await tutor.topic()
    template = {
        "element": "sums",
        "question": "Take {k} from {n}.",
        "check": "number",
        "variables": {"n": "5..9", "k": "1..4"},
    }
    assert "formula" in await tutor.refused("add_questions", questions=[template | {"key": "4"}])
    await tutor("add_questions", questions=[template | {"key": "n+k"}])
    drill_id = (await tutor("drill"))["drill_id"]
    await tutor("grade", drill_id=drill_id, answer="0")
    (row,) = (await tutor("grade", drill_id=drill_id, dispute="It adds"))["to_mend"]
    assert (row["key"], row.pop("dispute")["answer"]) == ("n+k", "0")
    assert (await tutor("add_questions", questions=[row | {"key": "n-k"}]))["replaced"] == 1


async def test_a_question_that_grade_opens_does_not_skip_the_teaching(tutor):
    await tutor.topic()
    await stock(tutor, "sums", fixed(4), fixed(5))
    graded = await tutor("grade", drill_id=(await tutor("drill"))["drill_id"], answer="0", next_count=1)
    assert graded["step"]["open_drill"] and "Work through the error" in graded["instruction"]
    graded = await tutor("grade", drill_id=graded["step"]["open_drill"]["drill_id"], answer="0", next_count=1)
    assert "another way" in graded["step"]["element"]["task"]
