"""What a learner does with an assistant."""

from datetime import timedelta

from tests.journeys.chat import Chat
from tests.journeys.tables import move
from tests.journeys.tabs import Tab


def _chat(person):
    return Chat(person, person.random.choice(person.courses))


@move(12, by="chatter")
async def is_taught(person):
    await _chat(person).teach(person.random.randint(2, 7))


@move(2, by="chatter")
async def leaves_a_drill_open(person):
    if drill := await (chat := _chat(person)).next_drill():
        await chat.ask(drill)
        await (await Tab(person).open()).work()


@move(3, by="chatter")
async def answers_a_round(person):
    step = await (chat := _chat(person))("next_step")
    if "open_drill" in step or "send only count" not in step["next"]["why"]:
        return
    served = await chat("drill", count=5)
    drills = served.get("round", [served])
    asked = [await chat.ask(each) for each in drills]
    pairs = [chat.reply(*each) for each in zip(drills, asked, strict=True)]
    results = (await chat("grade", answers=[reply for _, reply in pairs]))["results"]
    for (answer, reply), result in zip(pairs, results, strict=True):
        await chat.marked(answer, reply, result)


@move(2, by="chatter")
async def takes_back_an_answer(person):
    if drill := await (chat := _chat(person)).next_drill():
        answer = await chat.grade(drill)
        disputing = bool(drill.get("stocked")) and (chat.course.of_a_class or person.random.random() < 0.6)
        if disputing or not chat.course.of_a_class:
            person.says("disputes it" if disputing else "has it undone")
            await (
                chat("grade", drill_id=drill["drill_id"], dispute="The key is wrong")
                if disputing
                else chat("undo_answer")
            )
            person.takes_back(answer, disputing=disputing)


@move(2, by="chatter")
async def has_a_card_added(person):
    if (chat := _chat(person)).course.of_a_class:
        return
    card = person.journey.author.fact()
    question, card.in_file = card.questions[0], False
    await chat("decompose", elements=[{"name": card.name, "kind": "fact"}])
    chat.course.concepts.append(card)
    await chat(
        "add_questions",
        questions=[{"element": card.name, "question": question.text, "check": "text", "key": question.key}],
    )


@move(1, by="chatter")
async def has_a_skill_renamed(person):
    course = (chat := _chat(person)).course
    if not (course.of_a_class or course.content) and (
        skills := [each for each in course.concepts if each.kind == "skill"]
    ):
        skill, name = person.random.choice(skills), person.journey.author.word().title()
        await chat("edit_graph", rename={skill.name: name})
        skill.name = name


@move(2.5, by="chatter")
async def archives_a_course_for_a_while(person):
    if (course := person.random.choice(person.courses)).of_a_class:
        return
    await person.tool("archive_domain", domain_id=person.id_of(course))
    person.courses.remove(course)
    person.promise = None
    try:
        person.journey.go_to(person.journey.today + timedelta(person.random.choice([1, 1, 8])))
        await person.notice("archived", course)
        await (await Tab(person, "script").open()).work(3)  # none of its questions would be recognised
    finally:
        await person.tool("unarchive_domain", domain_id=person.id_of(course))
        person.courses.append(course)
