"""Nothing locked is shown or credited, no key shows early, and a key that was just shown earns no clean pass."""

import json

from tests.journeys.people import MASTERED
from tests.journeys.tables import check


def _may_be_locked(person, course, concept):
    look = person.looks[course]
    slipped = any(not each.right and each.concept in concept.requires for each in person.answers[look.answers :])
    return concept.requires and (look.states.get(concept, "locked") == "locked" or slipped)


@check("asked")
async def nothing_locked_is_asked(person, asked, tab):
    if _may_be_locked(person, asked.course, asked.concept):
        assert (await person.fresh_look(asked.course)).states[asked.concept] != "locked", f"{asked.concept} is locked"


async def _shows_no_locked_lesson(person, source, where):
    for course in person.courses:
        for concept in course.concepts if course in person.looks else []:
            if concept.summary and _may_be_locked(person, course, concept) and concept.summary in source:
                assert not where.startswith(person.addresses[course] + "?") and where != person.addresses[course], (
                    f"{where} shows the lesson of {concept}"
                )
                assert (await person.fresh_look(course)).states[concept] != "locked", (
                    f"{where} shows the lesson of the locked {concept}"
                )


@check("page")
async def no_page_shows_a_locked_lesson(person, page):
    if page.root:
        await _shows_no_locked_lesson(person, page.source, page.address)


@check("result")
async def no_tool_shows_a_locked_lesson(person, tool, result):
    await _shows_no_locked_lesson(person, json.dumps(result), tool)


@check("look")
def locks_follow_the_graph(person, course, look, before):
    for concept, state in look.states.items():
        if state not in (*MASTERED, "disputed"):
            missing = [each for each in concept.requires if look.states[each] not in MASTERED]
            assert (state == "locked") == bool(missing), f"{concept} is {state}, and lacks {missing}"


@check("asked")
def no_key_comes_with_its_question(person, asked, tab):
    secret = asked.question.secret
    assert not secret or secret not in asked.source, f"the key of “{asked.wording}” comes with it"


def _unseen_keys(person):
    """A card's key is no secret if it is its sibling's front."""
    seen = {question for question, _ in person.keys_seen} | {each.asked.question for each in person.answers}
    concepts = (each for course in person.courses for each in course.concepts if not each.note)
    return [each.secret for concept in concepts for each in concept.stock if each.secret and each not in seen]


@check("page")
def no_page_shows_a_key_early(person, page):
    """An export or a preview may hold the keys of their own courses, and a question that they judge shows its key."""
    is_their_own = "owner" in person.roles and page.address.startswith(("/export.json", "/upload/preview"))
    if not is_their_own and 'id="key"' not in page.source:
        shown = [each for each in _unseen_keys(person) if each in page.source]
        assert not shown, f"{page.address} shows the key {shown}"


@check("answer")
def a_key_just_shown_earns_no_clean_pass(person, answer):
    if answer.right and answer.copied and not answer.asked.is_self_judged:
        before = person.answers[person.answers.index(answer) - 1]
        at_once = before.concept is answer.concept and not before.right and not before.taken_back
        if answer.concept.kind == "skill" or (at_once and "exam" not in (before.asked.mode, answer.asked.mode)):
            assert not answer.clean, f"the key of “{answer.asked.wording}” was just shown, and its pass is clean"


@check("look")
def copying_masters_no_skill(person, course, look, before):
    for concept, state in look.states.items() if before else []:
        if (
            concept.kind == "skill"
            and state in MASTERED
            and before.states.get(concept) not in MASTERED
            and concept not in person.unsettled
        ):
            passes = [each for each in person.answers_on(concept, before.answers) if each.right]
            assert not all(each.copied for each in passes), f"{concept} was mastered with keys that were just shown"


@check("look")
def one_question_masters_no_skill(person, course, look, before):
    for concept, state in look.states.items():
        if concept.kind == "skill" and state in MASTERED:
            passed = {each.asked.identity for each in person.answers_on(concept) if each.right}
            assert len(passed) > 1, f"{concept} was mastered with {len(passed)} questions"
