"""Practice with no model."""

from functools import partial

import pytest

from tests.support.clock import DAY
from tests.support.stock import PRODUCT, WHY, act, answer_rows, deck, give, meaning, product, stock
from tutor_actors.actions import disputes, practice
from tutor_actors.model.stored import snapshots
from tutor_actors.refusals import Refused

LONG = "SEALED is an answer that is far too long for anyone to type word for word"


async def answer(tutor, posed, text="", **more):
    return await act(tutor, partial(practice.answer, drill_id=posed.drill_id, text=text, **more))


async def study(tutor):
    posed, asked = await act(tutor, practice.next_question), []
    while isinstance(posed, practice.Posed):
        assert "SEALED" not in repr(posed) and len(asked) < 100
        asked.append(posed)
        right = product(posed.question) if posed.check == "number" else meaning(posed.question)
        posed = (await answer(tutor, posed, right)).following
    return asked, posed


async def test_reviews_are_served_across_courses_and_the_chat_knows_of_them(tutor):
    await tutor.topic()
    await tutor.master_by_drills("sums")
    await stock(tutor, "sums", PRODUCT)
    await give(tutor, ".csv", deck(3))
    assert {each.course for each in (await study(tutor))[0]} == {"Course"}
    tutor.clock.advance(60 * DAY)
    assert (await tutor("review"))["due_count"] == 4
    asked, finished = await study(tutor)
    assert sorted(each.concept.name for each in asked) == ["sums", "word 0", "word 1", "word 2"]
    assert [each.concept.name for each in finished.for_the_tutor] == ["products"]
    assert (await tutor("review"))["due_count"] == 0
    assert (await answer_rows(tutor))[-1]["vouched_by"] == "learner"


async def test_two_tabs_and_the_chat_share_one_question_which_counts_once(tutor):
    await give(tutor, ".csv", deck(3))
    posed = await act(tutor, practice.next_question)
    assert await act(tutor, practice.next_question) == posed
    assert (await tutor("next_step"))["open_drill"]["drill_id"] == posed.drill_id
    first, second = await answer(tutor, posed, "no"), await answer(tutor, posed, "no")
    assert second.graded.duplicate and second.following == first.following
    await act(tutor, partial(disputes.dispute, drill_id=posed.drill_id))
    assert [row["disputed"] for row in await answer_rows(tutor)] == ["1"]
    assert (await act(tutor, practice.next_question)).question != posed.question


async def test_a_long_fact_is_self_rated_after_its_key_is_shown_and_model_marked_in_a_chat(tutor):
    await give(tutor, ".csv", f"word,{LONG}\n")
    posed = await act(tutor, practice.next_question)
    assert posed.self_rated and posed.to_rate is None
    shown = await answer(tutor, posed, knew=True)
    assert (shown.graded, shown.following.to_rate) == (None, LONG)
    rated = await answer(tutor, posed, knew=True)
    assert rated.graded.correct and (await answer(tutor, posed, knew=True)).graded.duplicate
    reply = {"drill_id": rated.following.drill_id, "answer": "Something long"}
    assert (await tutor("grade", **reply))["rubric"] == [LONG]
    await tutor("grade", **reply, criteria_met=[False])
    assert [(row["vouched_by"], row["correct"]) for row in await answer_rows(tutor)] == [
        ("self-rated", "1"),
        ("model", "0"),
    ]


async def test_a_skill_is_never_self_rated_and_its_rubric_waits_for_the_tutor(tutor):
    await tutor.topic([{"name": "sums"}, {"name": "word 1", "kind": "fact"}])
    await stock(tutor, "sums", WHY)
    await stock(tutor, "word 1", {"question": "word 1", "check": "text", "key": "SEALED1"})
    await tutor.drilled("sums")
    drill_id = (await tutor("drill", element="sums"))["drill_id"]
    with pytest.raises(Refused, match="needs_tutor"):
        await act(tutor, partial(practice.answer, drill_id=drill_id, text="I know", knew=True))
    asked, finished = await study(tutor)
    assert {each.concept.name for each in asked} == {"word 1"}
    assert finished.for_the_tutor[0].concept.name == "sums"
    assert (await tutor("next_step"))["open_drill"]["drill_id"] == drill_id


async def test_a_chosen_concept_is_practised_unless_it_is_locked(tutor):
    topic = await tutor.topic()
    for name in ("sums", "products"):
        await stock(tutor, name, PRODUCT)
    found = [
        await act(tutor, partial(practice.next_question, scope=practice.Scope(concepts=[(topic, n)]))) for n in (1, 2)
    ]
    assert found[0].concept.name == "sums" and isinstance(found[1], practice.Finished)


async def test_deciding_on_an_answer_changes_nothing_until_it_is_committed(tutor):
    await give(tutor, ".csv", deck(4))

    def decide_and_discard(ctx, posed):
        before = snapshots.encode(ctx.learner)
        assert len(practice.answer(ctx, posed.drill_id, "no").events) == 2
        return snapshots.encode(ctx.learner) == before

    for _ in range(6):
        posed = await act(tutor, practice.next_question)
        assert await act(tutor, partial(decide_and_discard, posed=posed))
        await answer(tutor, posed, meaning(posed.question))
