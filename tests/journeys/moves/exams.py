"""Mock exams."""

from tests.journeys.moves.editing import drop, update
from tests.journeys.reading import need, parse, pressing, text
from tests.journeys.tables import move
from tests.journeys.tabs import IN_A_BROWSER, Tab, read_verdict

EXAM = "/study?mode=exam"


async def _paper(person, way=None):
    """The tab, and each question by the name of its field."""
    tab = await Tab(person, way).open(EXAM)
    cards = tab.screen.css("form.paper li.drill:not(.withdrawn)")
    paper = {need(each, "[name^=answer]").attributes["name"].partition(".")[0]: tab.recognise(each) for each in cards}
    for asked in paper.values():
        await person.notice("asked", asked, None)
    return tab, paper


def _score(tab):
    heading = need(tab.screen, "h2[data-right][data-count]").attributes
    return int(heading["data-right"]), int(heading["data-count"])


def _words(wording):
    return wording.replace("___", "").split()


def _card(tab, answer):
    cards = (
        each
        for each in tab.screen.css(".paper li.drill")
        if _words(text(each, ".asked")) == _words(answer.asked.wording)
    )
    card = next(
        (each for each in cards if not answer.concept.is_twin or answer.concept.heading in text(each, ".about")), None
    )
    assert card, f"the results leave out “{answer.asked.wording}”"
    return card


async def _hand_in(tab, paper, typed, answers):
    await tab.show(await tab.send(need(tab.screen, "form.paper"), **typed))
    for answer in answers:
        read_verdict(answer, _card(tab, answer))
    for answer in answers:
        await tab.person.notice("answer", answer)
    expected = sum(each.right for each in answers), len(answers)
    assert not answers or _score(tab) == expected, f"the score is {_score(tab)}, and should be {expected}"


async def _sit(tab, paper, withdrawn=()):
    person, typed, answers = tab.person, {}, []
    for name, asked in paper.items():
        right = person.knows(asked) and person.random.random() < 0.8
        blank = typed and not right and person.random.random() < 0.3
        given = asked.question.right(asked.wording) if right else "" if blank else asked.question.wrong()
        typed |= asked.question.entered(name, given)
        answers += [] if asked in withdrawn else [person.gives(asked, right)]
    await _hand_in(tab, paper, typed, answers)
    return answers


@move(3)
async def sits_an_exam(person):
    tab, paper = await _paper(person)
    if not paper:
        return
    answers = await _sit(tab, paper)
    score, address = _score(tab), tab.address
    assert _score(await Tab(person).open(address)) == score, "the results change on a reload"
    if person.random.random() < 0.4:
        await tab.dispute(answer := person.random.choice(answers), _card(tab, answer))
        answers.remove(answer)
        score = score[0] - answer.right, score[1] - 1
        assert _score(await tab.open(address)) == score, "the score does not follow a dispute"
        assert len(tab.screen.css("li.disputed")) == 1, "the results do not show the dispute"
    if missed := {each.concept for each in answers if not each.right}:
        link = need(tab.screen, '.ending a[href*="mode=missed"]').attributes["href"]
        asked = {each.concept for each in (await (await tab.open(link)).work(right=True)).answers}
        for each in (each for each in answers if each.concept in missed - asked):  # another miss may have locked it
            if (await person.fresh_look(each.asked.course)).states[each.concept] == "locked":
                missed.remove(each.concept)
        assert asked == missed, f"the exam's misses are {missed}, and its practice asks {asked}"
        put_right = {each.concept for each in tab.answers if each.clean}
        again = {each.concept for each in (await (await tab.open(link)).work(right=True)).answers}
        assert not again & put_right, f"{again & put_right} were put right, and are still among the exam's misses"
        assert _score(await tab.open(address)) == score, "the results change on going back to them"


@move(1.5, harmless=True)
async def opens_an_exam_and_leaves(person):
    before = await Tab(person).open()
    await _paper(person)
    after = await Tab(person).open()
    assert (after.is_over, after.to_go) == (before.is_over, before.to_go), (
        f"Today had {before.to_go} to go, and has {after.to_go}"
    )


@move(0.7)
async def hands_in_a_blank_paper(person):
    tab, paper = await _paper(person)
    if paper:
        reply = await tab.send(need(tab.screen, "form.paper"))
        if parse(reply["screen"]).css_first(".verdict"):
            for asked in paper.values():
                person.gives(asked, right=False)
            raise AssertionError("a blank paper is marked without a question")
        await tab.show(reply)
        await person.notice("export")
        sure = pressing(tab.screen, "blank")
        await _hand_in(tab, paper, sure, [person.gives(each, right=False) for each in paper.values()])


@move(1.5, by="owner")
async def updates_a_course_during_an_exam(person):
    tab, paper = await _paper(person, person.random.choice(IN_A_BROWSER))
    found = [each for each in paper.values() if not each.course.content and each.question.in_file]
    if len(paper) > 1 and found and drop(person, (asked := person.random.choice(found)).course, asked.concept):
        await update(person, asked.course, "remove")
        await _sit(
            tab,
            paper,
            [
                each
                for each in paper.values()
                if each.concept not in each.course.concepts or each.question not in each.concept.questions
            ],
        )
        assert tab.screen.css_first("li.withdrawn"), "the results do not mention the question that was removed"
