"""Replay real answer logs, and score each model on what it predicted before every answer."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from statistics import fmean

from bench.teaching import scores
from bench.teaching.datasets import Row, data_parser, read_rows
from bench.teaching.markdown import print_header, print_row
from bench.teaching.scores import Forecast
from tutor_actors.algorithms import bkt, fsrs, prediction, sm2
from tutor_actors.teaching.rules import Rules
from tutor_actors.teaching.scheduling import memory

Forecasts = dict[str, list[Forecast]]  # by model
RECALL_WHEN_DUE = 0.9
# The share of right answers after three right ones in the KDD Cup Algebra 2005 log, by a typical gap in days.
ALGEBRA = {2: 0.84, 10: 0.80, 22: 0.74, 90: 0.63}


def replay_answers(rows: Iterable[Row]) -> Forecasts:
    abilities: dict[str, prediction.Skill] = {}
    skills: dict[tuple[str, str], prediction.Skill] = {}
    beliefs: dict[tuple[str, str], float] = {}
    forecasts: Forecasts = {"IRT + PFA": [], "Fixed BKT": []}
    for row in rows:
        learner, key, right = row["learner"], (row["learner"], row["concept"]), row["correct"] == "1"
        ability, skill = abilities.get(learner, prediction.NEW_LEARNER), skills.get(key, prediction.NEW_CONCEPT)
        belief = beliefs.get(key, bkt.PRIOR)
        forecasts["IRT + PFA"].append((prediction.predict(learner=ability, concept=skill), right))
        forecasts["Fixed BKT"].append((bkt.p_correct(belief), right))
        abilities[learner], skills[key] = prediction.update(learner=ability, concept=skill, correct=right)
        beliefs[key] = bkt.update(belief, right)
    return forecasts


def sm2_recall(card: sm2.Card, elapsed_days: float) -> float:
    """SM-2 gives only an interval, so recall is taken to decay exponentially, to 90% at the interval's end."""
    return RECALL_WHEN_DUE ** (elapsed_days / card.interval_days)


def replay_reviews(rows: Iterable[Row]) -> Forecasts:
    """Only reviews a day or more after the card's last are scored.

    FSRS is fed every review. SM-2 has no notion of a repeat within the day, and would take each for a whole
    interval, so it is fed only a card's first review, the scored ones and failures.
    """
    fsrs_cards: dict[str, fsrs.Card] = {}
    sm2_cards: dict[str, sm2.Card] = {}
    forecasts: Forecasts = {"FSRS-6": [], "SM-2": []}
    for row in rows:
        key, now = row["card"], datetime.fromisoformat(row["time"]).timestamp()
        rating, card = fsrs.Rating(int(row["rating"])), fsrs_cards.get(key)
        recalled = rating != fsrs.Rating.Again
        days = (now - card.reviewed_at) / fsrs.DAY if card else 0.0
        if card and days >= 1:
            forecasts["FSRS-6"].append((fsrs.retrievability(card, now), recalled))
            forecasts["SM-2"].append((sm2_recall(sm2_cards[key], days), recalled))
        if card is None or days >= 1 or not recalled:
            sm2_cards[key] = sm2.review(sm2_cards.get(key), rating, now)
        fsrs_cards[key] = fsrs.review(card, rating, now)
    return forecasts


def replay_schedule(rows: Iterable[Row], rules: Rules) -> list[Forecast]:
    """The tutor's own model of memory, scored on the same reviews. A card counts as mastered after its first day."""
    fit, forecasts = memory.first_fit(rules), []
    traces: dict[str, memory.Trace] = {}
    seen: dict[str, float] = {}
    first_day: dict[str, list[fsrs.Rating]] = defaultdict(list)
    for row in rows:
        key, now = row["card"], datetime.fromisoformat(row["time"]).timestamp()
        rating, days = fsrs.Rating(int(row["rating"])), (now - seen.get(key, now)) // fsrs.DAY
        seen[key], recalled = now, rating != fsrs.Rating.Again
        if days:
            ratings = first_day[key]
            trace = traces.get(key) or memory.learnt(
                rules, "fact", misses=ratings.count(fsrs.Rating.Again), cold=ratings[0] == fsrs.Rating.Easy
            )
            forecasts.append((memory.recall(rules, fit, trace, days) * (1 - rules.review_slip), recalled))
            fit = memory.refitted(rules, fit, trace, days, recalled=recalled)
            traces[key] = memory.reviewed(rules, "fact", trace, days, rating)
        elif key not in traces:
            first_day[key].append(rating)
    return forecasts


def base_rate(forecasts: list[Forecast]) -> list[Forecast]:
    """The best constant forecast, known only in hindsight."""
    rate = fmean(right for _, right in forecasts)
    return [(rate, right) for _, right in forecasts]


def print_skill_curves(rules: Rules) -> None:
    print_header("Recall of a skill", *(f"{days} days" for days in ALGEBRA))
    print_row("Algebra log", *(f"{share:.2f}" for share in ALGEBRA.values()))
    for title, cold in (("Ours, taught with no miss", False), ("Ours, known before", True)):
        trace, fit = memory.learnt(rules, "skill", misses=0, cold=cold), memory.first_fit(rules)
        print_row(title, *(f"{memory.recall(rules, fit, trace, days):.2f}" for days in ALGEBRA))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--plot", type=Path, help="write the calibration plot to this file")
    args = parser.parse_args()
    reviews = read_rows(args.data / "anki-reviews.csv.gz")
    logs = {
        "Spanish": replay_answers(read_rows(args.data / "spanish.csv.gz")),
        "Anki": {"Our schedule": replay_schedule(reviews, Rules())} | replay_reviews(reviews),
    }
    print_header("Log", "Model", "Answers", "AUC", "Log loss", "Calibration error")
    for log, models in logs.items():
        constant = base_rate(next(iter(models.values())))
        for model, forecasts in (models | {"Base rate": constant}).items():
            figures = (score(forecasts) for score in (scores.auc, scores.log_loss, scores.calibration_error))
            print_row(log, model, f"{len(forecasts):,}", *(f"{figure:.3f}" for figure in figures))
    print_skill_curves(Rules())
    if args.plot:
        from bench.teaching.calibration_plot import draw  # only this needs matplotlib

        draw(logs, args.plot)


if __name__ == "__main__":
    main()
