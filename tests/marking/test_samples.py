"""Questions that give their key away. The verdicts here are model-labelled."""

import pytest

from tests.support.marking import frozen
from tutor_actors.marking.keys import is_given_away


@pytest.mark.parametrize(
    ("check", "key", "question", "given_away"),
    [
        ("number", "3/4", "Simplify 6/8. Reply with a fraction (e.g. 3/4).", True),
        ("number", "0.75", "Simplify 6/8. Answer like 3/4", True),
        ("number", "12", "Combien font 3 × 4 ? (par exemple : 12)", True),
        ("number", "12", "三乘四是多少？（例如：12）", True),
        ("number", "2.5", "Half of 5? Just the number, for example 2.5 or 7.", True),
        ("math", "2x+2", "Expand 2(x+1). Format: `2x + 2`", True),
        ("math", "x=2 or x=3", "Solve it. Write your answer like x = 2 or x = 3.", True),
        ("text", "Paris", 'Capital of France? Reply with one word, such as "Paris".', True),
        ("text", "der Hund", "The dog? (z. B. der Hund)", True),
        ("code", "len(xs)", "How long is xs? (e.g. len(xs))", True),
        ("number", "3/4", "Simplify 6/8. Reply with a fraction (e.g. 1/2).", False),
        ("number", "3", "Simplify 6/2 (e.g. 3.5 or 13).", False),
        ("number", "5", "Which is the median of 3, 5 and 9?", False),
        ("text", "yes", "Is 7 prime? Answer yes or no.", False),
        ("text", "ser", "Which verb is for traits, like height: ser or estar?", False),
        ("text", "mammals", "Animals such as whales are what?", False),
    ],
)
def test_a_sample_reply_that_would_pass_gives_the_key_away(check, key, question, given_away):
    assert is_given_away(frozen(check, key, question)) is given_away


def test_so_does_the_number_without_its_unit_or_the_text_of_an_option():
    assert is_given_away(frozen("number", "5", "How long? (e.g. 5)", unit="cm"))
    assert is_given_away(frozen("choice", "tin", "Which? (e.g. tin)", options=("tin", "lead")))
    assert not is_given_away(frozen("choice", "tin", "Which? (e.g. A or B)", options=("tin", "lead")))
