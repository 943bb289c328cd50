import pytest

from tutor_actors import Refusal
from tutor_actors.marking.answers import mark
from tutor_actors.model.questions import Question
from tutor_actors.teaching.graph.passages import passages


def marked(check, answer, **frozen):
    return mark(Question("?", check, 0, **frozen), answer, None)


@pytest.mark.parametrize(
    ("key", "answers"),
    [
        ("0.5", ["0.5", ".5", "1/2", "0,5", " 0.50 ", "½", "5e-1", "+0,500", "1 / 2", "0.5.", "０．５"]),
        ("-3", ["−3", "- 3", "-3.0", "–3", "-6/2"]),
        ("1000", ["1e3", "1 000", "1\u202f000", "1'000", "1,000.0", "1.000,0", "1 × 10^3", "1000."]),
        ("1.5", ["1 1/2", "1½", "3/2", "1,5", "1.500"]),
        ("1234567", ["1,234,567", "1.234.567", "1 234 567"]),
        ("3.142", ["3.142"]),
        ("0.3", ["3/10"]),
    ],
)
def test_numbers_as_people_type_them(key, answers):
    assert [answer for answer in answers if not marked("number", answer, key=key).correct] == []


@pytest.mark.parametrize(
    ("answer", "correct"), [("3.15", True), ("3.13", True), ("3.1501", False), ("I don’t know", False)]
)
def test_tolerance_is_exact_at_its_edges(answer, correct):
    assert marked("number", answer, key="3.14", tolerance=0.01).correct is correct


@pytest.mark.parametrize("answer", ["1,000", "1.000", "12,345"])
def test_an_ambiguous_number_is_asked_for_again(answer):
    with pytest.raises(Refusal, match="ambiguous_number"):
        marked("number", answer, key="1000")


@pytest.mark.parametrize(
    "answer",
    [
        "500+500",
        "__import__('os')",
        "2³",
        "1/0",
        "nan",
        "inf",
        "1e999999999",
        "9" * 4000,
        "5 cm",
        "1 or 2",
        "1 00",
        "-",
    ],
)
def test_what_is_not_one_number_is_asked_for_again(answer):
    with pytest.raises(Refusal, match="not_a_number"):
        marked("number", answer, key="1000")


@pytest.mark.parametrize(
    ("answer", "correct", "accents_only"),
    [
        (" L’ÉTÉ! ", True, False),
        ("l'e\u0301te\u0301", True, False),
        ("the  summer.", True, False),
        ("l'ete", False, True),
        ("l'hiver", False, False),
    ],
)
def test_text(answer, correct, accents_only):
    result = marked("text", answer, key="l'été", also=("The summer",))
    assert (result.correct, result.near_miss == "accents") == (correct, accents_only)


def test_a_key_of_punctuation_is_not_matched_by_other_punctuation():
    assert [marked("text", answer, key=";").correct for answer in ";."] == [True, False]


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        ("Sie", True),
        ("sie", False),
        ("b", True),
        ("(B)", True),
        ("B.", True),
        ("B) Sie", True),
        ("c", False),
        ("a", False),
        ("?", False),
    ],
)
def test_a_choice_is_its_text_or_else_its_letter(answer, correct):
    assert marked("choice", answer, key="Sie", options=("du", "Sie", "sie")).correct is correct


@pytest.mark.parametrize("answer", ["SIE", "d", "a or b", "B) du"])
def test_an_unclear_choice_is_asked_for_again(answer):
    with pytest.raises(Refusal, match="not_an_option") as refusal:
        marked("choice", answer, key="Sie", options=("du", "Sie", "sie"))
    assert refusal.value.facts == {"last_letter": "C"}


def test_notes_keep_their_headings():
    text = "Intro\r\n\r\n## Powers\r\nOne.\r\n\r\nTwo.\r\n- three\r\n# End"
    assert passages(text) == ["Intro", "## Powers\nOne.", "## Powers\nTwo.", "## Powers\n- three", "# End"]
    nested = "## Powers\n### Example\nOne.\n\nMistakes:\n- two\n## Sums\nThree."
    assert passages(nested) == [
        "## Powers\n### Example\nOne.",
        "## Powers\n### Example\nMistakes:\n- two",
        "## Sums\nThree.",
    ]
