"""A few journeys. `scripts/journeys` plays many."""

import pytest

from tests.journeys.journey import play
from tests.journeys.tables import CHECKS, MOVES

SEEDS = range(14)  # each course in each language


@pytest.mark.timeout(600)
def test_journeys_pass_and_reach_every_move_and_check():
    outcomes = [play(seed) for seed in SEEDS]
    if failed := [each.report() for each in outcomes if each.faults]:
        pytest.fail("\n\n".join(failed), pytrace=False)
    listed = [each.play for each in MOVES] + [each for checks in CHECKS.values() for each in checks]
    assert [each.__name__ for each in listed if not any(one.ran[each.__name__] for one in outcomes)] == []


def test_a_seed_repeats_its_steps():
    assert play(2, days=8).steps == play(2, days=8).steps
