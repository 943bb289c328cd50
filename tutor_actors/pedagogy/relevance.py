"""How much each concept matters to the learner's goal."""

from tutor_actors.model.domain import Domain

UNSCORED = 0.5


def weights(domain: Domain) -> dict[int, float]:
    """Each concept's score, raised to that of whatever it leads to. An all-zero vector counts as none."""
    if not any(domain.relevance.values()):
        return dict.fromkeys(domain.concepts, 1.0)
    own = {key: domain.relevance.get(key, UNSCORED) for key in domain.concepts}
    raised: dict[int, float] = {}
    for start in sorted(own, key=own.__getitem__, reverse=True):
        pending = [start]
        while pending:
            key = pending.pop()
            if key not in raised:
                raised[key] = own[start]
                pending.extend(domain.concepts[key].requires)
    return raised
