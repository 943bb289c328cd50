"""How much each concept matters to the learner's goal."""

from tutor_actors.model.enrolment import Enrolment
from tutor_actors.teaching.rules import Rules


def weights(enrolment: Enrolment, rules: Rules) -> dict[int, float]:
    """Each concept's score, raised to that of whatever it leads to. It is empty if no score is above zero, and then
    all concepts matter alike."""
    scores, concepts = enrolment.goal.relevance, enrolment.course.concepts
    if not any(scores.values()):
        return {}
    own = {key: scores.get(key, rules.unscored_relevance) for key in concepts}
    raised: dict[int, float] = {}
    for start in sorted(own, key=own.__getitem__, reverse=True):
        pending = [start]
        while pending:
            key = pending.pop()
            if key not in raised:
                raised[key] = own[start]
                pending.extend(concepts[key].requires)
    return raised
