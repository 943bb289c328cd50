"""All that each release offered to programs is still there."""

import pytest

from tests.releases.files import read_json
from tests.releases.surface.survey import SECTIONS, losses, survey


@pytest.mark.parametrize("section", SECTIONS)
async def test_nothing_was_removed(release, section, tmp_path):
    then = read_json(release / "surface.json.gz")[section]
    assert then
    lost = list(losses(then, await survey(section, release, tmp_path), section))
    assert not lost, "\n".join(lost)


@pytest.mark.parametrize(
    ("then", "now", "lost"),
    [
        ({"a": {"enum": ["x"]}}, {"a": {"enum": ["y", "x"]}, "b": {}}, []),
        (
            {"required": ["a"], "minimum": 1, "maximum": 5, "maxItems": 2},
            {"required": [], "minimum": 0, "maximum": 6},
            [],
        ),
        ({"a": {}}, {}, ["s: a is gone"]),
        ({"enum": ["x", "y"]}, {"enum": ["x"]}, ["s > enum: y is gone"]),
        ({"required": []}, {"required": ["a"]}, ["s > required: a is new"]),
        ({"position": 0}, {"position": 1}, ["s > position: was 0, and is 1"]),
        ({"minimum": 0}, {"minimum": 1}, ["s > minimum: was 0, and is 1"]),
        ({"maximum": 5}, {"maximum": 4}, ["s > maximum: was 5, and is 4"]),
    ],
)
def test_only_additions_are_no_loss(then, now, lost):
    assert list(losses(then, now, "s")) == lost
