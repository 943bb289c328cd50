"""What a learner does on the study page, and what befalls them there."""

from datetime import timedelta

from tests.journeys.chat import Chat
from tests.journeys.courses import SELF_JUDGED
from tests.journeys.people import MASTERED
from tests.journeys.reading import attribute, day_named, need
from tests.journeys.tables import move
from tests.journeys.tabs import IN_A_BROWSER, Tab

MAX_VISITS = 40  # in which to finish


async def studies_today(person):
    home = await person.get("/") if person.random.random() < 0.5 else None
    tab = await Tab(person).open()
    if home:
        await person.notice("home", home, tab)
    return await tab.work()


@move(2)
async def stops_halfway(person):
    await (await Tab(person).open()).work(person.random.randrange(4))


@move(1)
async def studies_one_course(person):
    page = (await person.look(person.random.choice(person.courses))).page
    await (await Tab(person).open(need(page.root, '.heading a[href^="/study"]').attributes["href"])).work()


async def practise(person, wanted=lambda concept, state: True):
    """A tab on an open concept that has questions, by way of its page."""
    look = await person.look(person.random.choice(person.courses))
    found = [
        each
        for each, state in look.states.items()
        if state not in ("locked", "disputed") and each.stock and wanted(each, state)
    ]
    if found:
        page = await person.get(attribute(look.rows[person.random.choice(found)], ".name a", "href"))
        return await Tab(person).open(need(page.root, '.heading a[href^="/study"]').attributes["href"])
    return None


@move(2)
async def practises_a_concept(person):
    if tab := await practise(person):
        await tab.work()


@move(1)
async def keeps_missing(person):
    if tab := await practise(person):
        await tab.work(4, right=False)


@move(2)
async def copies_the_keys(person):
    """They know nothing but the keys that they have just been shown."""

    def wanted(concept, state):
        marked = all(each.check not in SELF_JUDGED for each in concept.stock[:5])
        return concept.kind == "skill" and state not in MASTERED and marked

    tab = await practise(person, wanted)
    for _ in range(3 if tab else 0):
        await tab.go_on()
        while not tab.is_over:
            await tab.answer(person.keys_seen.get(tab.asked.identity) == person.journey.today)
            await tab.go_on()
        await tab.open(tab.address)


@move(2)
async def practises_misses(person):
    last = {each.concept: each for each in person.answers if not each.taken_back}
    tab = await (await Tab(person).open("/study?mode=missed")).work()
    for concept in {each.concept for each in tab.answers}:
        assert concept in last, f"{concept} is among the misses, and was never answered"
        assert not (last[concept].right and last[concept].clean), (
            f"{concept} is among the misses, though it was put right"
        )


async def _at_a_question(person):
    tab = await Tab(person).open()
    await tab.go_on()
    return tab if tab.asked else await practise_to_a_question(person)


async def practise_to_a_question(person):
    if tab := await practise(person):
        await tab.go_on()
    return tab if tab and tab.asked else None


async def _is_unchanged(tab, after):
    other = await Tab(tab.person, tab.person.random.choice(IN_A_BROWSER)).open(tab.address)
    await other.go_on()
    assert other.drill == tab.drill, f"after {after}, “{tab.asked.wording}” gave way to another screen"
    return other


@move(1)
async def reloads(person):
    if tab := await _at_a_question(person):
        await (await _is_unchanged(tab, "a reload")).work()


@move(1)
async def answers_in_two_tabs(person):
    """The first answer stands. The export is held to the number of answers, so a second would be noticed."""
    if (tab := await _at_a_question(person)) and not tab.asked.is_self_judged:
        other = await _is_unchanged(tab, "opening a second tab")
        asked, answer = tab.asked, await tab.answer()
        late = asked.question.wrong() if answer.right else asked.question.right(asked.wording)
        await other.send(need(other.screen, "form.drill"), answer=late)
        await person.notice("export")


@move(0.7)
async def meets_a_restart(person):
    tab = await _at_a_question(person)
    await person.journey.server.stop()
    await person.journey.server.start()
    if tab:
        await _is_unchanged(tab, "a restart")
        await (tab if tab.way != "app" else await tab.open(tab.address)).work()


@move(2.5)
async def disputes_a_mark(person):
    if (tab := await _at_a_question(person)) and not tab.asked.is_self_judged:
        await tab.dispute(answer := await tab.answer(person.random.random() < 0.2))
        await person.look(answer.asked.course)
        await tab.work()


async def bring_back(person, course):
    """The first of its disputed questions."""
    page = (await person.look(course)).page
    listed = need(page.root, "#disputes li:has(form)")
    question = next(each for each in person.disputed if each.is_listed(listed.text()))
    person.says(f"brings back “{question.text}”")
    person.unsettled.add(person.disputed.pop(question))
    person.promise = None
    await person.submit(page, need(listed, "form"))
    await person.look(course)


def disputed_in(person, course):
    return [
        question
        for question, concept in person.disputed.items()
        if concept in course.concepts and question in concept.questions
    ]


@move(1, by="owner")
async def brings_back_a_question(person):
    for course in person.courses:
        if disputed_in(person, course):
            await bring_back(person, course)


@move(1)
async def follows_a_link_to_study(person):
    if links := [kind for kind, address in person.links.items() if address.startswith("/study?")]:
        tab = await Tab(person).open(person.links.pop(person.random.choice(links)))
        await (tab.work(2) if tab.mode != "exam" else tab.go_on())


@move(1.5)
async def does_what_home_offers(person):
    """That may be more than the day's usual share."""
    if address := attribute((await person.get("/")).root, '#now a[href^="/study"]', "href"):
        tab = await Tab(person).open(address)
        assert not tab.is_over, f"home offers {address}, which has no question"
        await tab.work()


async def finishes(person):
    """They answer rightly, on each day that the page names, until all that they can master is mastered."""
    journey = person.journey
    for course in person.courses:
        for _ in [] if course.of_a_class else disputed_in(person, course):
            await bring_back(person, course)
    await person.notice("finishing")
    for _ in range(MAX_VISITS):
        tab = await studies_today(person)
        day, left = day_named(tab.screen), []
        for course in person.courses:
            if "chatter" in person.roles and await Chat(person, course).teach(12):
                day = journey.today + timedelta(1)
            states = (await person.look(course)).states
            left += [
                each
                for each in course.concepts
                if states[each] not in MASTERED and ("chatter" in person.roles or course.within_reach(each))
            ]
        if not left:
            return
        assert day, f"{left} are not mastered, and the page names no day to come back"
        assert day > journey.today, f"the day named for coming back is {day}"
        journey.go_to(day)
    raise AssertionError(f"{left} are not mastered after {MAX_VISITS} days of right answers")
