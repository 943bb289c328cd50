"""What the page does with an answer that differs from its key and may still be right."""

import re
from functools import partial

import pytest

from tests.support.browser import look, open_browser, signed_in
from tests.support.classes import table
from tests.support.in_parts import PRIMES, WATER, course
from tests.support.sitting import text
from tests.support.stock import answer_rows, check_memory_is_the_journal, deck, give, meaning
from tests.support.study import submit
from tests.support.tutor import ANA
from tests.support.web import hidden_fields, text_of

WORDS = "question,answer\nle canapé,sofa\nrapide,fast\n"
OFFER = 'value="was_right"'


async def turn(study, do="was_right", drill=None):
    shown = await study.step(**study.sent | {"do": do} | ({"drill": drill} if drill else {}))
    study.mark, study.screen = shown["screen"], shown.get("following") or shown["screen"]
    return text(study.mark)


async def answer(study, concept, typed):
    await study.open(concept=concept)
    await study.send(typed)


async def progress(study, name):
    enrolment = (await study.tutor.state()).current()
    return enrolment.progress[enrolment.course.ids[name]]


async def test_a_corrected_answer_leaves_what_a_right_one_would_but_is_self_rated(study):
    await study.upload("Words.csv", WORDS)
    await answer(study, "rapide", "fast")
    await answer(study, "le canapé", "couch")
    assert "verdict wrong" in study.mark and OFFER in study.mark
    assert "right by your own word" in await turn(study) and await turn(study) == text(study.mark)
    corrected, typed = await progress(study, "le canapé"), await progress(study, "rapide")
    assert (corrected.p, corrected.attempts, corrected.fail_run, corrected.mistake) == (typed.p, 1, 0, None)
    assert corrected.due == typed.due and corrected.self_rated and not typed.self_rated
    rows = [(row["answer"], row["correct"], row["vouched_by"]) for row in await answer_rows(study.tutor)]
    assert rows == [("fast", "1", "learner"), ("couch", "1", "self-rated")]
    assert "no recent misses" in await study.open(mode="missed")
    assert "that you corrected: 1" in text_of(await study.site.get(f"/courses/{study.course}"))
    history = text_of(await study.site.get(f"/courses/{study.course}/concepts/1"))
    assert history.count("couch") == 1
    await check_memory_is_the_journal(study.tutor)


async def test_the_report_shows_what_a_learner_corrected_on_an_assigned_course(study, cli, tmp_path):
    cli = partial(cli, DB_PATH=tmp_path / "site.db")
    (tmp_path / "Words.csv").write_text(WORDS, "utf-8")
    await cli("assign", str(tmp_path / "Words.csv"), ANA)
    study.course = (await study.tutor.state()).current().id
    await answer(study, "le canapé", "couch")
    await turn(study)
    assert "wrong marks corrected by the learner: 1" in await cli("report")
    assert [row["corrected_marks"] for row in table(await cli("report", "--csv"))] == ["1"]


async def test_an_update_asks_before_another_right_answer_goes(study):
    await study.upload("Words.csv", "question,answer,also\nle canapé,sofa,couch\n")
    page = await study.upload("Words.csv", WORDS, replace="on")
    assert "One other answer that counts as right couch (le canapé)" in text_of(page)
    await study.site.post("/upload/removals", data=hidden_fields(page) | {"removed": "keep"})
    await answer(study, "le canapé", "couch")
    assert "verdict wrong" not in study.mark and "rapide" in (await study.tutor.state()).current().course.ids


async def test_it_frees_a_stuck_card(study):
    await study.upload("Words.csv", WORDS)
    while (await study.tutor("next_step", element="le canapé"))["element"]["standing"] != "stuck":
        await answer(study, "le canapé", "couch")
    await turn(study)
    assert (await study.tutor("next_step", element="le canapé"))["element"]["standing"] == "learning"


async def test_the_wording_is_remembered_until_the_learner_takes_it_back_or_the_key_changes(study):
    await study.upload("Words.csv", WORDS)
    for concept, typed in (("le canapé", "couch"), ("rapide", "quick")):
        await answer(study, concept, typed)
        await turn(study)
    await study.tutor.engine.supervisor.evict_idle(seconds=-1)
    await study.next_day()
    drill = await study.tutor("drill", element="rapide")
    assert (await study.tutor("grade", drill_id=drill["drill_id"], answer="Quick!"))["correct"]
    await answer(study, "le canapé", "Couch.")
    assert "verdict right" in study.mark and 'value="was_wrong"' in study.mark
    assert [row["vouched_by"] for row in await answer_rows(study.tutor)] == ["self-rated"] * 4
    assert "Not quite" in await turn(study, "was_wrong")
    await answer(study, "le canapé", "couch")
    assert "verdict wrong" in study.mark
    await give(study.tutor, ".csv", WORDS.replace("fast", "rapid"), name="Words")
    await answer(study, "rapide", "quick")
    assert "verdict wrong" in study.mark


@pytest.mark.parametrize(
    ("fields", "given", "is_offered"),
    [
        ({"key": "12", "check": "number"}, {"answer": "13"}, False),
        ({"key": "1945"}, {"answer": "1946"}, False),
        ({"key": "2x", "check": "math"}, {"answer": "3x"}, False),
        ({"key": "a", "options": ["a", "b"]}, {"answer": "b"}, False),
        (PRIMES, {"answer.0": "2"}, False),
        ({"key": "sofa"}, {"do": "give_up"}, False),
        (WATER, {"answer.0": "bubbles", "answer.1": "90", "answer.2": "gas"}, False),
        (WATER, {"answer.0": "bubbles", "answer.1": "100", "answer.2": "gas"}, True),
        ({"key": "n += 1", "check": "code"}, {"answer": "n = n + 1"}, True),
    ],
)
async def test_it_is_offered_only_where_the_server_cannot_know(study, fields, given, is_offered):
    await study.upload("One.json", course({"It": {"question": "Which?"} | fields}))
    await study.open()
    study.sent = study.fields
    assert (OFFER in (await study.step(**study.sent, **given))["screen"]) == is_offered
    assert ("can no longer be changed" in await turn(study)) != is_offered
    assert (await progress(study, "It")).successes == is_offered
    await study.open(concept="It")
    assert ("verdict right" in (await study.step(**study.fields, **given))["screen"]) == is_offered


async def test_every_mark_of_a_full_exam_can_be_corrected_and_counts_once(study):
    await study.upload("Words.csv", deck(10))
    await study.finish(meaning)
    await study.next_day()
    boxes = re.findall(r'name="answer-([^"]+)"', await study.open(mode="exam"))
    study.sent = study.fields
    assert "0 out of 10" in await study.open(**study.sent, **{f"answer-{each}": "other" for each in boxes})
    for count, drill in enumerate(reversed(boxes), 1):
        assert f"{count} out of 10" in await turn(study, drill=drill)
    state = await study.tutor.state()
    assert (state.tallies[-1].answers, state.session.answers, state.session.successes) == (10, 10, 10)
    assert "gave 10 answers, and got 10 right" in await study.open(mode="missed")
    assert [row["vouched_by"] for row in await answer_rows(study.tutor) if row["answer"] == "other"] == [
        "self-rated"
    ] * 10
    await check_memory_is_the_journal(study.tutor)


async def test_the_difference_is_marked_and_stays_text(study):
    await study.upload("Words.csv", "question,answer\nthe pupil,élève\n")
    await answer(study, "the pupil", "éleve<")
    assert "él<mark>e</mark>ve<mark>&lt;</mark>" in study.mark and "él<mark>è</mark>ve" in study.mark
    await answer(study, "the pupil", "chien")
    assert "<mark>" not in study.mark


async def test_the_answer_to_a_card_with_the_same_front_costs_nothing(study):
    await study.upload("Words.csv", "question,answer\nto end,finir\nto end,terminer\nto go,aller\n")
    await answer(study, "to end", "terminer")
    assert "right too" in study.screen and not await answer_rows(study.tutor)
    await study.send("finir")
    assert "verdict right" in study.mark
    await answer(study, "to end (2)", "aller")
    assert "verdict wrong" in study.mark


@pytest.mark.parametrize("repeats", [1, 12])
async def test_a_long_key_is_never_typed_word_for_word(study, repeats):
    key = " ".join(["The axis is tilted, so each half gets more light for half of the year."] * repeats)
    await study.upload("Seasons.gift", f"Why are there seasons? {{={key}}}\n")
    await study.open()
    await study.read_on()
    await study.send("Because of the tilt")
    assert "Does it say the same?" in study.screen and key in study.screen and "verdict" not in study.mark
    await study.send(do="knew")
    assert [(row["correct"], row["vouched_by"]) for row in await answer_rows(study.tutor)] == [("1", "self-rated")]
    drill = await study.tutor("drill", element="Seasons", question="Why is summer warm?", check="text", key=key[:300])
    assert (drill["check"], drill["criteria_count"]) == ("rubric", 1)


@pytest.mark.browser
@pytest.mark.parametrize("locale", ["en-GB", "fr-FR"])
async def test_it_takes_one_key(site, locale):
    await site.account()
    await give(site.tutor, ".csv", "question,answer\nRNA هو اختصار لماذا؟,الحمض النووي الريبي\nrapide,fast\n")
    async with open_browser(site.url) as new_page:
        page = await signed_in(new_page, locale=locale)
        await page.goto("/study")
        await page.fill("#answer", "الحمض النووي الريبوزي")
        await submit(page, page.keyboard)
        await look(page, f"was-right-{locale}")
        await submit(page, page.keyboard, "r")
        await page.wait_for_selector(".verdict.right")
        await look(page, f"was-right-{locale}-after")
        await submit(page, page.keyboard)
        assert await page.inner_text(".asked") == "rapide"


@pytest.mark.browser
async def test_an_exams_results_stay_at_the_mark_that_was_corrected(study):
    await study.upload("Words.csv", deck(4))
    await study.finish(meaning)
    await study.next_day()
    async with open_browser(study.site.url) as new_page:
        page = await signed_in(new_page)
        await page.goto("/study?mode=exam")
        await page.locator(".typed").last.fill("SEALED")
        await page.click(".paper > .acts button")
        await page.click(f"[{OFFER}]")
        await page.wait_for_selector("#verdict-4.right:focus")
        assert await page.inner_text("h2[data-right]") == "1 out of 4"
        await look(page, "was-right-exam")
