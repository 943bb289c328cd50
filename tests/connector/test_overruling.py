import csv
import io

import pytest

from tests.support.tutor import ANA, BEN, ELEMENTS
from tutor_actors.exchange.exporting import answers_csv
from tutor_actors.model.calendar import DAY

REASON = "Another name for it"


async def failed(tutor, check="text", key="lactate", answer="lactic acid", **more):
    drill = await tutor.drill("sums", check=check, key=key)
    reply = {"drill_id": drill["drill_id"], "answer": answer}
    result = await tutor("grade", **reply, **more)
    assert not result["correct"]
    return reply, result


async def test_an_overruled_mark_leaves_what_a_pass_marked_by_the_model_would(tutor):
    await tutor.topic()
    reply, wrong = await failed(tutor, misconception="mixes up the acids")
    assert "overrule" in wrong["may_overrule"]
    result = await tutor("grade", **reply, overrule=REASON)
    assert (result["correct"], result["marked_by"], result["rung"]) == (True, "model", "explain_back")
    assert "may_overrule" not in result

    asked = (await tutor("next_step", element="sums"))["element"]["recent_questions"][0]
    await tutor("start", BEN, topic="Maths")
    await tutor("decompose", BEN, elements=ELEMENTS)
    drill = await tutor("drill", BEN, element="sums", question=asked, check="rubric", rubric=["Is sound"])
    await tutor("grade", BEN, drill_id=drill["drill_id"], answer="Because", criteria_met=[True])
    await tutor.restart()
    ana, ben = await tutor.state(ANA), await tutor.state(BEN)
    assert (ana.current().progress, ana.tallies, ana.session) == (ben.current().progress, ben.tallies, ben.session)


async def test_mastery_that_rests_on_overrulings_is_model_graded(tutor):
    await tutor.topic()
    result = {"mastered": False, "rung": "recall"}
    while not result["mastered"]:
        if result["rung"] == "explain_back":
            await tutor.drilled("sums")
        reply, _ = await failed(tutor, "code", "x += 1", "x = x + 1")
        result = await tutor("grade", **reply, overrule=REASON)
    assert (result["basis"], result["unlocked"]) == ("model-graded", ["products"])


async def test_it_is_counted_once_and_shown_with_its_reason(tutor):
    await tutor.topic()
    reply, _ = await failed(tutor)
    first = await tutor("grade", **reply, overrule=REASON)
    assert (
        await tutor("grade", **reply, overrule=REASON) == await tutor("grade", **reply) == first | {"duplicate": True}
    )
    started = await tutor("start")
    assert (started["overruled_marks"], started["undone_failures"]) == (1, 0)
    assert [(each["answer"], each["reason"]) for each in started["overrulings"]] == [("lactic acid", REASON)]
    assert (await tutor("get_dashboard_state"))["domains"][0]["overruled_marks"] == 1
    account = await tutor.engine.accounts.require(ANA)
    text = b"".join([part async for part in answers_csv(tutor.engine.library, account)]).decode()
    rows = [(row["correct"], row["marked_by"], row["overruled"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("1", "model", REASON)]
    assert (await tutor("undo_answer"))["overruled_marks"] == 1


async def test_a_hint_still_counts(tutor):
    await tutor.topic()
    reply, _ = await failed(tutor, hints=1)
    await tutor.restart()
    assert (await tutor("grade", **reply, overrule=REASON))["rung"] == "recall"


@pytest.mark.parametrize("check", ["number", "math"])
async def test_only_text_and_code_can_be_overruled(tutor, check):
    await tutor.topic()
    reply, result = await failed(tutor, check, "4", "5")
    assert "may_overrule" not in result
    assert "The mark stands" in await tutor.refused("grade", **reply, overrule=REASON)


async def test_a_probe_cannot_be_overruled(tutor):
    await tutor.topic(ELEMENTS[:1])
    await tutor("placement")
    reply, _ = await failed(tutor)
    assert "The mark stands" in await tutor.refused("grade", **reply, overrule=REASON)


async def test_only_the_same_answer_can_be_overruled_and_only_while_it_is_the_last(tutor):
    await tutor.topic()
    drill = await tutor.drill("sums")
    assert "without overrule" in await tutor.refused("grade", drill_id=drill["drill_id"], answer="x", overrule=REASON)
    earlier, _ = await failed(tutor)
    reply, _ = await failed(tutor)
    assert "The mark stands" in await tutor.refused("grade", **earlier, overrule=REASON)
    assert "another answer" in await tutor.refused("grade", **reply | {"answer": "lactate"}, overrule=REASON)
    tutor.clock.advance(DAY)
    assert "over a day old" in await tutor.refused("grade", **reply, overrule=REASON)


async def test_the_commands_show_it(tutor, cli):
    await tutor.topic()
    reply, _ = await failed(tutor)
    await tutor("grade", **reply, overrule=REASON)
    assert f'sums: "lactic acid" ({REASON})' in await cli("status")
    assert "overruled by the tutor: 1" in await cli("report")


async def test_the_page_shows_it(site):
    await site.account(ANA)
    await site.sign_in()
    topic = await site.tutor.topic()
    reply, _ = await failed(site.tutor, answer="<b>acid")
    await site.tutor("grade", **reply, overrule=REASON)
    page = (await site.get(f"/courses/{topic}")).text
    assert "overruled by the tutor: 1" in page and "&lt;b&gt;acid" in page and REASON in page
