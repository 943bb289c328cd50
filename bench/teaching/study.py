"""One simulated learner studying one course under one policy."""

from collections.abc import Sequence
from typing import NamedTuple

from bench.teaching.datasets import Graph
from bench.teaching.learners import Student
from bench.teaching.memories import DAY
from bench.teaching.policies import Policy

KNOWN = 0.7  # hidden recall from which a concept counts as known
ALREADY_KNOWN = 0.9  # and from which an exercise on it counts as spent on the known
ANSWER_SECONDS = 90


class Timetable(NamedTuple):
    answers: int  # a session
    every_days: int


class Outcome(NamedTuple):
    known: float
    recall: float  # summed over the concepts: the expected score in an exam, which needs no cut-off
    false_mastery: float  # percent of the mastered that are not known
    spent_on_known: float  # percent of the answers
    spent_on_prior: float  # answers on what was known before the course began


def study(graph: Graph, timetable: Timetable, policy: Policy, student: Student, exams: Sequence[int]) -> list[Outcome]:
    """An outcome for each day of `exams`. An exam comes before that day's session, and teaches nothing."""
    outcomes, answers, on_known, on_prior = [], 0, 0, 0
    for day in range(max(exams) + 1):
        if day in exams:
            recalls = {name: student.recall(name, day * DAY) for name in graph}
            known, mastered = {name for name, recall in recalls.items() if recall >= KNOWN}, policy.mastered()
            false_mastery = 100 * len(mastered - known) / max(1, len(mastered))
            spent = 100 * on_known / max(1, answers)
            outcomes.append(Outcome(len(known), sum(recalls.values()), false_mastery, spent, on_prior))
        if day % timetable.every_days == 0 and student.studies_on(day):
            for answer in range(timetable.answers):
                now = day * DAY + answer * ANSWER_SECONDS
                concept = policy.choose(now)
                answers, on_prior = answers + 1, on_prior + (concept in student.knew)
                on_known += student.recall(concept, now) >= ALREADY_KNOWN
                policy.record(concept, student.answer(concept, now), now)
            policy.close_session()
    return outcomes
