"""One simulated learner studying one course under one policy."""

from collections.abc import Sequence
from typing import NamedTuple

from bench.teaching.datasets import Graph
from bench.teaching.learners import Student
from bench.teaching.memories import DAY
from bench.teaching.policies import Policy

KNOWN = 0.7  # hidden recall under which a mastery is false
ANSWER_SECONDS = 90


class Outcome(NamedTuple):
    mark: float  # expected on a test of the whole course: the mean of the hidden recall
    answers: float
    false_mastery: float  # percent of the mastered that are not known
    spent_on_prior: float  # answers on what was known before the course began


def study(graph: Graph, offered: int, policy: Policy, student: Student, tests: Sequence[int]) -> list[Outcome]:
    """An outcome for each day of `tests`. A test comes before that day's session, and teaches nothing.

    The learner gives up to `offered` answers a day, and stops when the policy has nothing to ask.
    """
    outcomes, answers, on_prior = [], 0, 0
    for day in range(max(tests) + 1):
        if day in tests:
            recalls, mastered = {name: student.recall(name, day * DAY) for name in graph}, policy.mastered()
            false_mastery = 100 * sum(recalls[name] < KNOWN for name in mastered) / max(1, len(mastered))
            outcomes.append(Outcome(sum(recalls.values()) / len(graph), answers, false_mastery, on_prior))
        if day < max(tests) and student.studies_on(day):
            for answer in range(offered):
                now = day * DAY + answer * ANSWER_SECONDS
                if (concept := policy.choose(now)) is None:
                    break
                answers, on_prior = answers + 1, on_prior + (concept in student.knew)
                policy.record(concept, student.answer(concept, now), now)
            policy.close_session()
    return outcomes
