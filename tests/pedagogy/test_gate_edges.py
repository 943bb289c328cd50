"""The gate, the mastery rule and the order of reviews, where two rules meet."""

import pytest

from tests.support.clock import DAY
from tests.support.tutor import flat


@pytest.mark.parametrize(("days", "first"), [(20, "muddled"), (60, "old")])
async def test_only_a_critical_review_comes_before_a_misconception(tutor, clock, days, first):
    await tutor.domain(flat("old", "muddled"))
    await tutor.master("old")
    clock.advance(days * DAY)
    await tutor.answer("muddled", False, misconception_type="sign error")
    assert ("FORGETTING", "old") in await tutor.alerts()
    assert (await tutor.activity())["concept"] == first
