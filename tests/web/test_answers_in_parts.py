"""Questions that are answered in parts: on the page, in a mock exam and in a chat. Also the direction of a text."""

import re

import pytest

from tests.support.browser import look, open_browser, signed_in
from tests.support.courses import package
from tests.support.in_parts import CAPITALS, course
from tests.support.sitting import text
from tests.support.stock import WHY, answer_rows, check_memory_is_the_journal, give
from tests.support.study import submit

RIGHT = {"Primes": ["2", "7"], "Capitals": ["Paris", "Lima", "N'Djamena"], "Water": ["boils", "100", "gas"]}


def boxes(name, given):
    return {f"{name}.{place}": each for place, each in enumerate(given)}


async def answered(study, concept, given):
    await study.open(concept=concept)
    return (await study.step(**study.fields, **boxes("answer", given)))["screen"]


async def test_each_part_is_marked_and_what_cannot_be_read_is_kept(study):
    await study.upload("Mixed.json", course())
    again = await answered(study, "Water", ["boils", "hot", "gas"])
    assert "Write one number" in again and 'value="boils"' in again and '"gas" selected' in again
    assert "Type an answer" in await answered(study, "Water", ["", " ", ""])
    mark = text(await answered(study, "Water", ["boils", "", "gas"]))
    assert "Gap 1 boils Right Gap 2 You answered — Answer 100" in mark and "all of them must be" in mark
    mark = text(await answered(study, "Primes", ["4", "7"]))
    assert all(each in mark for each in ("4 Wrong", "7 Right", "2 Right, and not chosen", "It is 2 × 2."))


async def test_a_mock_exam_has_them(study):
    await study.upload("Mixed.json", course())
    for concept, given in RIGHT.items():
        assert "verdict right" in await answered(study, concept, given)
    await study.next_day()
    sent = {}
    for card in (await study.open(mode="exam")).split('<li class="card drill">')[1:]:
        given = RIGHT["Primes"] if "prime" in card else RIGHT["Water"] if "Water" in card else ["Lyon", "Lima", ""]
        sent |= boxes(re.search(r'name="(answer-[^".]+)\.0"', card)[1], given)
    results = await study.open(**study.fields, **sent)
    assert "2 out of 3" in results and "France You answered Lyon Answer Paris" in text(results)
    await check_memory_is_the_journal(study.tutor)


async def test_a_chat_gets_the_prompts_and_options_but_no_key(tutor):
    await give(tutor, ".json", course())
    drill = await tutor("drill", element="Capitals")
    assert drill["prompts"] == ["France", "Peru", "Chad"] and "→" not in str(drill)
    letters = ["ABCD"[drill["options"].index(each)] for each in RIGHT["Capitals"]]
    assert "one line for each" in await tutor.refused("grade", drill_id=drill["drill_id"], answer=letters[0])
    assert (await tutor("grade", drill_id=drill["drill_id"], answer=", ".join(letters)))["correct"]
    drill = await tutor("drill", element="Water")
    assert sorted(drill["options_by_gap"]["3"]) == ["gas", "liquid", "solid"] and "boil" not in str(drill)
    marked = await tutor("grade", drill_id=drill["drill_id"], answer="boils; 90; gas")
    assert not marked["correct"] and marked["key"] == "evaporates; 100; gas"


@pytest.mark.browser
@pytest.mark.parametrize("locale", ["en-GB", "fr-FR"])
async def test_by_keyboard_on_a_phone(site, locale):
    await site.account()
    formulas = CAPITALS | {"options": ["$x^2$"]}
    await give(site.tutor, ".json", course() if locale == "en-GB" else course({"Capitals": formulas}))
    async with open_browser(site.url) as new_page:
        page = await signed_in(new_page, locale=locale)
        for concept in RIGHT if locale == "en-GB" else ["Capitals"]:
            await page.goto(f"/study?concept={concept}")
            await page.wait_for_selector("[data-part='0']:focus")
            options = await page.locator(".option span, .lettered li").all_inner_texts()
            for each in RIGHT[concept]:
                await page.keyboard.type("abcd"[options.index(each)] if options else each)
                if concept != "Primes" and each != RIGHT[concept][-1]:
                    await page.keyboard.press("Enter")
            await page.reload()  # what was entered is kept
            await look(page, f"parts-{concept}-{locale}")
            await page.locator("[data-part]").last.focus()
            await submit(page, page.keyboard)
            assert await page.locator(".verdict.right").count() == 1
            await look(page, f"parts-{concept}-{locale}-mark")


@pytest.mark.parametrize(
    ("question", "key", "asked", "box"),
    [
        ("HTML هي لغة لوصف ماذا؟", "صفحات الويب", "rtl", "rtl"),
        ("CPU הוא קיצור של מה?", "central processing unit", "rtl", "auto"),
        ("שלום means what in English?", "peace", "ltr", "auto"),
        ("book", "ספר", "auto", "rtl"),
    ],
)
async def test_a_text_runs_as_most_of_its_words_do(study, question, key, asked, box):
    await study.upload("Words.json", course({"It": {"question": question, "key": key}}))
    screen = await study.open()
    assert f'id="question" dir="{asked}"' in screen and f'class="typed" dir="{box}"' in screen


async def test_criteria_are_not_shown_as_an_answer(study):
    asked = WHY | {"rubric": ["Says that it repeats a sum", "Gives an example"]}
    await study.upload("Why.json", course({"Why": asked}).replace('"fact"', '"skill"'))
    await study.open()
    await study.send("It adds again and again")
    assert "A good answer covers all of these. Does yours?" in study.screen and "the same" not in study.screen


@pytest.mark.browser
async def test_a_cloze_card_is_flipped_and_has_a_box_for_each_gap_when_it_is_typed(study, site, tmp_path):
    notes = [
        ("Cloze", "Rivers", "{{c1::Paris}} is on the {{c1::Seine}}."),
        ("Basic", "Rivers", "null", "<code>None</code>"),
    ]
    await study.upload("Rivers.apkg", package(tmp_path, notes).read_bytes())
    async with open_browser(site.url) as new_page:
        page = await signed_in(new_page)
        await page.goto("/study")
        await page.click("[value=type_cards]")
        await page.fill("[data-part='0']", "paris")
        await page.fill("[data-part='1']", "Loire")
        await look(page, "parts-cloze")
        await submit(page, page.keyboard)
        assert await page.locator(".marked .yes").count() == await page.locator(".marked .no").count() == 1
    drill = await site.tutor("drill", element="null")
    assert not (await site.tutor("grade", drill_id=drill["drill_id"], answer="none"))["correct"]


async def test_such_a_card_can_still_be_rated(study, tmp_path):
    await study.upload(
        "Rivers.apkg", package(tmp_path, [("Cloze", "Rivers", "{{c1::Rome}}, {{c1::Tiber}}")]).read_bytes()
    )
    assert "data-part" not in await study.open()
    await study.send(do="flip")
    await study.send(do="knew")
    assert [(row["correct"], row["key"]) for row in await answer_rows(study.tutor)] == [("1", "Rome, Tiber")]
