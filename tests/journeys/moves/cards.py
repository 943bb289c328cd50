"""What a learner does with flash cards."""

from tests.journeys.moves.studying import practise
from tests.journeys.reading import need, pressing, text
from tests.journeys.tables import check, move


async def _at_a_card(person):
    if tab := await practise(person, lambda concept, state: concept.kind == "fact"):
        await tab.go_on()
    return tab if tab and tab.asked else None


@move(1)
async def answers_cards_the_other_way(person):
    if (tab := await _at_a_card(person)) and (button := tab.screen.css_first('button[value$="_cards"]')):
        drill, was_flipped = tab.drill, tab.asked.is_flipped
        person.says(f"presses “{button.text()}”")
        await tab.show(await tab.send(need(tab.screen, "form.drill"), do=button.attributes["value"]))
        assert (tab.drill, tab.asked.is_flipped) == (drill, not was_flipped), "the same card is not put the other way"
        await tab.work()


@move(0.7)
async def suspends_a_card_and_brings_it_back(person):
    if (tab := await _at_a_card(person)) and (form := tab.screen.css_first('form:has(button[value="suspend"])')):
        person.says(f"suspends “{tab.asked.wording}”")
        if form.css_first("#key"):  # they would go on to rate it
            return
        screen = (await tab.send(form, **pressing(form, "do", "suspend")))["screen"]
        assert f'value="{tab.drill}"' not in screen, "a suspended card is still asked"
        page = await person.get(screen.partition('href="')[2].partition("#")[0])
        assert "uspend" in text(page.root, "#state h2"), "a suspended card does not show as such"
        await person.submit(page, form := need(page.root, "#card form"), **pressing(form, "suspended"))


@check("asked")
def a_class_decides_how_its_cards_are_answered(person, asked, tab):
    if tab and asked.course.of_a_class:
        assert '_cards"' not in asked.source and 'value="suspend"' not in asked.source
