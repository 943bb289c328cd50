from datetime import UTC, datetime, timedelta
from itertools import accumulate

import fsrs as library
import pytest

from tutor_actors.algorithms import bkt, fsrs, kst, prediction, sm2
from tutor_actors.algorithms.fsrs import DAY, Rating


def test_bkt_check_values():
    rights = list(accumulate(range(60), lambda p, _: bkt.update(p, True), initial=bkt.PRIOR))
    assert [round(p, 4) for p in (*rights[1:5], rights[-1])] == [0.4167, 0.7602, 0.8976, 0.9302, 0.9385]
    assert round(bkt.update(bkt.PRIOR, False), 4) == 0.1610


@pytest.mark.parametrize(
    ("error_type", "options", "expected"),
    [
        ("", 0, (0.10, 0.20)),
        ("LOGIC_ERROR", 0, (0.10, 0.20)),
        ("SYNTAX_ERROR", 0, (0.25, 0.20)),
        ("KNOWLEDGE_GAP", 0, (0.10, 0.10)),
        ("", 2, (0.10, 0.5)),
        ("", 8, (0.10, 0.20)),
    ],
)
def test_slip_and_guess(error_type, options, expected):
    assert bkt.noise(error_type, options=options) == pytest.approx(expected)


def test_the_worked_example_of_prediction():
    learner, skills = prediction.NEW_LEARNER, dict.fromkeys("AB", prediction.NEW_CONCEPT)
    for name, correct, *expected in [
        ("A", True, 0.5796, 0.1478, 0.5955),
        ("A", True, 0.7683, 0.2451, 0.9248),
        ("A", False, 0.8391, -0.0419, 0.5193),
        ("B", True, 0.5914, 0.0817, 0.6054),
        ("B", False, 0.7560, -0.1389, 0.2643),
        ("A", True, 0.6423, -0.0454, 0.7770),
    ]:
        predicted = prediction.predict(learner=learner, concept=skills[name])
        learner, skills[name] = prediction.update(learner=learner, concept=skills[name], correct=correct)
        assert [round(value, 4) for value in (predicted, learner.belief.mean, skills[name].belief.mean)] == expected


@pytest.mark.parametrize(
    ("ratings", "intervals", "ease"),
    [
        ([Rating.Easy] * 4, [1, 6, 17, 48], 2.9),
        ([Rating.Good] * 4, [1, 6, 15, 38], 2.5),
        ([Rating.Easy, Rating.Easy, Rating.Again, Rating.Good, Rating.Good], [1, 6, 1, 1, 6], 2.7),
    ],
)
def test_sm2_sequences(ratings, intervals, ease):
    cards = list(accumulate(ratings, lambda card, rating: sm2.review(card, rating, 0), initial=sm2.Card()))[1:]
    assert [card.due / DAY for card in cards] == intervals
    assert cards[-1].ease == pytest.approx(ease)


def test_sm2_ease_has_a_floor():
    card = None
    for _ in range(30):
        card = sm2.review(card, Rating.Hard, 0)
    assert (card.ease, card.interval_days) == (1.3, 36_500)


def test_our_compact_card_follows_the_library():
    scheduler = library.Scheduler(learning_steps=(), relearning_steps=(timedelta(minutes=10),), enable_fuzzing=False)
    theirs, ours, now = library.Card(card_id=1), None, datetime(2027, 1, 1, tzinfo=UTC)
    for rating, hours in [(3, 50), (3, 300), (1, 1), (1, 30), (3, 100), (2, 0.1), (4, 900), (1, 2)]:
        theirs, _ = scheduler.review_card(theirs, Rating(rating), now)
        ours = fsrs.review(ours, Rating(rating), now.timestamp())
        now += timedelta(hours=hours)
        assert (ours.stability, ours.difficulty, ours.due) == (
            theirs.stability,
            theirs.difficulty,
            theirs.due.timestamp(),
        )
        assert fsrs.retrievability(ours, now.timestamp()) == pytest.approx(
            scheduler.get_card_retrievability(theirs, now)
        )


@pytest.mark.parametrize("retention", [0.8, 0.75, 0.65])
def test_falls_below_solves_the_curve(retention):
    card = fsrs.review(None, Rating.Good, 0)
    crossing = fsrs.falls_below(card, retention)
    assert fsrs.retrievability(card, crossing) < retention <= fsrs.retrievability(card, crossing - 1)


def test_knowledge_spaces():
    graph = {"d": ["b", "c"], "b": ["a"], "c": ["a"], "a": []}
    assert kst.find_cycle(graph) is None
    assert kst.find_cycle({"a": ["b"], "b": ["c"], "c": ["a"]}) == ["a", "b", "c", "a"]
