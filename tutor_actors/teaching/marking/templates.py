"""The key of a question whose numbers vary."""

from collections.abc import Mapping
from fractions import Fraction

from tutor_actors.teaching.marking import loading


def worked_out(expression: str, values: Mapping[str, int | float | Fraction]) -> str:
    """A key for a `number` or `math` drill: `a/b` gives "3/4", and `ax + ab` gives "3x + 12".

    Nothing is rounded. A fraction is written as a decimal if it can be and a decimal went into it. This refuses with
    `bad_key` what a `math` drill would refuse as its key, and loads the same libraries: see `loading.require`.
    """
    loading.algebra()
    from tutor_actors.teaching.marking.algebra.substitution import substituted

    return substituted(expression, values)
