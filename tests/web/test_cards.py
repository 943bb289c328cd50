"""Anki's cards on the study page, in an exam and in a chat."""

import base64
import json

import pytest

from tests.support.cards import deck, framed, note
from tests.support.media import noise, png
from tests.support.sitting import text
from tests.support.web import bearer, hidden_fields, message, text_of

PUFFIN = note('Which bird?<img src="a.png">', "SEALED puffin", tags=["sea"])
FILES = {"a.png": png()}


async def rate(study, rating="knew"):
    await study.send(do="flip")
    await study.send(do=rating)


async def progress(study):
    return (await study.tutor.state()).current().progress


async def test_a_card_is_flipped_and_its_back_comes_only_then(study, tmp_path):
    preview = await study.site.preview("a.apkg", deck(tmp_path, PUFFIN, files=FILES))
    assert ["SEALED" in each for each in framed(preview.text)] == [False, True]
    await study.upload("a.apkg", deck(tmp_path, PUFFIN, files=FILES))
    assert "SEALED" not in await study.open() and framed(study.screen) == ['Which bird?<img src="a.png">']
    page = await study.site.get(f"/courses/{study.course}/concepts/1")
    assert framed(page.text) and "SEALED" not in page.text and "sea" in text_of(page)
    folder = study.screen.partition('data-folder="')[2].partition('"')[0]
    assert (await study.site.get(folder + "a.png")).content == png()
    await study.send(do="flip")
    assert "SEALED puffin" in framed(study.screen)[0] and "Again 1 Hard 2 Good 3 Easy 4" in text(study.screen)
    assert await study.open() == study.screen
    await study.send(do="forgot")
    assert (await progress(study))[1].fail_run == 1
    events = await study.tutor.engine.store.query("SELECT body FROM events")
    assert not any(b"a.png" in bytes(body) for (body,) in events)


async def test_the_rating_sets_how_long_a_review_lasts(study, tmp_path):
    ratings = ("forgot", "hard", "knew", "easy")
    await study.upload("a.apkg", deck(tmp_path, *(note(each, f"it is {each}") for each in ratings)))
    for _ in range(3):
        await study.open()
        while study.question:
            await rate(study)
        await study.next_day()
    await study.next_day(60)
    for each in ratings:
        await study.open(concept=each)
        await rate(study, each)
    lasting = [each.card.stability for _, each in sorted((await progress(study)).items())]
    assert lasting == sorted(set(lasting)) and len(lasting) == 4


async def test_typing_is_the_authors_choice_and_then_the_learners(study, tmp_path):
    await study.upload(
        "a.apkg", deck(tmp_path, note("un", "one", kind="Basic (type in the answer)"), note("deux", "two"))
    )
    assert 'name="answer"' in await study.open(concept="un")
    await study.send(do="flip")
    assert "Type an answer" in study.screen and 'id="key"' not in study.screen
    await study.send("one")
    assert "verdict right" in study.mark and "one" in framed(study.mark)[0]
    assert 'name="answer"' not in await study.open(concept="deux")
    await study.send(do="type_cards")
    assert 'name="answer"' in await study.open(concept="deux")
    await study.send(do="flip_cards")
    assert 'name="answer"' not in study.screen and 'name="answer"' in await study.open(concept="un")


async def test_a_card_that_was_turned_over_is_not_marked_by_the_server_in_a_chat(study, tmp_path):
    await study.upload("a.apkg", deck(tmp_path, note("{{c1::one}} and {{c1::two}}", kind="Cloze")))
    await study.open()
    await study.send(do="flip")
    drill = (await study.tutor("next_step"))["open_drill"]
    marked = await study.tutor("grade", drill_id=drill["drill_id"], answer="two", criteria_met=[True])
    assert marked["marked_by"] == "model"


async def test_a_suspended_card_waits_until_it_is_brought_back(study, tmp_path):
    content = deck(tmp_path, note("un", "one", suspended=True), note("deux", "two"))
    await study.upload("a.apkg", content)
    await study.open()
    assert study.question == "deux"
    await study.send(do="suspend")
    assert not study.question and "That card is suspended" in study.screen
    assert "Suspended 2" in text_of(await study.site.get(f"/courses/{study.course}"))
    assert not (await study.tutor("next_step"))["element"]
    page = await study.site.get(address := f"/courses/{study.course}/concepts/1")
    await study.site.post(f"{address}/suspension", data=hidden_fields(page))
    await study.upload("a.apkg", content, replace="on")
    await study.open()
    assert study.question == "un"


async def test_an_exam_shows_the_front_and_its_results_the_back(study, tmp_path):
    await study.upload("a.apkg", deck(tmp_path, PUFFIN, files=FILES))
    await study.open()
    await rate(study)
    paper = await study.open(mode="exam")
    assert "a.png" in framed(paper)[0] and "SEALED" not in paper
    name = paper.partition('<input class="typed"')[2].partition(' name="')[2].partition('"')[0]
    results = (await study.step(**study.fields, **{name: "sealed puffin"}))["screen"]
    assert 'data-right="1"' in results and "SEALED" in framed(results)[0]


async def test_a_deck_that_was_read_as_words_keeps_its_progress_and_gains_its_media(study, tmp_path):
    words = {"[latex]Area of $r$[/latex]": "[$]\\pi r^2[/$]", "Hund\ndog": "Er bellt.", "wren": "Zaunkönig"}
    elements = [
        {"name": " ".join(front.split()), "kind": "fact", "questions": [{"question": front, "key": back}]}
        for front, back in words.items()
    ]
    await study.upload("a.json", json.dumps({"name": "Birds", "elements": elements}))
    for each in elements:
        await study.open(concept=each["name"])
        await study.send(each["questions"][0]["key"])
    before = dict(await progress(study))
    notes = [
        note("Hund", "dog", "Er bellt.", front='{{Front}}<div style="display:none">{{Back}}</div>', back="{{Back}}<br>{{Extra}}"),
        note("wren", 'Zaunkönig<img src="a.png">'),
        note("wren", "Zaunkönig[sound:b.mp3]"),
        note("[latex]Area of $r$[/latex]", "[$]\\pi r^2[/$]"),
    ]  # fmt: skip
    await study.upload("a.apkg", deck(tmp_path, *notes, files=FILES), replace="on")
    enrolment = (await study.tutor.state()).current()
    assert len(before) == 3 and enrolment.progress == before and len(enrolment.course.concepts) == 4
    assert "a.png" in enrolment.course.questions[3][0].card.fields[1] and enrolment.course.media


@pytest.mark.parametrize("meta", [{}, {"_meta": {"io.modelcontextprotocol/other": 1}}], ids=["fast", "sdk"])
async def test_a_chat_gets_the_picture_or_passes_the_card_to_the_page(study, tmp_path, meta):
    notes = [
        PUFFIN,
        note("[sound:b.mp3]", "lark"),
        note('Large <img src="c.png">', "c"),
        note('Drawn <img src="d.svg">', "d"),
    ]
    files = FILES | {"b.mp3": b"b", "c.png": png() + noise(800_000), "d.svg": b"<svg/>"}
    await study.upload("a.apkg", deck(tmp_path, *notes, files=files))
    headers = bearer(await study.site.token()) | {"Accept": "application/json, text/event-stream"}

    async def drill(element):
        sent = message("drill", {"element": element}, **meta)
        result = (await study.site.post("/mcp", json=sent, headers=headers)).json()["result"]
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        return result["structuredContent"], result["content"][1:]

    asked, (image,) = await drill("Which bird? [picture]")
    assert (
        asked["question"] == "Which bird?\n[picture]" and "Attached" in asked["picture"] and "SEALED" not in str(asked)
    )
    assert (image["type"], image["mimeType"], base64.b64decode(image["data"])) == ("image", "image/png", png())
    assert (await study.tutor("grade", drill_id=asked["drill_id"], answer="sealed puffin"))["correct"]
    for element in ("Large [picture]", "Drawn [picture]", "[sound]"):
        asked, images = await drill(element)
        assert not images and "picture" not in asked and "practice" in asked["on_page"]
        assert asked["next"]["tool"] == "practice"
    await study.open(concept="[sound]")
    assert study.fields["drill"] == asked["drill_id"] and "data-sound=b.mp3" in framed(study.screen)[0]
