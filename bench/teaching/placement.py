"""Simulate placement with the real guided tools, beside the answers that studying the same concepts would take."""

from itertools import count
from random import Random
from statistics import fmean
from typing import NamedTuple

from bench.teaching.datasets import GRAPHS, Graph, data_parser, read_graph
from bench.teaching.learners import known_part
from bench.teaching.markdown import print_header, print_row, spread
from bench.teaching.offline import OfflineTutor
from tutor_actors.algorithms import kst
from tutor_actors.connector.tool import Json

ANSWER_SECONDS = 60


class Noise(NamedTuple):
    slip: float
    guess: float


NOISES = {"none": Noise(0, 0), "slips": Noise(0.1, 0), "slips, guesses": Noise(0.1, 0.2)}
SHARES = {"none": 0.0, "half": 0.5, "all": 1.0}
SEEDS = {"Exercism": 200, "Metacademy": 30}
STUDY_EVERY = 10  # studying takes long and varies little, so only one learner in so many does it


class Outcome(NamedTuple):
    probes: int
    placed: int
    wrongly_placed: int


class Candidate:
    """A learner with a new guided topic, whose knowledge does not change."""

    def __init__(self, graph: Graph, known: set[str], noise: Noise, random: Random) -> None:
        self._known, self._noise, self._random = known, noise, random
        self._questions = count(1)
        self.tutor = OfflineTutor()
        self.tutor.call("start", topic="Course")
        self.tutor.call("decompose", elements=[{"name": name, "requires": needs} for name, needs in graph.items()])

    def answer(self, element: Json) -> None:
        chance = 1 - self._noise.slip if element["name"] in self._known else self._noise.guess
        right = self._random.random() < chance
        if element["rung"] == "explain_back":
            check, verdict = {"check": "rubric", "rubric": ["Says why"]}, {"criteria_met": [right]}
        else:
            check, verdict = {"check": "number", "key": "1"}, {}
        drill = self.tutor.call("drill", element=element["name"], question=f"Q{next(self._questions)}", **check)
        self.tutor.now += ANSWER_SECONDS
        self.tutor.call("grade", drill_id=drill["drill_id"], answer="1" if right else "2", **verdict)


def place(graph: Graph, known: set[str], noise: Noise, random: Random) -> Outcome:
    candidate, probes = Candidate(graph, known, noise, random), 0
    while element := candidate.tutor.call("placement")["element"]:
        candidate.answer(element)
        probes += 1
    placed = candidate.tutor.mastered()
    return Outcome(probes, len(placed), len(placed - known))


def answers_to_study(graph: Graph, known: set[str], noise: Noise, random: Random) -> int:
    """Drills to master only what is already known, one concept after another, with no reviews."""
    candidate, answers = Candidate(graph, known, noise, random), 0
    for name in kst.topological_order(graph):
        while name in known and name not in candidate.tutor.mastered():
            candidate.answer(candidate.tutor.call("next_step", element=name)["element"])
            answers += 1
    return answers


def report(title: str, graph: Graph, seeds: int) -> None:
    print(f"\n{title}: {len(graph)} concepts, {seeds} seeds")
    print_header("Knows", "Noise", "Probes (most)", "Placed", "Wrongly placed (most)", "Answers to study")
    for knows, share in SHARES.items():
        parts = {seed: known_part(graph, share, Random(f"part {seed}")) for seed in range(seeds)}
        for noisy, noise in NOISES.items():
            runs = [place(graph, known, noise, Random(seed)) for seed, known in parts.items()]
            studied = [answers_to_study(graph, parts[seed], noise, Random(seed)) for seed in list(parts)[::STUDY_EVERY]]
            probes, placed, wrong = zip(*runs, strict=True)
            print_row(
                f"{knows} ({len(parts[0])})",
                noisy,
                f"{spread(probes)} ({max(probes)})",
                spread(placed),
                f"{fmean(wrong):.1f} ({max(wrong)})",
                f"{fmean(studied):,.0f}",
            )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, help=f"default: {SEEDS}")
    args = parser.parse_args()
    for title, file in GRAPHS.items():
        report(title, read_graph(args.data / file), args.seeds or SEEDS[title])


if __name__ == "__main__":
    main()
