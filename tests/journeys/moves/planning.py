"""What a learner does with their plan: the daily goal, an exam, a fixed retention, and going on past the day's end."""

from datetime import timedelta

from tests.journeys.reading import need, pressing
from tests.journeys.tables import move
from tests.journeys.tabs import Tab


@move(1)
async def sets_a_daily_goal(person):
    person.goal, person.promise = person.random.choice([12, 30, 200]), None
    person.says(f"sets a goal of {person.goal} answers")
    await person.submit(await person.get("/plan"), "#goal form", amount=str(person.goal))


@move(1)
async def plans_a_course(person):
    page = await person.get(f"/plan/{person.id_of(person.random.choice(person.courses))}")
    typed = {"retention": person.random.choice(["", "85", "95"])}
    if page.root.css_first("#exam_date") and person.random.random() < 0.6:
        typed["exam_date"] = str(person.journey.today + timedelta(person.random.choice([2, 9, 40])))
    person.says(f"plans {typed}")
    person.promise = None
    await person.submit(page, "main form", **typed)


@move(1.5)
async def keeps_going(person):
    tab = await (await Tab(person).open()).work()
    if form := tab.screen.css_first('form:has(button[value="keep_going"])'):
        person.says("keeps going")
        tab.mode, person.promise = "extra", None
        await tab.show(await tab.send(need(tab.screen, "form"), **pressing(form, "do", "keep_going")))
        assert not tab.is_over, "“Keep going” gives no question"
        await tab.work()
