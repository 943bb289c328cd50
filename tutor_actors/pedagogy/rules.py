"""The thresholds of teaching, and the flags that an operator may turn."""

from typing import Literal

from msgspec import Struct

Toolset = Literal["all", "classic", "guided"]

MASTERY = 0.85
# Cut-offs of retention, reached at about 3, 6 and 16 times a card's stability.
FADING = 0.80
FORGETTING = 0.75
CRITICAL = 0.65


class Rules(Struct, frozen=True):
    toolset: Toolset = "all"
    one_threshold: bool = True
    goal: bool = True
    action_appendix: bool = True
    concept_appendix: bool = True
    gate_appendix: bool = True
    fade: bool = False

    @property
    def unlock(self) -> float:
        return MASTERY if self.one_threshold else 0.70

    @property
    def mid(self) -> float:
        """From here up, a hint counts as dependence."""
        return MASTERY if self.one_threshold else 0.80
