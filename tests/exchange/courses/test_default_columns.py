"""Which columns of a word list with no header are taken."""

import pytest

from tests.support.courses import cards, read

WORDS = {("chat", "cat"), ("chien", "dog"), ("loup", "wolf")}


@pytest.mark.parametrize(
    "row",
    [
        "{front},{back},anything {n}",
        "{n},{front},{back}",
        "w00{n},{front},{back}",
        "{front},noun,{back}",
        "{front},https://example.org/{front},{back}",
        "{front},[sound:{front}.mp3],{back}",
        "{front},{front}.png,{back}",
        "3f2b8c1{n}-9d4e-4a6b-8c7d-0123456789ab,{front},{back}",
    ],
)
def test_they_are_the_first_two_that_are_not_numbers_addresses_or_constant(row):
    found = read(".csv", "\n".join(row.format(n=n, front=front, back=back) for n, (front, back) in enumerate(WORDS)))
    assert cards(found) == WORDS and any("You can choose others" in each.text for each in found.remarks)


def test_a_name_with_a_figure_is_no_id():
    assert ("B1", "thiamine") in cards(read(".csv", "B1,thiamine,pork\nB2,riboflavin,milk\nB3,niacin,fish"))


def test_two_columns_are_taken_whatever_they_hold():
    assert ("cat", "a.png") in cards(read(".csv", "cat,a.png\ndog,b.png\nwolf,c.png"))
