"""The scores and simulations behind docs/evidence.md."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import log
from random import Random
from statistics import fmean, geometric_mean

import pytest

from bench.teaching import placement, replay, scores, yardstick
from bench.teaching.courses import Case, deck
from bench.teaching.datasets import GRAPHS, read_graph
from bench.teaching.learners import FLASHCARD_KINDS, KINDS, Student, known_part
from bench.teaching.memories import DAY
from bench.teaching.policies import Anki, Syllabus, ThreeInARow, course_order
from bench.teaching.study import study
from bench.teaching.tutors import Classic, Guided
from tests.support import data
from tutor_actors.teaching.rules import Rules

GRAPH = {"divide": ["multiply", "subtract"], "multiply": ["add"], "subtract": ["add"], "add": ["count"], "count": []}
POLICIES = {
    "classic": Classic,
    "guided": Guided,
    "syllabus": partial(Syllabus, exercises=3, revisions=1),
    "three in a row": partial(ThreeInARow, days=(1, 3), repair=1),
}
NO_NOISE = placement.NOISES["none"]


def figures(forecasts):
    return [round(score(forecasts), 3) for score in (scores.auc, scores.log_loss, scores.calibration_error)]


def taught(policy, answers, now=0.0):
    chosen = []
    for right in answers:
        chosen.append(policy.choose(now))
        policy.record(chosen[-1], bool(right), now)
    return chosen


@pytest.mark.parametrize(
    ("forecasts", "expected"),
    [
        ([(0.2, False), (0.8, True)], 1.0),
        ([(0.8, False), (0.2, True)], 0.0),
        ([(0.5, False), (0.5, True), (0.5, True)], 0.5),
        ([(0.1, False), (0.4, False), (0.35, True), (0.8, True)], 0.75),
    ],
)
def test_auc(forecasts, expected):
    assert scores.auc(forecasts) == expected


def test_log_loss_is_in_nats_and_finite():
    assert scores.log_loss([(0.5, True), (0.75, False)]) == pytest.approx((log(2) + log(4)) / 2)
    assert scores.log_loss([(1.0, False)]) == pytest.approx(-log(scores.EDGE))


def test_calibration_error_weighs_bins_by_size():
    forecasts = [(0.25, True), (0.25, False), (0.25, False), (0.25, False), (1.0, False)]
    assert scores.calibration_error(forecasts) == pytest.approx(0.2)


def test_an_answer_is_predicted_before_it_is_seen_and_learners_are_apart():
    rows = [{"learner": learner, "concept": "A", "correct": "1"} for learner in ("ann", "ann", "bob")]
    chances = [chance for chance, _ in replay.replay_answers(rows)["IRT + PFA"]]
    assert chances == pytest.approx([0.5796, 0.7683, 0.5796], abs=1e-4)


def test_a_repeat_within_the_day_is_not_scored_and_does_not_stretch_sm2():
    times = ("2026-01-01T10:00:00Z", "2026-01-01T11:00:00Z", "2026-01-03T11:00:00Z")
    forecasts = replay.replay_reviews({"card": "1", "time": time, "rating": "3"} for time in times)
    assert len(forecasts["FSRS-6"]) == 1
    assert forecasts["SM-2"] == [(pytest.approx(0.81), True)]


@pytest.mark.parametrize("kind", KINDS)
def test_hidden_memory_fades_and_gains_from_practice_and_readiness(kind):
    def recall(*, steps=5, readiness=1.0, after=10 * DAY):
        held = [KINDS[kind].memory(1.0, Random(seed)) for seed in range(100)]
        for memory in held:
            for step in range(steps):
                memory.practise(step * DAY, readiness=readiness, recalled=step > 0)
        return fmean(memory.recall((steps - 1) * DAY + after) for memory in held)

    assert 0 < recall(after=40 * DAY) < recall() < 1
    assert max(recall(steps=1), recall(readiness=0.25)) < recall()


def test_course_order_puts_prerequisites_first():
    assert course_order(GRAPH) == ["count", "add", "multiply", "subtract", "divide"]


def test_the_syllabus_moves_on_whatever_the_answers_and_revises():
    chosen = taught(Syllabus(GRAPH, exercises=2, revisions=1), [0] * 7)
    assert chosen == ["count", "count", "count", "add", "count", "add", "count"]


def test_three_in_a_row_waits_for_its_run_and_repairs_a_missed_review():
    policy = ThreeInARow(GRAPH, days=(1,), repair=1)
    assert taught(policy, [1, 1, 0, 1, 1, 1]) == ["count"] * 6
    assert policy.mastered() == {"count"}
    assert taught(policy, [0, 1, 1], now=DAY) == ["count", "count", "add"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("policy", POLICIES)
def test_every_policy_teaches_a_small_graph_repeatably(policy, kind):
    course = Case("Small", GRAPH, 10, [12])
    first, again = (yardstick.cohort(course, POLICIES[policy], 1, (kind, "strong")) for _ in range(2))
    assert first == again
    assert first[0].mark >= 0.7


@pytest.mark.parametrize("flow", [Classic, Guided])
def test_our_policy_gets_its_answers_even_past_a_break(flow):
    policy = flow(graph := deck(100))
    (outcome,) = study(graph, 40, policy, Student(graph, KINDS["traces"], "weak", 0), [2])
    assert outcome.answers == policy.tutor.learner.current().pace.answers == 80


def test_mastery_without_knowledge_counts_as_false():
    policy, student = Syllabus(GRAPH, exercises=1, revisions=0), Student(GRAPH, KINDS["traces"], "weak", 0)
    (outcome,) = study(GRAPH, 5, policy, student, [1])
    assert outcome.mark < 0.2 and outcome.false_mastery == 100


def test_ankis_rule_asks_what_is_due_then_what_is_new_and_then_nothing():
    policy = Anki(deck(2))
    assert taught(policy, [0, 1]) == ["fact 0", "fact 1"] and policy.choose(0) is None
    assert taught(policy, [1], now=DAY) == ["fact 0"] and policy.choose(DAY) is None


def test_a_rival_does_not_beat_its_own_best_setting():
    settings = [partial(Syllabus, exercises=3, revisions=revisions) for revisions in (0, 1, 4)]
    case = Case("Small", deck(12), 5, [6], kinds={"traces": KINDS["traces"]}, rivals=settings)
    with ThreadPoolExecutor(1) as pool:
        (theirs,) = yardstick.rivals(pool, case, 1)
    ratios = [geometric_mean(each.ratio for each in yardstick.scores(case, own, [theirs])) for own in theirs]
    assert min(ratios) < max(ratios) == 1


def test_with_time_to_spare_a_deck_is_held_as_well_as_anki_holds_it():
    case = Case("Small", deck(40), 20, [60], kinds=FLASHCARD_KINDS)
    ours, anki = (yardstick.cohort(case, make, 2, ("flashcards", "strong"))[0] for make in (Guided, Anki))
    assert ours.mark > 0.92 and ours.answers < 1.3 * anki.answers


@pytest.mark.parametrize("share", placement.SHARES.values())
def test_placement_without_noise_finds_exactly_what_is_known(share):
    known = known_part(GRAPH, share, Random(0))
    assert all(need in known for name in known for need in GRAPH[name])
    outcome = placement.place(GRAPH, known, NO_NOISE, Random(0))
    assert (outcome.placed, outcome.wrongly_placed) == (len(known), 0)
    assert 2 * len(known) <= placement.answers_to_study(GRAPH, known, NO_NOISE, Random(0)) <= 5 * len(known)


def test_lucky_guesses_count_as_wrongly_placed():
    assert placement.place(GRAPH, set(), placement.Noise(slip=0, guess=1), Random(0)).wrongly_placed == len(GRAPH)


@pytest.mark.data
def test_prediction_on_the_spanish_log():
    forecasts = replay.replay_answers(data.read_rows("spanish.csv.gz"))
    assert figures(forecasts["IRT + PFA"]) == [0.831, 0.422, 0.021]
    assert figures(forecasts["Fixed BKT"]) == [0.816, 0.457, 0.084]


@pytest.mark.data
def test_fsrs_on_the_anki_log():
    forecasts = replay.replay_reviews(data.read_rows("anki-reviews.csv.gz"))["FSRS-6"]
    assert len(forecasts) == 5_329
    assert figures(forecasts)[:2] == [0.714, 0.459]


@pytest.mark.data
def test_our_schedule_predicts_the_anki_log_about_as_well_as_fsrs():
    forecasts = replay.replay_schedule(data.read_rows("anki-reviews.csv.gz"), Rules())
    assert len(forecasts) == 5_329 and scores.log_loss(forecasts) < 0.465


@pytest.mark.data
def test_an_expert_tests_out_of_exercism_within_17_probes():
    graph = read_graph(data.FOLDER / GRAPHS["Exercism"])
    outcome = placement.place(graph, set(graph), NO_NOISE, Random(0))
    assert outcome.placed == len(graph)
    assert outcome.probes <= 17


@pytest.mark.data
@pytest.mark.parametrize("file", GRAPHS.values())
def test_a_beginner_is_out_within_8_probes(file):
    outcome = placement.place(read_graph(data.FOLDER / file), set(), NO_NOISE, Random(0))
    assert outcome.placed == 0
    assert outcome.probes <= 8
