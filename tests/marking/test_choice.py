import pytest
from msgspec.structs import replace

from tests.support.marking import frozen, said


def shuffles(key, *options):
    return [frozen("choice", key, drill_id=str(seed), options=options) for seed in range(40)]


@pytest.mark.parametrize("options", [("A", "B", "AB", "O"), ("a", "an", "the"), ("C", "D", "E", "F", "G")])
def test_every_letter_and_every_text_means_its_own_option(options):
    for key in options:
        for drill in shuffles(key, *options):
            for letter, option in zip("ABCDE", drill.options, strict=False):
                assert {said(drill, letter), said(drill, option)} == {"right" if option == key else "wrong"}


def test_a_letter_that_is_another_options_text_is_asked_for_again_whichever_is_right():
    for key in "AB":
        stored = replace(frozen("choice", key, options=("A", "B")), options=("B", "A"))
        assert {said(stored, answer) for answer in ("A", "b.")} == {"again: letter_or_text"}
        assert (said(stored, "A) B") == "right") == (key == "B")


@pytest.mark.parametrize(
    "last", ["All of the above", "None of these.", "Aucune de ces réponses", "Todas las anteriores", "以上都不是"]
)
def test_an_option_about_the_others_stays_last(last):
    orders = {drill.options for drill in shuffles("tin", "tin", last, "lead", "None survive")}
    assert {order[-1] for order in orders} == {last} and len(orders) == 6


@pytest.mark.parametrize("options", [("tin", "lead", "Both A and B"), ("A) tin", "B) lead", "C) zinc")])
def test_options_that_rely_on_their_letters_are_not_shuffled(options):
    drills = shuffles("tin", *options)
    assert {drill.options for drill in drills} == {options}
    assert {said(drills[0], answer) for answer in ("a", "Tin")} == {"right"}


@pytest.mark.parametrize(
    "answer",
    [
        "Ｂ",
        "b\u200f",
        "The answer is B.",
        "Réponse B",
        "B - 5!",
        "**B**",
        "5!",
        "B 5!",
        "5! (B)",
        "B?",
        "I think it's B",
        "٥!",
    ],
)
def test_ways_to_choose(answer):
    assert said(replace(frozen("choice", "5!", options=("5", "5!")), options=("5", "5!")), answer) == "right"
