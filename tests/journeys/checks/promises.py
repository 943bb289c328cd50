"""On the day named for coming back there is work, and there was none before."""

from datetime import date
from typing import NamedTuple

from tests.journeys.reading import day_named, need, numbers, text
from tests.journeys.tables import check

_ALL_DONE = ("all for today", "done for today", "tout pour aujourd’hui", "terminé pour aujourd’hui")


class Promise(NamedTuple):
    made: date
    day: date | None
    week: list  # the forecast, from the day it was made


def _week(home):
    return [int(each.attributes.get("data-count") or numbers(each)[-1]) for each in home.root.css("ol.week li")] or [
        0
    ] * 7


def _beyond_the_page(person):
    """How many skills may come back that only a tutor could ask."""
    begun = {each.concept for each in person.answers if each.concept.kind == "skill"}
    return sum(all(question in person.disputed for question in each.stock) for each in begun)


@check("end")
async def home_agrees_with_the_end_of_today(person, tab):
    if not tab.is_all_of_today or (person.promise and not tab.answers) or not person.courses:
        return
    day, home, today = day_named(tab.screen), await person.get("/"), person.journey.today
    person.promise, now = Promise(today, day, week := _week(home)), need(home.root, "#now")
    assert not now.css_first('a[href="/study"]'), f"Today is over, and home says: {text(now)}"
    assert day_named(now) == day, f"the end names {day}, and home names {day_named(now)}"
    assert not day or day > today, f"the day to come back is {day}"
    before = week[1 : (day - today).days] if day else week[1:]
    assert sum(before) <= _beyond_the_page(person), f"the day to come back is {day}, and the forecast is {week}"
    if not tab.screen.css_first(".goal-met, .card.tutor"):
        assert not week[0], f"Today is over, with {week[0]} reviews forecast for it"


@check("asked")
def the_day_ends_at_its_goal(person, asked, tab):
    given = sum(each.day == person.journey.today and not each.taken_back for each in person.answers)
    if asked.mode == "today" and "chatter" not in person.roles and not person.disputed:
        assert given < person.goal, f"the goal is {person.goal}, and there is a question after {given} answers"


@check("opened")
async def the_day_named_comes_true(person, tab):
    if not tab.is_all_of_today or not (promise := person.promise):
        return
    today = person.journey.today
    if not promise.day or today < promise.day:
        assert tab.is_over, f"on {promise.made} the page named {promise.day}, and there is work on {today}"
        assert day_named(tab.screen) == promise.day, (
            f"on {promise.made} the page named {promise.day}, and now {day_named(tab.screen)}"
        )
    else:
        person.promise = None
        assert not tab.is_over, f"on {promise.made} the page named {promise.day}, and there is no work on {today}"
        await person.notice("kept", promise, tab)


@check("kept")
async def the_forecast_comes_true(person, promise, tab):
    ahead = (promise.day - promise.made).days
    if person.journey.today == promise.day and ahead < len(promise.week):
        now = _week(await person.get("/"))[0]
        assert now == min(person.goal, sum(promise.week[: ahead + 1])), (
            f"on {promise.made} the forecast was {promise.week}, and today has {now}"
        )
        if tab.asked and person.answers_on(tab.asked.concept):
            assert now, f"{tab.asked.concept} has come back, and the forecast left it out: {promise.week}"


@check("home")
def home_offers_what_there_is(person, home, tab):
    now = need(home.root, "#now")
    offers = bool(now.css_first('a[href="/study"]'))
    assert offers != tab.is_over, f"Today has {'no' if tab.is_over else 'a'} question, and home says: {text(now)}"
    assert not (offers and any(each in text(now) for each in _ALL_DONE)), f"home says: {text(now)}"
