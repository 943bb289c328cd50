import random

from tutor_actors.marking import latex

PIECES = [*"0123456789 +-/=(),.xe", "minus", "Negative ", "moins", "...", "3.3", "\t", "\\", "$", "**", "~", "^"]


def test_text_that_is_passed_over_as_bare_had_nothing_to_take_off():
    dice, bare = random.Random(0), 0
    for _ in range(5_000):
        text = "".join(dice.choices(PIECES, k=dice.randint(0, 6)))
        bare += bool(latex._BARE.fullmatch(text.strip()))
        assert latex.plain(text) == latex._undressed(text), text
    assert 1_000 < bare < 4_000
