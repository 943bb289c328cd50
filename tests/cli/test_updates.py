"""Which card and which question is still the same one after an update, and which cards are siblings."""

import csv
import io
import json
import random
from itertools import product

import pytest

from tests.support.classes import classroom
from tests.support.courses import collection, package
from tests.support.stock import stock
from tests.support.tutor import ANA, BEN
from tutor_actors import Clock

SHORE, MONEY, OTHER = "bank,la rive\n", "bank,la banque\n", "cat,le chat\n"
REVERSED = "#separator:tab\n#html:false\n#notetype column:1\n"


@pytest.fixture
async def give(cli, tutor, clock, tmp_path):
    clock.time = Clock().now()  # commands read the real clock
    await cli("token", ANA, BEN)

    async def run(content, *flags, suffix=".csv", learner=ANA):
        file = content
        if isinstance(content, str):
            (file := tmp_path / f"course{suffix}").write_text(content, "utf-8")
        await cli("assign", file, learner, "--name", "Words", "--update", *flags)
        return (await tutor.state(learner)).current()

    return run


async def study(tutor, back, learner=ANA):
    course = (await tutor.state(learner)).current().course
    (name,) = (course.concepts[key].name for key, stock in course.questions.items() if stock[0].key == back)
    drill = await tutor("drill", learner=learner, element=name)
    assert (await tutor("grade", learner=learner, drill_id=drill["drill_id"], answer=back))["correct"]


def studied(enrolment):
    assert len(enrolment.course.ids) == len(enrolment.course.concepts)
    return {enrolment.course.questions[key][0].key for key in enrolment.progress}


@pytest.mark.parametrize(
    ("updates", "expected"),
    [
        ([MONEY + SHORE], {"la rive"}),
        ([MONEY], set()),
        ([MONEY, MONEY + SHORE], {"la rive"}),
        ([MONEY, "bank,le banc\n" + MONEY], set()),
        ([MONEY, "bank,le banc\n" + SHORE + MONEY], {"la rive"}),
        (["bank,le talus\n" + MONEY + SHORE], {"la rive"}),
        ([MONEY + "bank,le bord\n"], {"le bord"}),
        (["bank,un talus\n" + MONEY + "bank,la rive (f)\n"], {"la rive (f)"}),
        (["bank,x\nbank,y\n"], set()),
        ([MONEY + "side of a river,la rive\n"], {"la rive"}),
        (["Bank,la rive\n" + MONEY], {"la rive"}),
        ([MONEY + "shore,la rive\nedge,la rive\n"], set()),
    ],
)
async def test_a_card_keeps_its_own_progress_beside_another_with_that_front(give, tutor, cli, updates, expected):
    await give(SHORE + MONEY + OTHER)
    await study(tutor, "la rive")
    for rows in updates:
        enrolment = await give(rows + OTHER)
    assert studied(enrolment) == expected
    assert studied(await give(rows + OTHER, "--keep")) == expected and (await cli("check")).startswith("OK")


async def test_through_any_updates_a_card_that_stays_keeps_its_id_and_no_two_share_a_name(give):
    dice, cards = random.Random(0), list(product(("a", "A", "a (2)", "b", "c"), ("un", "deux", "trois")))
    before = {}
    for _ in range(60):
        rows, flag = dice.sample(cards, dice.randint(1, 7)), dice.choice(["--keep", "--remove", "--remove"])
        course = (await give("question,answer\n" + "".join(f"{a},{b}\n" for a, b in rows), flag)).course
        after = {(stock[0].text, stock[0].key): key for key, stock in course.questions.items()}
        assert len(course.ids) == len(course.concepts) and after.keys() >= set(rows)
        assert all(after[card] == before[card] for card in rows if card in before)
        before = after


async def test_twins_keep_their_progress_through_a_merge_and_a_deletion(give, tutor):
    first = await give(SHORE + MONEY)
    await study(tutor, "la banque")
    merged = await give(MONEY, "--keep")
    assert studied(merged) == {"la banque"} and len(merged.course.concepts) == 2
    await tutor("delete_domain", domain_id=first.id, confirm=True)
    assert studied(await give(MONEY + SHORE)) == {"la banque"}


async def test_in_a_class_a_new_twin_does_not_inherit_from_one_that_went(site):
    async with classroom(site) as room:
        await room.open()
        await room.enrol("Ana")
        await room.assign(SHORE + MONEY)
        await study(room.tutor, "la banque", "ana")
        for rows, expected in ((MONEY + SHORE, {"la banque"}), (SHORE, set()), (SHORE + "bank,le talus\n", set())):
            await room.assign(rows)
            assert studied((await room.tutor.state("ana")).current()) == expected


async def test_a_back_that_many_cards_share_does_not_pass_progress_on(give, tutor):
    await give("Hund,der\nKatze,die\nMaus,die\n2 + 2,4\n")
    await study(tutor, "4")
    assert studied(await give("Hund,der\nKatze,die\nMaus,die\n1 + 3,4\n")) == set()


async def test_a_card_from_anki_keeps_its_progress_and_its_id_when_both_sides_change(give, tutor, tmp_path):
    before = await give(package(tmp_path, [("Basic", "D", "one", "un"), ("Basic", "D", "two", "deux")]))
    ids = {stock[0].key: stock[0].id for stock in before.course.questions.values()}
    await study(tutor, "deux")
    with collection(tmp_path) as anki:
        note = anki.get_note(anki.find_notes("two")[0])
        note.fields[:] = "a pair", "une paire"
        anki.update_note(note)
    after = await give(package(tmp_path, []))
    assert studied(after) == {"une paire"}
    assert [stock[0].id for stock in after.course.questions.values()] == [ids["un"], ids["deux"]]


def sums(*questions):
    fields = [{"question": text, "key": key, "options": list(options)} for text, key, *options in questions]
    return json.dumps({"elements": [{"name": "Sums", "questions": fields}]})


FIRST = [
    ("What is 2 + 3?", "6"),
    ("What is 10 - 6?", "4"),
    ("Which is even?", "8", "3", "8", "9"),
    ("Which is even?", "2", "1", "2", "5"),
    ("What is a sum of equal terms called?", "a product"),
    ("Is zero even?", "yes"),
]


@pytest.mark.parametrize(
    ("questions", "were"),
    [
        (FIRST[::-1], [5, 4, 3, 2, 1, 0]),
        ([("What is 2 + 3?", "5"), ("Take 6 from 10.", "4"), ("Name repeated adding.", "a product")], [0, 1, 4]),
        ([("Pick the even one.", "2", "5", "2", "1"), ("Which is even?", "8", "3", "8", "7")], [3, 2]),
        ([("What is 10 - 7?", "3"), ("What is 2 + 2?", "4"), ("Can seven be divided?", "yes")], [None] * 3),
        ([("Name repeated adding.", "a product"), ("What does multiplying give?", "a product")], [None] * 2),
    ],
)
async def test_a_question_keeps_its_id_unless_that_would_be_a_guess(give, questions, were):
    ids = [each.id for each in (await give(sums(*FIRST), suffix=".json")).course.questions[1]]
    after = (await give(sums(*questions), suffix=".json")).course.questions[1]
    assert [ids.index(each.id) if each.id in ids else None for each in after] == were


async def test_the_answers_file_names_a_question_by_one_id_through_a_dispute_and_a_rewording(tutor, cli):
    await tutor.topic([{"name": "Sums"}])
    for text in ("What is 6 and 7 together?", "What is 6 + 7?"):
        await stock(tutor, "Sums", {"question": text, "check": "number", "key": "13"})
        drill = await tutor("drill", element="Sums")
        await tutor("grade", drill_id=drill["drill_id"], answer="67")
        await tutor("grade", drill_id=drill["drill_id"], dispute="It is unclear")
    first, second = csv.DictReader(io.StringIO((await cli("export", ANA, "--csv")).removeprefix("\ufeff")))
    assert first["question"] != second["question"] and first["question_id"] == second["question_id"] != ""


def families(enrolment):
    found = {}
    for key, concept in enrolment.course.concepts.items():
        found.setdefault(concept.note, set()).add(enrolment.course.questions[key][0].key.split("\n")[0])
    return found.pop("", set()), sorted(map(sorted, found.values()))


NOTES = [
    ("Basic (and reversed card)", "D", "Apfel", "apple"),
    ("Cloze", "D", "{{c1::Bern}} is in {{c2::Switzerland}}"),
    ("Cloze", "D", "{{c1::Rome}} is in Italy"),
    ("Basic", "D", "Birne", "pear"),
    ("Basic", "D", "pear", "Birne"),
]
FAMILIES = ({"Rome"}, [["Apfel", "apple"], ["Bern", "Switzerland"], ["Birne", "pear"]])


@pytest.mark.parametrize("suffix", [".md", ".json", ".txt"])
async def test_siblings_are_found_and_survive_an_export(give, cli, tmp_path, suffix):
    text = REVERSED + "".join("\t".join([kind, *fields]) + "\n" for kind, _, *fields in NOTES)
    assert families(await give(package(tmp_path, NOTES) if suffix == ".json" else text, suffix=".txt")) == FAMILIES
    await cli("course", "export", "--learner", ANA, "-o", file := tmp_path / f"out{suffix}")
    assert families(await give(file, learner=BEN)) == FAMILIES


async def test_two_rows_that_are_each_others_reverse_are_siblings(give):
    assert families(await give("cat,chat\ndog,chien\nChat,cat\n")) == ({"chien"}, [["cat", "chat"]])
