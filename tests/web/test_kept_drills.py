"""What a chat leaves behind for the page."""

from tests.support.stock import PRODUCT, deck, give, stock
from tests.support.tutor import ELEMENTS


async def asked(tutor, element, question, answer, **check):
    drill = await tutor("drill", element=element, question=question, **check)
    return drill["drill_id"], await tutor("grade", drill_id=drill["drill_id"], answer=answer, criteria_met=[True])


async def test_the_next_reviews_are_done_on_the_page_with_nothing_more_from_the_model(study):
    tutor = study.tutor
    await tutor.topic([ELEMENTS[0], {"name": "chat", "kind": "fact"}])
    assert (await tutor.master_by_drills("sums"))["next"]["tool"] == "add_questions"
    for _ in range(3):
        await asked(tutor, "chat", "What is a chat?", "a cat", check="text", key="a cat")
    practice = await tutor("practice")
    assert "do not send the learner there before" in practice["next"]["why"] and not await study.finish(str)
    await study.next_day(60)
    assert "Always give the learner url" in (await tutor("practice"))["next"]["why"]
    keys = {"Question 3?": "right", "What is a chat?": "a cat"}
    assert set(await study.finish(keys.get)) == keys.keys() and (await tutor("review"))["due_count"] == 0


async def test_a_template_is_enough_for_reviews(tutor):
    await tutor.topic()
    await stock(tutor, "sums", PRODUCT)
    assert (await tutor.master_by_drills("sums"))["next"]["tool"] == "drill"


async def test_an_undone_drill_is_not_kept_an_overruled_wording_is_accepted_and_a_key_can_be_mended(study):
    tutor = study.tutor
    await tutor.topic([{"name": name, "kind": "fact"} for name in ("car", "dog", "cat")])
    await asked(tutor, "dog", "Chien?", "dog", check="text", key="cat")
    await tutor("undo_answer")
    drill_id, _ = await asked(tutor, "car", "Voiture?", "automobile", check="text", key="car")
    await tutor("grade", drill_id=drill_id, answer="automobile", overrule="A synonym")
    await asked(tutor, "cat", "Chat?", "cat", check="text", key="rat")
    await stock(tutor, "cat", {"question": "Chat?", "check": "text", "key": "cat"})
    await study.next_day()
    keys = {"Voiture?": "automobile", "Chat?": "cat"}
    await study.open()
    seen = set()
    while study.question:
        seen.add(study.question)
        await study.send(keys[study.question])
        assert "verdict right" in study.mark
    assert seen == keys.keys()
    assert (await tutor("practice"))["next"]["tool"] == "add_questions"


async def test_a_kept_drill_can_be_disputed_on_the_page_and_mended_in_the_chat(study):
    await study.tutor.topic([{"name": "cat", "kind": "fact"}])
    await asked(study.tutor, "cat", "Chat?", "rat", check="text", key="rat")
    await study.next_day()
    await study.open()
    await study.send("cat")
    await study.step(**study.sent, do="dispute")
    (row,) = (await study.tutor("start"))["to_mend"]
    del row["dispute"]
    assert "to_mend" not in await study.tutor("add_questions", questions=[row | {"key": "cat"}])
    assert await study.finish(lambda _: "cat") == ["Chat?"] and "verdict right" in study.mark


async def test_nothing_is_kept_in_a_teachers_course(study):
    await give(study.tutor, ".csv", deck(1))
    await asked(study.tutor, "word 0", "Say yes", "yes", check="text", key="yes")
    await study.next_day()
    assert await study.finish(lambda _: "SEALED0") == ["word 0"]
    assert not (await study.tutor.state()).current().kept
