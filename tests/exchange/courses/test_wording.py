"""What is said about a file, in both languages."""

import json
import re
from string import Formatter

import pytest

from tests.support.courses import faults, read
from tutor_actors.exchange.sentences import Sentence
from tutor_actors.messages import CATALOGUES

ENGLISH, FRENCH = (CATALOGUES[language]["file"] for language in ("en", "fr"))


def blanks(text):
    return {part[1:] for part in Formatter().parse(text) if part[1]}


def said(language, **question):
    document = {"elements": [{"name": "a", "questions": [{"question": "q", "key": "k"} | question]}]}
    (reason,) = read(".json", json.dumps(document), language=language).left_out
    return re.sub(r"\s", " ", reason)


def test_each_french_sentence_takes_the_values_of_its_english_one():
    assert {key: blanks(text) for key, text in FRENCH.items()} == {key: blanks(text) for key, text in ENGLISH.items()}
    assert [key for key in ENGLISH if FRENCH[key] == ENGLISH[key]] == ["both"]


def test_numbers_and_lists_of_names_follow_the_language():
    assert Sentence("too_many_lines", limit=600_000).text("fr").endswith("600\u202f000 lignes.")
    names = Sentence("nearest", names=["{a}"] * 99)
    assert names.text("en").endswith('"{a}" and more.') and names.text("fr").endswith("«\xa0{a}\xa0», entre autres.")


@pytest.mark.parametrize(
    ("question", "english", "french"),
    [
        ({"key": "k" * 501, "check": "code"}, "An answer that is marked has at most 500 characters.", "Une réponse à corriger compte au plus 500 caractères."),
        ({"explanation": "e" * 15_000}, "explanation: should have at most 12,000 characters.", "explanation : au plus 12 000 caractères."),
        ({"also": ["a"] * 31}, "also: should have at most 30 items.", "also : au plus 30 éléments."),
        ({"tolerance": -1}, "tolerance: should be at least 0.", "tolerance : au moins 0."),
        ({"exact": "oui", "also": "x"}, "in square brackets. exact: should be true or false.", "entre crochets. exact : doit valoir true ou false."),
        ({"key": "$1/0$"}, 'The answer "1/0" has no value.', "La réponse « 1/0 » n’a pas de valeur."),
        ({"question": "{a}", "key": "1/a", "variables": {"a": "0, 1"}}, "has no value.", "n’a pas de valeur."),
    ],
)  # fmt: skip
def test_a_value_that_does_not_fit_is_explained_in_both(question, english, french):
    assert said("en", **question).endswith(english)
    assert said("fr", **question).endswith(french)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ({"titel": "x"}, 'Unknown key "sources.0.titel". Did you mean "title"? Known: title, url.'),
        ({"zzz": "x"}, 'Unknown key "sources.0.zzz". Known: title, url.'),
        (3, "sources.0: should be an object with title, url."),
    ],
)
def test_a_wrong_object_is_told_which_keys_it_may_have(source, expected):
    assert faults(".json", json.dumps({"concepts": ["a"], "sources": [source]})) == [f"line 1: {expected}"]
